import fc from 'fast-check';
import { DateTime } from 'luxon';
import { type Item, serializeDictionary, serializeList } from 'structured-headers';
import { askedWaitMs, remainingOf } from '../src/headers';
import { reply } from './rig';
import { runsOf, seed } from '../../../test/support/seed';

const SEEDED = { seed, numRuns: runsOf(300) };
const seconds = fc.integer({ min: 1, max: 400 * 86_400 });
/** Up to 2048, since a two-digit year from 50 up is read as 19xx. */
const serverSeconds = fc.integer({ min: 1.1e9, max: 2.4e9 });

function read(headers: Record<string, string>) {
  const response = reply(429, headers);
  return { waitMs: askedWaitMs(response), remaining: remainingOf(response) };
}

test('a time is the same wait in every form, whatever the local clock says', () => {
  const property = fc.property(
    serverSeconds,
    seconds,
    fc.integer({ min: -11, max: 12 }),
    (now, wait, zone) => {
      const utc = { zone: 'utc', locale: 'en-US' };
      const then = DateTime.fromSeconds(now + wait, utc);
      const dates = [
        then.toHTTP()!,
        then.toFormat("cccc, dd-LLL-yy HH:mm:ss 'GMT'"),
        then.toFormat(`ccc LLL '${`${then.day}`.padStart(2)}' HH:mm:ss yyyy`),
      ];
      const resets = [...dates, wait, now + wait, then.toMillis(), then.toUTC(zone * 60).toISO()];
      const forms = [
        ...[wait, ...dates].map((value) => ['retry-after', value]),
        ...resets.flatMap((value) => [
          ['ratelimit-reset', value],
          ['x-ratelimit-reset', value],
        ]),
      ];
      const date = DateTime.fromSeconds(now, utc).toHTTP()!;
      const isMisread = ([name, value]: unknown[]) =>
        read({ date, [`${name}`]: `${value}` }).waitMs !== wait * 1000;
      expect(forms.filter(isMisread)).toEqual([]);
    },
  );
  fc.assert(property, { ...SEEDED, numRuns: runsOf(100) });
});

test('of the policies that an RFC 9651 library wrote, the one with least left and the longest wait decides', () => {
  const text = fc.string({ unit: fc.constantFrom('"', '\\', ',', ';', ' ', 'r=0', 't=9', 'reset=1', 'a') });
  const policy = fc.record({
    name: text,
    r: fc.nat(3),
    t: seconds,
    note: text,
    pk: fc.uint8Array(),
    turn: fc.nat(5),
  });
  const property = fc.property(fc.array(policy, { minLength: 1, maxLength: 5 }), (policies) => {
    const items = policies.map(({ name, turn, ...own }) => {
      const parameters = Object.entries({ ...own, 'acme-r': 0, at: 1 });
      return [name, new Map([...parameters.slice(turn), ...parameters.slice(0, turn)])] as Item;
    });
    const remaining = Math.min(...policies.map(({ r }) => r));
    const waitMs = Math.max(...policies.map(({ r, t }) => (r === remaining ? t * 1000 : 0)));
    expect(read({ ratelimit: serializeList(items) })).toEqual({ remaining, waitMs });
  });
  fc.assert(property, SEEDED);
});

test("draft 7's dictionary is read in any order", () => {
  const order = fc.shuffledSubarray(['limit', 'remaining', 'reset'] as const, { minLength: 3 });
  const quota = fc.record({ limit: fc.nat(), remaining: fc.nat(), reset: seconds });
  const property = fc.property(quota, order, (values, names) => {
    const ratelimit = serializeDictionary(Object.fromEntries(names.map((name) => [name, values[name]])));
    expect(read({ ratelimit })).toEqual({ remaining: values.remaining, waitMs: values.reset * 1000 });
  });
  fc.assert(property, SEEDED);
});

test('a fraction of a second is waited to the millisecond', () => {
  const property = fc.property(fc.integer({ min: 1, max: 60_000 }), (waitMs) => {
    expect(read({ 'retry-after': (waitMs / 1000).toFixed(3) }).waitMs).toBe(waitMs);
  });
  fc.assert(property, SEEDED);
});

test.each([
  ['6m0s', 360_000],
  ['2m59.56s', 179_560],
  ['1h2m3s', 3_723_000],
  ['1d', 86_400_000],
  ['1s500ms', 1500],
  ...['0s', '-3s', 's', '3x', '1.2.3s', '3s later', ''].map((text) => [text, undefined] as const),
])('a reset of %j is %s ms', (text, waitMs) => {
  expect(read({ 'x-ratelimit-reset-requests': text }).waitMs).toBe(waitMs);
});

test.each<[Record<string, string>, number | undefined]>([
  [{ ratelimit: '"a";a=4;w=7' }, 4],
  [{ 'x-rate-limit-remaining': '4' }, 4],
  [{ 'x-ratelimit-remaining-requests': '4', 'x-ratelimit-reset-requests': '1s' }, 4],
  [{ 'x-ratelimit-remaining-tokens': '900', 'x-ratelimit-reset-tokens': '1s' }, undefined],
])('%j leaves %s calls', (headers, remaining) => {
  expect(read(headers).remaining).toBe(remaining);
});

test.each([
  [{ requests: 0, tokens: 900, 'input-tokens': 900 }, 10_000],
  [{ requests: 5, tokens: 900, 'input-tokens': 0 }, 30_000],
  [{ requests: 5, tokens: 900 }, 20_000],
])("Anthropic's counts %j mean a wait of %i ms", (counts, waitMs) => {
  const headers = { date: 'Tue, 01 Jan 2030 00:00:00 GMT' };
  Object.entries(counts).forEach(([unit, count], i) => {
    headers[`anthropic-ratelimit-${unit}-remaining`] = `${count}`;
    headers[`anthropic-ratelimit-${unit}-reset`] = `2030-01-01T00:00:${i + 1}0Z`;
  });
  expect(read(headers)).toEqual({ waitMs, remaining: Object.values(counts).includes(0) ? 0 : 5 });
});

test.each(['0', '6m0s'])('a quota whose count is -1 is ignored, with its reset of %s', (reset) => {
  const requests = { 'x-ratelimit-remaining-requests': '3', 'x-ratelimit-reset-requests': '2s' };
  const tokens = { 'x-ratelimit-remaining-tokens': '-1', 'x-ratelimit-reset-tokens': reset };
  expect(read({ ...requests, ...tokens })).toEqual({ remaining: 3, waitMs: 2000 });
});
