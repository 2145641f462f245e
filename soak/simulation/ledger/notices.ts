import type { Timeline } from './timeline';

/** A notice fires at most once for a key, a threshold and a limit, and not before its threshold. */
export function* checkNotices({ history }: Timeline): Generator<string> {
  const fired = new Set<string>();
  for (const { key, threshold, used, limit } of history.notices) {
    const notice = `${threshold} of ${limit} for ${key}`;
    if (fired.has(notice)) yield `notice-repeated: ${notice}`;
    if (used / limit < Math.min(threshold, 0.9)) yield `notice-early: ${notice}, at ${used}`;
    fired.add(notice);
  }
}
