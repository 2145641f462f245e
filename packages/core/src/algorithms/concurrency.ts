import { type Algorithm, PLAIN_TRAITS } from './algorithm';
import { Holders } from './holders';

// The holders' times are `extra` ahead of the clock, so that one addition moves every lease when the clock steps back.

/** Nobody knows when a holder will finish, so a refusal suggests a short wait. */
export const CONCURRENCY_HINT_MS = 1000;

export const concurrency: Algorithm<Holders> = {
  traits: { ...PLAIN_TRAITS, ownFields: ['maxWait', 'release'], holdsSlots: true },
  entries: { toNumbers: (holders) => holders.toNumbers(), fromNumbers: Holders.fromNumbers },

  used({ entries: holders, extra }, _quota, now): number {
    holders?.removeExpired(now + extra);
    return holders?.units ?? 0;
  },

  drainMs({ entries: holders, extra }, _quota, _target, now): number {
    return holders!.lastEnd - extra - now;
  },

  // Charging a holder again renews its lease.
  charge(state, { windowMs, holder }, cost, now): void {
    (state.entries ??= new Holders()).add(holder!, cost, now + state.extra + windowMs);
    state.stamp = now;
  },

  refund({ entries: holders }, { holder }): void {
    holders?.remove(holder!);
  },

  rewind(state, now): void {
    state.extra += state.stamp - now;
    state.stamp = now;
  },
};
