const PLAIN = /^(?:\/[\w~:@-][\w.~:@-]*)*\/?(?:\?|$)/;

/** What some servers do to a path before they route it, in the order in which they do it. */
const STEPS: readonly ((path: string) => string)[] = [
  // Go takes a "#" for a part of the path.
  (path): string => path.replaceAll('#', '%23'),
  // nginx and WSGI servers decode before they split.
  (path): string => path.replace(/%(?:2f|5c|3b)/gi, decodeURIComponent),
  // Servlet containers drop the parameters of every segment.
  (path): string => path.replace(/;[^/]*/g, ''),
  // nginx merges slashes before it resolves "..".
  (path): string =>
    path.replace(/^([a-z][a-z\d+.-]*:\/\/[^/]*)|[/\\]+/gi, (_, origin?: string) => origin ?? '/'),
];

/**
 * The forms of a target that the app behind the proxy may route by. The matcher adds the readings of Node's routers to
 * each. A path only ever selects limits, so a form too many exempts nobody.
 */
export function spellingsOf(target: string): string[] {
  if (PLAIN.test(target)) return [target];
  // Node reads a header as Latin-1, and these are the bytes of UTF-8.
  const path = target
    .split('?', 1)[0]!
    .replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16)}`);
  const forms = new Set([path]);
  for (const step of STEPS) for (const form of [...forms]) forms.add(step(form));
  return [...forms];
}
