import { RecentMap } from '../recent-map';

const MOST_ENTRIES = 32_768;
const LONGEST_TEXT = 200;
/** A hit earns one insertion and a miss earns this much, so that a flood of new texts costs few of them. */
const CREDIT_PER_MISS = 1 / 16;
const MOST_CREDIT = MOST_ENTRIES / 2;

/**
 * Remembers what a slow function gave for the texts of recent requests. Several rules ask for the same text in a row, so
 * the last one is remembered whatever its length.
 */
export function cachedByText<T>(compute: (text: string) => T): (text: string) => T {
  const known = new RecentMap<string, T>(MOST_ENTRIES);
  let credit = MOST_CREDIT;
  let lastText: string | undefined;
  let lastValue: T;
  return (text) => {
    if (text === lastText) return lastValue;
    const isShort = text.length <= LONGEST_TEXT;
    let value = isShort ? known.get(text) : undefined;
    credit = Math.min(credit + (value === undefined ? CREDIT_PER_MISS : 1), MOST_CREDIT);
    if (value === undefined) {
      value = compute(text);
      if (isShort && value !== undefined && credit >= 1) {
        credit--;
        known.set(detached(text), value);
      }
    }
    lastText = text;
    return (lastValue = value);
  };
}

/** In V8 a substring points into its parent, so a kept address could keep a whole header. */
function detached(text: string): string {
  return text.split('').join('');
}
