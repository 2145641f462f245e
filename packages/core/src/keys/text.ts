const MAX_LIST_DEPTH = 8;

/**
 * A key or attribute as text, which is empty if it is absent. An object with no text of its own gives `undefined`:
 * a request body can put one where a name was expected.
 */
export function textOf(value: unknown, depth = 0): string | undefined {
  if (typeof value === 'string') return value;
  if (value === undefined || value === null || typeof value === 'function') return '';
  if (typeof value !== 'object') return String(value);
  if (Array.isArray(value)) {
    if (depth === MAX_LIST_DEPTH) return undefined;
    const texts = value.map((item) => textOf(item, depth + 1));
    return texts.includes(undefined) ? undefined : texts.join();
  }
  if (typeof value.toString !== 'function') return undefined;
  const text = String(value);
  return text.startsWith('[object ') ? undefined : text;
}
