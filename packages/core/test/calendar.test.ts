import { DateTime } from 'luxon';
import { boundariesAround } from '../src/algorithms/calendar';

const HOUR = 3_600_000;

/** Each clock change is unusual in its own way. */
const CHANGES = [
  ['America/New_York', '2025-03-09T07:00Z'],
  ['America/New_York', '2025-11-02T06:00Z'],
  ['America/Havana', '2025-03-09T05:00Z'],
  ['America/Havana', '2025-11-02T05:00Z'],
  ['America/Nuuk', '2025-03-30T01:00Z'],
  ['America/St_Johns', '2010-11-07T02:31Z'],
  ['Australia/Lord_Howe', '2025-04-05T15:00Z'],
  ['Pacific/Apia', '2011-12-30T10:00Z'],
  ['Pacific/Kiritimati', '2024-02-29T10:00Z'],
];

test.each(CHANGES)('the periods in %s around %s are those that Luxon gives', (zone, change) => {
  const changeMs = Date.parse(change);
  const day = DateTime.fromMillis(changeMs - 1, { zone })
    .setZone('UTC', { keepLocalTime: true })
    .startOf('day');
  for (const period of ['day', 'week', 'month'] as const) {
    for (const hours of [0, 0.5, 1.75, 2.5, 23.5, 24]) {
      const anchor = day.plus({ hours });
      const starts = [-4, -3, -2, -1, 0, 1, 2, 3, 4].map((step) => {
        const local = anchor.plus({ [period]: step }).setZone(zone, { keepLocalTime: true });
        return Math.min(...local.getPossibleOffsets().map((time) => time.toMillis()));
      });
      for (const now of [changeMs - HOUR, changeMs - 1, changeMs, changeMs + HOUR / 4, starts[4]!]) {
        const next = starts.findIndex((start) => start > now);
        const calendar = { period, timeZone: zone, localAnchor: anchor.toMillis() };
        expect(boundariesAround(calendar, now)).toEqual(starts.slice(next - 2, next + 2));
      }
    }
  }
});
