import { type Algorithm, CEILING, type Quota, type State, PLAIN_TRAITS } from './algorithm';
import { mulDiv, mulMod } from './exact';

// What is in use at `stamp` is `used + extra / window`. Whole numbers cannot drift, and storing what is used,
// not what is left, keeps the usage when the limit changes.

function fractionAt(state: State, { limit, windowMs }: Quota, now: number): number {
  // A fraction stored under a longer window must still be less than one token.
  return Math.min(state.extra, windowMs - 1) - mulMod(now - state.stamp, limit, windowMs);
}

/** With `fractionAt`, which may be negative, this is what is in use now; at most 0 in all for a full bucket. */
function wholeAt(state: State, { limit, windowMs }: Quota, now: number): number {
  return state.used - mulDiv(now - state.stamp, limit, 0, windowMs);
}

export const tokenBucket: Algorithm = {
  traits: { ...PLAIN_TRAITS, ownFields: ['burst'], refills: true },

  used(state, quota, now): number {
    if (state.used === 0 && state.extra === 0) return 0;
    return Math.max(0, wholeAt(state, quota, now) + (fractionAt(state, quota, now) > 0 ? 1 : 0));
  },

  drainMs(state, quota, target, now): number {
    const { limit, windowMs } = quota;
    if (limit === 0) return CEILING;
    const fraction = fractionAt(state, quota, now);
    const borrow = fraction < 0 ? 1 : 0;
    const excess = wholeAt(state, quota, now) - borrow - target;
    return mulDiv(excess, windowMs, fraction + borrow * windowMs + limit - 1, limit);
  },

  charge(state, quota, cost, now): void {
    if (state.used > 0 || state.extra > 0) {
      const fraction = fractionAt(state, quota, now);
      const borrow = fraction < 0 ? 1 : 0;
      state.used = wholeAt(state, quota, now) - borrow;
      state.extra = fraction + borrow * quota.windowMs;
    }
    state.used += cost;
    state.stamp = now;
  },

  refund(state, { windowMs }, amount, chargedAt, now): void {
    if (chargedAt + windowMs <= now) return;
    if (amount > state.used) state.extra = 0;
    state.used = Math.max(0, state.used - amount);
  },
};
