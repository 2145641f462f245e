import { type Algorithm, type Quota, type State, PLAIN_TRAITS } from './algorithm';
import { boundariesAround, PERIOD_MS } from './calendar';

// `extra` is the time at which the counted period ends.

/** A month has up to 31 days, and a change of clocks adds an hour. */
export function longestPeriodMs(usualMs: number): number {
  return usualMs + (usualMs === PERIOD_MS.month ? PERIOD_MS.day : 0) + 3_600_000;
}

/** An unknown period may have just begun. */
function periodEnd({ calendar, windowMs }: Quota, time: number): number {
  return (
    boundariesAround(calendar!, time).find((boundary) => boundary > time) ?? time + longestPeriodMs(windowMs)
  );
}

/** Earlier than `extra` if the rule has changed to a shorter period since the last charge. */
function countedUntil({ stamp, extra }: State, { calendar }: Quota, now: number): number {
  if (calendar!.assumed) return extra;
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
    const used = calendarWindow.used(state, quota, now);
    if (used === 0 || !quota.calendar!.assumed) state.extra = periodEnd(quota, now);
    state.used = used + cost;
    state.stamp = now;
  },

  refund(state, quota, amount, chargedAt, now): void {
    const { calendar } = quota;
    const ended =
      !calendar!.assumed &&
      boundariesAround(calendar!, now).some((boundary) => boundary > chargedAt && boundary <= now);
    if (!ended) state.used = Math.max(0, state.used - amount);
  },
};
