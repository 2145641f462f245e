import { DateTime, IANAZone } from 'luxon';
import type { Calendar } from '../algorithms/algorithm';

/** Usual lengths, for headers and reports. Decisions use the real boundaries. */
export const PERIOD_MS = { day: 86_400_000, week: 7 * 86_400_000, month: 30 * 86_400_000 };

export type Period = keyof typeof PERIOD_MS;

export function readPeriod(value: unknown): Period | undefined {
  const name = typeof value === 'string' ? value.trim().toLowerCase() : '';
  return Object.hasOwn(PERIOD_MS, name) ? (name as Period) : undefined;
}

export function isTimeZone(name: string): boolean {
  return IANAZone.isValidZone(name);
}

export function calendarOf(period: Period, zone = 'UTC'): Calendar {
  let boundaries: number[] = [];
  return {
    boundariesAround(now): readonly number[] {
      if (now >= boundaries[1]! && now < boundaries[2]!) return boundaries;
      // Dates are stepped in UTC, where every day exists and has one midnight.
      const today = DateTime.fromMillis(now, { zone })
        .setZone('UTC', { keepLocalTime: true })
        .startOf(period);
      boundaries = [-1, 0, 1, 2].map((step) => {
        const start = today.plus({ [period]: step }).setZone(zone, { keepLocalTime: true });
        // Where the clocks go back over midnight, the day starts at the first one.
        return Math.min(...start.getPossibleOffsets().map((time) => time.toMillis()));
      });
      return boundaries;
    },
  };
}
