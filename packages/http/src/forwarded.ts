/** A name, then a token or a quoted string, and then the end or another pair. */
const PAIR = /([\w!#$%&'*+.^`|~-]+)=(?:([\w!#$%&'*+.^`|~-]+)|"((?:[^"\\]|\\.)*)")[ \t]*(?:;[ \t]*(?!$)|$)/y;

/** The `for` of one element of a `Forwarded` header (RFC 7239). A malformed element has none. */
export function forwardedFor(element: string): string | undefined {
  let found: string | undefined;
  for (PAIR.lastIndex = 0; PAIR.lastIndex < element.length;) {
    const [, name, token, quoted] = PAIR.exec(element) ?? [];
    if (name === undefined) return undefined;
    if (name.toLowerCase() === 'for') found = token ?? quoted!.replace(/\\(.)/g, '$1');
  }
  return found;
}
