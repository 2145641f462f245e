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

/** Dates are stepped in UTC, where every day exists and has one midnight. */
function asUtc(time: DateTime): DateTime {
  return time.setZone('UTC', { keepLocalTime: true });
}

/** Epoch milliseconds or ISO text as a `localAnchor`. Text without an offset is a local time already. */
export function localAnchorOf(anchor: number | string, zone: string): number {
  const time =
    typeof anchor === 'number' ? DateTime.fromMillis(anchor, { zone }) : DateTime.fromISO(anchor, { zone });
  // Read in its zone, a local time that daylight saving skips would move by an hour in every period.
  const isLocal = typeof anchor === 'string' && !/T.*[Z+-]/i.test(anchor);
  return (isLocal ? DateTime.fromISO(anchor, { zone: 'UTC' }) : asUtc(time)).toMillis();
}

/** Moves the start of a period of the calendar to the anchor's day and time. */
function anchored(start: DateTime, period: Period, localAnchor: number): DateTime {
  const { day, weekday, hour, minute, second, millisecond } = DateTime.fromMillis(localAnchor, {
    zone: 'UTC',
  });
  const days = { day: 1, week: weekday, month: Math.min(day, start.daysInMonth!) }[period] - 1;
  return start.plus({ days }).set({ hour, minute, second, millisecond });
}

const NO_BOUNDARIES = [0];
const lastBoundaries = new WeakMap<Calendar, readonly number[]>();

/** The starts of four consecutive periods, ascending. `now` lies between the second and the third. */
export function boundariesAround(calendar: Calendar, now: number): readonly number[] {
  const known = lastBoundaries.get(calendar);
  if (known !== undefined && now >= known[1]! && now < known[2]!) return known;
  if (calendar.unknown) return NO_BOUNDARIES;
  const { period, timeZone: zone, localAnchor } = calendar;
  const today = asUtc(DateTime.fromMillis(now, { zone })).startOf(period);
  const startOf = (step: number): number => {
    const plain = today.plus({ [period]: step });
    const local = localAnchor === undefined ? plain : anchored(plain, period, localAnchor);
    // A time that comes twice, when the clocks go back, counts the first time.
    return Math.min(
      ...local
        .setZone(zone, { keepLocalTime: true })
        .getPossibleOffsets()
        .map((time) => time.toMillis()),
    );
  };
  const steps = startOf(0) > now ? [-2, -1, 0, 1] : [-1, 0, 1, 2];
  const boundaries = steps.map(startOf);
  lastBoundaries.set(calendar, boundaries);
  return boundaries;
}
