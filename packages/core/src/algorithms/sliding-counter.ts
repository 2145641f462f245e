import { type Algorithm, type State, PLAIN_TRAITS } from './algorithm';
import { gridStart, mulDiv } from './exact';

// `used` counts the window in which `stamp` lies, and `extra` the one before it.

function current(state: State, start: number): number {
  return state.stamp >= start ? state.used : 0;
}

function previous(state: State, start: number, windowMs: number): number {
  if (state.stamp >= start) return state.extra;
  return state.stamp >= start - windowMs ? state.used : 0;
}

export const slidingCounter: Algorithm = {
  traits: PLAIN_TRAITS,

  used(state, { windowMs }, now): number {
    const start = gridStart(now, windowMs);
    const leftMs = start + windowMs - now;
    return current(state, start) + mulDiv(previous(state, start, windowMs), leftMs, windowMs - 1, windowMs);
  },

  drainMs(state, { windowMs }, target, now): number {
    const start = gridStart(now, windowMs);
    const leftMs = start + windowMs - now;
    const count = current(state, start);
    if (count > target) return leftMs + windowMs - mulDiv(target, windowMs, 0, count);
    return leftMs - mulDiv(target - count, windowMs, 0, previous(state, start, windowMs));
  },

  charge(state, { windowMs }, cost, now): void {
    const start = gridStart(now, windowMs);
    state.extra = previous(state, start, windowMs);
    state.used = current(state, start) + cost;
    state.stamp = now;
  },

  refund(state, { windowMs }, amount, chargedAt, now): void {
    const start = gridStart(chargedAt, windowMs);
    if (chargedAt + windowMs <= now || state.stamp < start) return;
    if (state.stamp < start + windowMs) state.used = Math.max(0, state.used - amount);
    else state.extra = Math.max(0, state.extra - amount);
  },
};
