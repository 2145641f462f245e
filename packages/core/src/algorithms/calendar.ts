import { DateTime, IANAZone } from 'luxon';
import type { Calendar } from './algorithm';

/** Usual lengths, for headers and reports. Decisions use the real boundaries. */
export const PERIOD_MS = { day: 86_400_000, week: 7 * 86_400_000, month: 30 * 86_400_000 };

export type Period = Calendar['period'];

export function readPeriod(value: unknown): Period | undefined {
  const name = typeof value === 'string' ? value.trim().toLowerCase() : '';
  return Object.hasOwn(PERIOD_MS, name) ? (name as Period) : undefined;
}

export function isTimeZone(name: string): boolean {
  return IANAZone.isValidZone(name);
}

const lastBoundaries = new WeakMap<Calendar, readonly number[]>();

/** The starts of consecutive periods, ascending, from well before `now` to well after. */
export function boundariesAround(calendar: Calendar, now: number): readonly number[] {
  const known = lastBoundaries.get(calendar);
  if (known !== undefined && now >= known[1]! && now < known[2]!) return known;
  const { period, timeZone: zone } = calendar;
  // Dates are stepped in UTC, where every day exists and has one midnight.
  const today = DateTime.fromMillis(now, { zone }).setZone('UTC', { keepLocalTime: true }).startOf(period);
  const boundaries = [-1, 0, 1, 2].map((step) => {
    const start = today.plus({ [period]: step }).setZone(zone, { keepLocalTime: true });
    // Where the clocks go back over midnight, the day starts at the first one.
    return Math.min(...start.getPossibleOffsets().map((time) => time.toMillis()));
  });
  lastBoundaries.set(calendar, boundaries);
  return boundaries;
}
