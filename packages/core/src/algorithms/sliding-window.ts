import { type Algorithm, PLAIN_TRAITS } from './algorithm';
import { gridStart } from './exact';
import {
  append,
  credit,
  dropUpTo,
  fromNumbers,
  type HitLog,
  oldestStamp,
  stampReaching,
  toNumbers,
  unitsUpTo,
} from './hit-log';

export const SLICES_PER_WINDOW = 60;

// `used` is the sum of all entries. The newest entry is (`stamp`, `extra`), so a key seen once needs no array.
// The older ones are in `entries`.

export function sliceOf(windowMs: number): number {
  return Math.ceil(windowMs / SLICES_PER_WINDOW);
}

/** A log in which the hits of one slice form one entry, stamped with the latest of them. */
function slicedLog(history: 'hits' | 'slices'): Algorithm<HitLog> {
  // Time is whole milliseconds, so slices of one millisecond lose nothing.
  const sliceMsOf = history === 'slices' ? sliceOf : (): number => 1;
  return {
    traits: { ...PLAIN_TRAITS, history },
    entries: { toNumbers, fromNumbers },

    used({ stamp, used, entries, oldest }, { windowMs }, now): number {
      if (stamp + windowMs <= now) return 0;
      return entries === undefined || oldest + windowMs > now
        ? used
        : used - unitsUpTo(entries, now - windowMs);
    },

    drainMs({ stamp, used, extra, entries }, { windowMs }, target, now): number {
      const older =
        entries !== undefined && extra <= target ? stampReaching(entries, used - target) : undefined;
      return (older ?? stamp) + windowMs - now;
    },

    charge(state, { windowMs }, cost, now): void {
      if (state.entries !== undefined && state.oldest + windowMs <= now) {
        state.used -= dropUpTo(state.entries, now - windowMs);
        state.oldest = oldestStamp(state.entries) ?? state.stamp;
      }
      if (state.extra > 0 && state.stamp < gridStart(now, sliceMsOf(windowMs))) {
        if (state.entries === undefined) state.oldest = state.stamp;
        state.entries = append(state.entries, state.stamp, state.extra);
        state.extra = 0;
      }
      state.extra += cost;
      state.used += cost;
      state.stamp = now;
    },

    refund(state, { windowMs }, amount, chargedAt, now): void {
      if (chargedAt + windowMs <= now) return;
      const sliceMs = sliceMsOf(windowMs);
      const sliceEnd = gridStart(chargedAt, sliceMs) + sliceMs;
      if (state.stamp >= chargedAt && state.stamp < sliceEnd) {
        const credited = Math.min(amount, state.extra);
        state.extra -= credited;
        state.used -= credited;
      } else if (state.entries !== undefined) {
        state.used -= credit(state.entries, chargedAt, sliceEnd, amount);
      }
    },
  };
}

export const slidingWindow: Algorithm<HitLog> = slicedLog('slices');
export const slidingLog: Algorithm<HitLog> = slicedLog('hits');
