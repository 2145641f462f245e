import * as z from 'zod';

export const DEFAULT_TABLE = 'rate_limits';

/** `schemas` allows a schema before the name. The names hold nothing that could end a quoted identifier. */
export function tableSchema({ schemas }: { schemas: boolean }): z.ZodDefault<z.ZodString> {
  const name = 'must be a name of up to 63 letters, digits, underscores and hyphens';
  const advice = schemas ? `${name}, perhaps after a schema, as in 'app.${DEFAULT_TABLE}'` : name;
  return z
    .string(advice)
    .regex(schemas ? /^([\w-]{1,63}\.)?[\w-]{1,63}$/ : /^[\w-]{1,63}$/, advice)
    .default(DEFAULT_TABLE);
}

export function quoted(table: string): string {
  return `"${table.replace('.', '"."')}"`;
}
