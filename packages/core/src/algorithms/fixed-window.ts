import { type Algorithm, PLAIN_TRAITS } from './algorithm';
import { gridStart } from './exact';

// `extra` is the time at which the window opened.

export const fixedWindow: Algorithm = {
  traits: { ...PLAIN_TRAITS, ownFields: ['align', 'notifyAt'], opensWindow: true },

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

  refund(state, _quota, amount, chargedAt): void {
    if (chargedAt >= state.extra) state.used = Math.max(0, state.used - amount);
  },
};
