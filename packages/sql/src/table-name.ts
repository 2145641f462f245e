import * as z from 'zod/mini';

export const DEFAULT_TABLE = 'rate_limits';

/** `schemas` allows a schema before the name. The names hold nothing that could end a quoted identifier. */
export function tableSchema({ schemas }: { schemas: boolean }): z.ZodMiniDefault<z.ZodMiniString> {
  const name = 'must be a name of up to 63 letters, digits, underscores and hyphens';
  const advice = schemas ? `${name}, perhaps after a schema, as in 'app.${DEFAULT_TABLE}'` : name;
  return z._default(
    z.string(advice).check(z.regex(schemas ? /^([\w-]{1,63}\.)?[\w-]{1,63}$/ : /^[\w-]{1,63}$/, advice)),
    DEFAULT_TABLE,
  );
}

export function quoted(table: string): string {
  return `"${table.replace('.', '"."')}"`;
}
