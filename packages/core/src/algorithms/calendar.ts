import type { Calendar } from './algorithm';
import { DAY_MS, isAbbreviation, timeZoneNamed } from './time-zone';

/** Usual lengths, for headers and reports. Decisions use the real boundaries. */
export const PERIOD_MS = { day: DAY_MS, week: 7 * DAY_MS, month: 30 * DAY_MS };

export type Period = Calendar['period'];

export function readPeriod(value: unknown): Period | undefined {
  const name = typeof value === 'string' ? value.trim().toLowerCase() : '';
  return Object.hasOwn(PERIOD_MS, name) ? (name as Period) : undefined;
}

export function isTimeZone(name: string): boolean {
  return !isAbbreviation(name) && timeZoneNamed(name) !== undefined;
}

/** Midnight on a Monday that is the first of a month, so the calendar's own periods all start then. */
const PLAIN_ANCHOR = Date.UTC(2001, 0, 1);

/** The local time at which a period starts, `step` periods after one that starts within a period of `nearMs`. */
function localStart({ period, localAnchor = PLAIN_ANCHOR }: Calendar, nearMs: number, step: number): number {
  if (period !== 'month')
    return localAnchor + (Math.floor((nearMs - localAnchor) / PERIOD_MS[period]) + step) * PERIOD_MS[period];
  const near = new Date(nearMs);
  const start = new Date(localAnchor);
  const day = start.getUTCDate();
  // Day 0 is the last day of the month before.
  start.setUTCFullYear(near.getUTCFullYear(), near.getUTCMonth() + step + 1, 0);
  return start.setUTCDate(Math.min(day, start.getUTCDate()));
}

const NO_BOUNDARIES = [0];
const lastBoundaries = new WeakMap<Calendar, readonly number[]>();

/** The starts of four consecutive periods, ascending. `now` lies between the second and the third. */
export function boundariesAround(calendar: Calendar, now: number): readonly number[] {
  const known = lastBoundaries.get(calendar);
  if (known !== undefined && now >= known[1]! && now < known[2]!) return known;
  if (calendar.unknown) return NO_BOUNDARIES;
  const zone = timeZoneNamed(calendar.timeZone)!;
  const startOf = (step: number): number => zone.momentOf(localStart(calendar, now, step));
  let step = 0;
  while (startOf(step) > now) step--;
  while (startOf(step + 1) <= now) step++;
  const boundaries = [startOf(step - 1), startOf(step), startOf(step + 1), startOf(step + 2)];
  lastBoundaries.set(calendar, boundaries);
  return boundaries;
}
