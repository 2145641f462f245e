import type { Algorithm, Quota } from './algorithm';

// `extra` is the time at which the counted period ends.

function periodEnd({ calendar, windowMs }: Quota, time: number): number {
  return calendar!.boundariesAround(time).find((boundary) => boundary > time) ?? time + windowMs;
}

export const calendarWindow: Algorithm = {
  used(state, _quota, now): number {
    return now < state.extra ? state.used : 0;
  },

  drainMs(state, _quota, _target, now): number {
    return state.extra - now;
  },

  charge(state, quota, cost, now): void {
    state.used = calendarWindow.used(state, quota, now) + cost;
    state.extra = periodEnd(quota, now);
    state.stamp = now;
  },

  giveBack(state, quota, amount, chargedAt, now): void {
    const { calendar } = quota;
    const ended = calendar!.boundariesAround(now).some((boundary) => boundary > chargedAt && boundary <= now);
    if (!ended) state.used = Math.max(0, state.used - amount);
  },
};
