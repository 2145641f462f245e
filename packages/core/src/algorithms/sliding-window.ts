import type { Algorithm } from './algorithm';
import { gridStart } from './exact';

// `used` is the sum of all entries. The newest entry is (`stamp`, `extra`), so a key seen once needs no array.
// Older ones follow `entries[0]`, the index of the first that is kept, as pairs of stamp and count.

export function sliceOf(windowMs: number): number {
  return Math.ceil(windowMs / 60);
}

/** Answers how many units the dropped entries held. */
export function dropExpired(entries: number[], expiredUpTo: number): number {
  let first = entries[0]!;
  let units = 0;
  for (; first < entries.length && entries[first]! <= expiredUpTo; first += 2) units += entries[first + 1]!;
  // Moving the rest only once half is dead keeps a long log at constant time per hit.
  if (first * 2 > entries.length + 1) {
    entries.splice(1, first - 1);
    first = 1;
  }
  entries[0] = first;
  return units;
}

/** A log in which the hits of one slice form one entry, stamped with the latest of them. */
export function slicedLog(sliceMsOf: (windowMs: number) => number): Algorithm {
  return {
    used(state, { windowMs }, now): number {
      if (state.stamp + windowMs <= now) return 0;
      const { entries } = state;
      let { used } = state;
      if (entries === undefined || state.oldest + windowMs > now) return used;
      for (let i = entries[0]!; i < entries.length && entries[i]! + windowMs <= now; i += 2)
        used -= entries[i + 1]!;
      return used;
    },

    drainMs(state, { windowMs }, target, now): number {
      const { entries } = state;
      if (entries !== undefined && state.extra <= target) {
        let { used } = state;
        for (let i = entries[0]!; i < entries.length; i += 2) {
          used -= entries[i + 1]!;
          if (used <= target) return entries[i]! + windowMs - now;
        }
      }
      return state.stamp + windowMs - now;
    },

    charge(state, { windowMs }, cost, now): void {
      if (state.stamp + windowMs <= now) {
        state.used = state.extra = 0;
        state.entries = undefined;
      }
      if (state.entries !== undefined && state.oldest + windowMs <= now) {
        state.used -= dropExpired(state.entries, now - windowMs);
        state.oldest = state.entries[state.entries[0]!] ?? state.stamp;
      }
      if (state.extra > 0 && state.stamp < gridStart(now, sliceMsOf(windowMs))) {
        if (state.entries === undefined) state.entries = [1, (state.oldest = state.stamp), state.extra];
        else state.entries.push(state.stamp, state.extra);
        state.extra = 0;
      }
      state.extra += cost;
      state.used += cost;
      state.stamp = now;
    },

    giveBack(state, { windowMs }, amount, chargedAt, now): void {
      if (chargedAt + windowMs <= now) return;
      const sliceMs = sliceMsOf(windowMs);
      const sliceEnd = gridStart(chargedAt, sliceMs) + sliceMs;
      if (state.stamp >= chargedAt && state.stamp < sliceEnd) {
        const credit = Math.min(amount, state.extra);
        state.extra -= credit;
        state.used -= credit;
        return;
      }
      const { entries } = state;
      if (entries === undefined) return;
      for (let i = entries.length - 2; i >= entries[0]! && entries[i]! >= chargedAt; i -= 2) {
        if (entries[i]! >= sliceEnd) continue;
        const credit = Math.min(amount, entries[i + 1]!);
        entries[i + 1]! -= credit;
        state.used -= credit;
        if (entries[i + 1] === 0) entries.splice(i, 2);
        return;
      }
    },
  };
}

export const slidingWindow: Algorithm = slicedLog(sliceOf);
