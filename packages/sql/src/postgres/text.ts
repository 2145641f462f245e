/** What no database can hold: NUL, and half of a surrogate pair. */
const NOT_TEXT = /[\0\p{Surrogate}]/gu;
const NOT_ASCII = /[\0\x80-\uffff]/g;
const MAY_CHANGE = /[^ -[\]-~]/;
/** A doubled backslash, or an escape of a kind that `JSON.stringify` never writes. */
const ESCAPE = /\\\\|\\u(005C|00[89A-F][0-9A-F]|(?!00)[0-9A-F]{4})|\\U0000/g;

function escape(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`;
}

/**
 * A literal of type json. It is in ASCII, which every database encoding can hold, and its dollar signs are escaped, so
 * nothing can end the quotation. The driver's `escapeLiteral` is slow on long text.
 */
export function jsonLiteral(value: unknown): string {
  return `$$${JSON.stringify(value).replace(/[^ -#%-~]/g, escape)}$$::json`;
}

/** A literal of type text, for plain ASCII or what the server itself has told us. */
export function textLiteral(text: string): string {
  return `E'${text.replace(/['\\]/g, '$&$&')}'`;
}

/** Escapes what the database may be unable to hold. JSON stays JSON with the same meaning, for any reader. */
export function toStored(text: string, unicode: boolean): string {
  if (!MAY_CHANGE.test(text)) return text;
  const escapeAll = (from: string): string =>
    from.replace(unicode ? NOT_TEXT : NOT_ASCII, (unit) => (unit === '\0' ? '\\U0000' : escape(unit)));
  const stored = escapeAll(text);
  return fromStored(stored) === text ? stored : escapeAll(text.replaceAll('\\', escape));
}

/** `toStored` as an expression of type text, in ASCII. */
export function storedLiteral(text: string, unicode: boolean): string {
  return MAY_CHANGE.test(text) ? `(${jsonLiteral(toStored(text, unicode))} #>> '{}')` : textLiteral(text);
}

export function fromStored(stored: string): string {
  if (!stored.includes('\\')) return stored;
  return stored.replace(ESCAPE, (match, code: string = '0') =>
    match === '\\\\' ? match : String.fromCharCode(parseInt(code, 16)),
  );
}
