import type { Algorithm } from './algorithm';
import { gridStart } from './exact';

// `extra` is the time at which the window opened.

export const fixedWindow: Algorithm = {
  used(state, { windowMs }, now): number {
    return now < state.extra + windowMs ? state.used : 0;
  },

  drainMs(state, { windowMs }, _target, now): number {
    return state.extra + windowMs - now;
  },

  charge(state, quota, cost, now): void {
    if (state.used === 0) state.extra = quota.aligned ? gridStart(now, quota.windowMs) : now;
    state.used += cost;
    state.stamp = now;
  },

  giveBack(state, _quota, amount, chargedAt): void {
    if (chargedAt >= state.extra) state.used = Math.max(0, state.used - amount);
  },
};
