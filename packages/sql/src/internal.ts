export { DEFAULT_TABLE, quoted, tableSchema } from './table-name';
