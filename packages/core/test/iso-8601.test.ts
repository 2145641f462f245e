import fc from 'fast-check';
import { DateTime, Duration, IANAZone } from 'luxon';
import { timeZoneNamed } from '../src/algorithms/time-zone';
import { isoDurationMs, readIsoDate } from '../src/options/iso-8601';
import { runsOf, seed } from '../../../test/support/seed';

const RUNS = { seed, numRuns: runsOf(3000) };

/** Text made of one choice from each list. */
const spelled = (...lists: string[][]) =>
  fc.tuple(...lists.map((list) => fc.constantFrom(...list))).map((parts) => parts.join(''));

test('a date is read as Luxon reads it', () => {
  const day = spelled(
    ['0001', '1970', '2024', '2026'],
    ['-01', '-02', '-12', '-13'],
    ['-00', '-01', '-29', '-31'],
  );
  const time = spelled(
    ['T00', 't09', 'T23', 'T24', 'T25', 'T9'],
    ['', ':00', '00', ':59', ':60'],
    ['', ':00', '30', ':59', ':60'],
    ['', '', '.0', ',5', '.0004', '.123456', '.99999999999999999999', '.'],
    ['', '', 'Z', 'z', '+01', '-0030', '+05:45', '-99:99', '+1:00'],
  );
  fc.assert(
    fc.property(day, fc.option(time), (day, time) => {
      const text = day + (time ?? '');
      // Luxon misplaces the hour 24 in the years below 100.
      fc.pre(!/^00.*T24/.test(text));
      const expected = DateTime.fromISO(text, { zone: 'UTC' });
      expect(readIsoDate(text)?.epochMs).toBe(expected.isValid ? expected.toMillis() : undefined);
    }),
    RUNS,
  );
});

test('a duration is read as Luxon reads it', () => {
  const part = (unit: string) => [
    '',
    '',
    '',
    '',
    '',
    ...['0', '0.0', '12', '1.5', '0.0015', '1.'].map((n) => n + unit),
  ];
  const years = ['', '', '', '', '0Y', '0Y0.0M', '1Y', '1M'];
  const duration = spelled(
    ['P', 'p'],
    years,
    part('W'),
    part('d'),
    ['T', 't', ''],
    part('H'),
    part('M'),
    part('S'),
  );
  fc.assert(
    fc.property(duration, (text) => {
      const iso = Duration.fromISO(text.toUpperCase());
      if (iso.isValid && iso.months === 0 && iso.years === 0)
        expect(isoDurationMs(text)).toBeCloseTo(iso.toMillis(), 4);
      else expect(isoDurationMs(text)).toBeNaN();
    }),
    RUNS,
  );
});

test.each(['UTC', 'Europe/London', 'Europe/Paris', 'Africa/Monrovia', 'America/St_Johns', 'Pacific/Apia'])(
  'the offsets of %s are those that Luxon finds',
  (name) => {
    fc.assert(
      fc.property(fc.integer({ min: -4e12, max: 4e12 }), (epochMs) => {
        const offsetMs = Math.round(IANAZone.create(name).offset(epochMs) * 60_000);
        expect(timeZoneNamed(name)!.localTimeOf(epochMs)).toBe(epochMs + offsetMs);
      }),
    );
  },
);
