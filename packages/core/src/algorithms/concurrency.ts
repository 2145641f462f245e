import type { Algorithm, State } from './algorithm';

// `entries` holds three numbers for each holder: the end of its lease, its places, and its identity.

/** Nobody knows when a holder will finish, so a refusal suggests a short wait. */
export const CONCURRENCY_HINT_MS = 1000;

function othersAlive({ entries = [] }: State, holder: number, now: number): number[] {
  const kept: number[] = [];
  for (let i = 0; i < entries.length; i += 3) {
    if (entries[i]! > now && entries[i + 2] !== holder)
      kept.push(entries[i]!, entries[i + 1]!, entries[i + 2]!);
  }
  return kept;
}

export const concurrency: Algorithm = {
  used({ entries = [] }, _quota, now): number {
    let used = 0;
    for (let i = 0; i < entries.length; i += 3) if (entries[i]! > now) used += entries[i + 1]!;
    return used;
  },

  drainMs({ entries = [] }, _quota, _target, now): number {
    let lastEnd = now;
    for (let i = 0; i < entries.length; i += 3) lastEnd = Math.max(lastEnd, entries[i]!);
    return lastEnd - now;
  },

  // Charging a holder again renews its lease.
  charge(state, { windowMs, holder }, cost, now): void {
    state.entries = othersAlive(state, holder!, now);
    state.entries.push(now + windowMs, cost, holder!);
    state.stamp = now;
  },

  giveBack(state, { holder }, _amount, _chargedAt, now): void {
    state.entries = othersAlive(state, holder!, now);
  },
};
