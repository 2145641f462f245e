export { DEFAULT_TABLE, quoted, tableSchema } from './table-name';
export { quotedName as mysqlName } from './mysql/statements';
