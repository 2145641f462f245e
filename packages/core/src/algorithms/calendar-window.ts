import { type Algorithm, type Quota, type State, PLAIN_TRAITS } from './algorithm';
import { boundariesAround } from './calendar';

// `extra` is the time at which the counted period ends.

function periodEnd({ calendar, windowMs }: Quota, time: number): number {
  return boundariesAround(calendar!, time).find((boundary) => boundary > time) ?? time + windowMs;
}

/** Earlier than `extra` if the rule has changed to a shorter period since the last charge. */
function countedUntil({ stamp, extra }: State, { calendar }: Quota, now: number): number {
  for (const boundary of boundariesAround(calendar!, now))
    if (boundary > stamp) return Math.min(boundary, extra);
  return extra;
}

export const calendarWindow: Algorithm = {
  traits: { ...PLAIN_TRAITS, ownFields: ['timeZone', 'anchor', 'notifyAt'], followsCalendar: true },

  used(state, quota, now): number {
    return now < countedUntil(state, quota, now) ? state.used : 0;
  },

  drainMs(state, quota, _target, now): number {
    return countedUntil(state, quota, now) - now;
  },

  charge(state, quota, cost, now): void {
    state.used = calendarWindow.used(state, quota, now) + cost;
    state.extra = periodEnd(quota, now);
    state.stamp = now;
  },

  refund(state, quota, amount, chargedAt, now): void {
    const { calendar } = quota;
    const ended = boundariesAround(calendar!, now).some(
      (boundary) => boundary > chargedAt && boundary <= now,
    );
    if (!ended) state.used = Math.max(0, state.used - amount);
  },
};
