import { inspect } from 'node:util';
import { ALGORITHM_NAMES } from '../../packages/core/src/algorithms/algorithm';
import { useMatrixStores } from '../support/store-kinds';
import { closeLimiters, countAdmitted, DAY, freshStore, MINUTE, timeline } from './timeline';

afterEach(closeLimiters);

const MONTHLY = { name: 'monthly', key: 'attr:org', algorithm: 'calendar-window', window: 'month' };
const PERSONAL = { ...MONTHLY, limit: 'attr:quota', anchor: 'attr:anchor', timeZone: 'attr:zone' };
const acme = (attrs: object = {}) => ({
  attrs: { org: 'acme', quota: 10, anchor: null, zone: null, ...attrs },
});
const windowOf = (algorithm: string) => (algorithm === 'calendar-window' ? 'day' : '1d');

function warningsOf(limiter) {
  const warnings: { code: string; message: string }[] = [];
  limiter.on('warning', (warning) => warnings.push(warning));
  return warnings;
}

/** A name, the period, the anchor, the zone, a moment, and the renewals that follow it. */
// prettier-ignore
const RENEWALS: [string, string, unknown, string | null, string, string[]][] = [
  ['the 31st', 'month', '2024-10-31T09:30:00Z', null, '2025-01-30T00:00Z',
    ['2025-01-31T09:30Z', '2025-02-28T09:30Z', '2025-03-31T09:30Z', '2025-04-30T09:30Z', '2025-05-31T09:30Z']],
  ['the 30th in a leap year', 'month', new Date('2023-11-30T00:00Z'), null, '2023-12-31T00:00Z',
    ['2024-01-30T00:00Z', '2024-02-29T00:00Z', '2024-03-30T00:00Z']],
  ['the 29th of a leap year', 'month', Date.parse('2024-02-29T12:00Z'), null, '2025-01-29T12:00Z',
    ['2025-02-28T12:00Z', '2025-03-29T12:00Z']],
  ['the 29th in 2100, which is no leap year', 'month', '2024-02-29', null, '2100-02-01T00:00Z',
    ['2100-02-28T00:00Z', '2100-03-29T00:00Z']],
  ['a date in the future', 'month', '2030-07-15 08:00:00+00', null, '2025-01-01T00:00Z',
    ['2025-01-15T08:00Z', '2025-02-15T08:00Z']],
  ['a moment that is the 1st in its zone', 'month', '2025-01-31T15:00:00Z', 'asia/tokyo', '2025-03-05T00:00Z',
    ['2025-04-01T00:00+09:00', '2025-05-01T00:00+09:00']],
  ['a local time of day through daylight saving', 'month', '2024-07-20T07:00:00Z', 'Europe/Paris', '2025-03-01T00:00Z',
    ['2025-03-20T09:00+01:00', '2025-04-20T09:00+02:00']],
  ['a time that the clocks skip', 'day', '2025-03-09T02:30', 'America/New_York', '2025-03-08T00:00Z',
    ['2025-03-08T02:30-05:00', '2025-03-09T03:30-04:00', '2025-03-10T02:30-04:00']],
  ['a time that comes twice', 'day', '2025-01-01T01:30', 'America/New_York', '2025-11-01T12:00Z',
    ['2025-11-02T01:30-04:00', '2025-11-03T01:30-05:00']],
  ['a Sunday', 'week', '2024-12-01T18:00', 'Europe/London', '2025-03-17T00:00Z',
    ['2025-03-23T18:00Z', '2025-03-30T18:00+01:00', '2025-04-06T18:00+01:00']],
  ['no anchor', 'week', null, 'Asia/Kathmandu', '2025-01-29T00:00Z', ['2025-02-03T00:00+05:45']],
];

describe.each(useMatrixStores())('on $name', (subject) => {
  describe('an anchor', () => {
    test.each(RENEWALS)('renews on time: %s', async (_, window, anchor, zone, start, renewals) => {
      const { limiter, clock } = timeline(subject, { ...PERSONAL, window }, Date.parse(start));
      const customer = acme({ anchor, zone, quota: 1 });
      for (const renewalMs of renewals.map(Date.parse)) {
        const waitMs = renewalMs - clock.nowMs;
        expect(await limiter.consume(customer)).toMatchObject({ allowed: true, resetAfterMs: waitMs });
        expect(await limiter.consume(customer)).toMatchObject({ allowed: false, retryAfterMs: waitMs });
        clock.nowMs = renewalMs - 1;
        expect(await limiter.consume(customer)).toMatchObject({ allowed: false, retryAfterMs: 1 });
        clock.nowMs = renewalMs;
      }
      expect(await limiter.consume(customer)).toMatchObject({ allowed: true });
    });

    const date = new Date('2024-05-31T06:00Z');
    test.each([date, date.toISOString(), date.getTime(), () => date, async () => date])(
      'can stand in the rule as %p',
      async (anchor) => {
        const { limiter } = timeline(subject, { ...MONTHLY, limit: 1, anchor });
        expect((await limiter.consume(acme())).resetAfterMs).toBe(2.25 * DAY);
      },
    );

    test('belongs to each of the customers that come at once', async () => {
      const { limiter } = timeline(subject, PERSONAL);
      const decisions = await Promise.all(
        [30, 31].map((day) => limiter.consume(acme({ org: `org${day}`, anchor: `2024-12-${day}` }))),
      );
      expect(decisions.map(({ resetAfterMs }) => resetAfterMs)).toEqual([DAY, 2 * DAY]);
    });

    test('that moves on by a month keeps the usage, and one that moves to now starts a new period', async () => {
      const { limiter, clock } = timeline(subject, PERSONAL);
      await limiter.consume(acme({ anchor: '2025-01-10' }), { cost: 6 });
      clock.nowMs += 5 * DAY;
      expect((await limiter.consume(acme({ anchor: '2025-02-10' }))).remaining).toBe(3);
      clock.nowMs += DAY;
      expect((await limiter.consume(acme({ anchor: clock.nowMs }))).remaining).toBe(9);
    });

    test('that moves to a later day carries the usage to that day once a charge is admitted', async () => {
      const { limiter } = timeline(subject, PERSONAL);
      await limiter.consume(acme({ anchor: '2025-01-01' }), { cost: 6 });
      const decision = await limiter.consume(acme({ anchor: '2025-01-10' }));
      expect(decision).toMatchObject({ remaining: 3, resetAfterMs: 12 * DAY });
    });

    test('that moves to a later day does not make a spent quota wait longer', async () => {
      const { limiter, clock } = timeline(subject, PERSONAL);
      await limiter.consume(acme({ anchor: '2025-01-01' }), { cost: 10 });
      const moved = acme({ anchor: '2025-01-10' });
      expect(await limiter.consume(moved)).toMatchObject({ allowed: false, retryAfterMs: 3 * DAY });
      clock.nowMs += 3 * DAY;
      expect(await limiter.consume(moved)).toMatchObject({ remaining: 9, resetAfterMs: 9 * DAY });
    });

    test.each([undefined, ''])('that is %p follows the stored period, with one warning', async (anchor) => {
      const { limiter } = timeline(subject, PERSONAL);
      const warnings = warningsOf(limiter);
      await limiter.consume(acme());
      expect(warnings).toEqual([]);
      for (let i = 0; i < 2; i++)
        expect((await limiter.consume(acme({ anchor }))).resetAfterMs).toBe(3 * DAY);
      expect(warnings).toMatchObject([
        { code: 'ATTRIBUTE_MISSING', message: expect.stringContaining('"anchor"') },
      ]);
    });
  });

  describe('a limit from an attribute', () => {
    test('applies at once when it changes, and keeps the usage', async () => {
      const { limiter } = timeline(subject, PERSONAL);
      await limiter.consume(acme(), { cost: 10 });
      expect(await limiter.consume(acme())).toMatchObject({ allowed: false, reason: 'limit' });
      expect(await limiter.consume(acme({ quota: '20' }))).toMatchObject({ limit: 20, remaining: 9 });
      expect(await limiter.consume(acme({ quota: 'unlimited' }))).toMatchObject({ remaining: Infinity });
      expect((await limiter.consume(acme({ quota: 5n }))).results).toMatchObject([{ limit: 5, used: 12 }]);
    });

    test('can be a burst', async () => {
      const rule = {
        key: 'attr:org',
        algorithm: 'token-bucket',
        limit: 1,
        burst: 'attr:quota',
        window: '1m',
      };
      const { limiter } = timeline(subject, rule);
      await limiter.consume(acme(), { cost: 10 });
      expect(await limiter.consume(acme())).toMatchObject({ limit: 10, retryAfterMs: MINUTE });
      expect((await limiter.consume(acme({ quota: Infinity }))).results).toMatchObject([{ used: 11 }]);
    });

    test('refuses if it is absent, with one warning that suggests match', async () => {
      const { limiter } = timeline(subject, PERSONAL);
      const warnings = warningsOf(limiter);
      for (const quota of [undefined, null, ''])
        expect(await limiter.consume(acme({ quota }))).toMatchObject({ limit: 0, retryAfterMs: Infinity });
      expect(warnings).toEqual([{ code: 'ATTRIBUTE_MISSING', message: expect.stringContaining('"match"') }]);
    });
  });

  test('a bad value is a clear error, and no rule is charged', async () => {
    const other = { name: 'other', key: 'attr:org', limit: 5, window: '1m' };
    const { limiter } = timeline(subject, { rules: [other, PERSONAL] });
    const badAnchors = ['soon', '2025-02-30', '2025-01', '01/31/2025', new Date(NaN), -1, true, {}, Symbol()];
    const cases = [
      ...[-1, 1.5, NaN, -Infinity, 1e13, 'lots', true, {}].map((quota) => [
        { quota },
        'limit',
        /whole number/,
      ]),
      ...badAnchors.map((anchor) => [{ anchor }, 'anchor', /must be a Date/]),
      [{ anchor: '2025-01-31T09:00[Europe/Paris]' }, 'anchor', /must be a Date/],
      [{ anchor: 1_738_108_800 }, 'anchor', /multiply it by 1000/],
      ...[15, 20250131].map((anchor) => [{ anchor }, 'anchor', /looks like a day/]),
      ...['Mars/Olympus', 'local', 2, 'x'.repeat(1e5)].map((zone) => [{ zone }, 'timeZone', /IANA/]),
    ] as [object, string, RegExp][];
    for (const [attrs, option, advice] of cases) {
      const error = await limiter.consume(acme(attrs)).catch((thrown) => thrown);
      expect(error).toMatchObject({ code: 'INVALID_RESULT', option, message: expect.stringMatching(advice) });
      expect(error.message).toContain(
        `"${Object.keys(attrs)[0]}", which is the "${option}" in rule "monthly"`,
      );
      expect(error.message.length).toBeLessThan(400);
    }
    expect(await limiter.usage(acme())).toMatchObject([{ used: 0 }, { used: 0 }]);
  });

  describe('an unlimited rule', () => {
    const unlimited = { allowed: true, limit: Infinity, remaining: Infinity, delayMs: 0 };

    test.each(ALGORITHM_NAMES)('counts and refuses nothing under %s', async (algorithm) => {
      const { limiter } = timeline(subject, { algorithm, limit: 'unlimited', window: windowOf(algorithm) });
      for (const used of [1e12, 2e12, 3e12])
        expect(await limiter.consume('ann', { cost: 1e12 })).toMatchObject({
          ...unlimited,
          results: [{ used }],
        });
      expect(await limiter.usage('ann')).toMatchObject([
        { limit: Infinity, used: 3e12, remaining: Infinity, retryAfterMs: 0 },
      ]);
      expect(await limiter.consume('ann', { cost: Number.MAX_SAFE_INTEGER })).toMatchObject(unlimited);
    });

    test.each([
      Infinity,
      () => Infinity,
      async () => 'unlimited',
      { by: 'org', values: { acme: 'unlimited', other: 1 } },
      { by: 'org', values: { other: 1 }, default: Infinity },
    ])('can be given as %p', async (limit) => {
      const { limiter } = timeline(subject, { ...MONTHLY, limit });
      expect(await limiter.consume(acme(), { cost: 7 })).toMatchObject({
        ...unlimited,
        results: [{ used: 7 }],
      });
    });

    test('is not what an unlisted value of a table gets', async () => {
      const { limiterFor } = freshStore(subject);
      const limiter = limiterFor({ ...MONTHLY, limit: { by: 'plan', values: { top: Infinity, free: 2 } } });
      expect(countAdmitted(await Promise.all([1, 2, 3].map(() => limiter.consume(acme()))))).toBe(2);
      const limit = { by: 'plan', values: { top: 'unlimited' } };
      expect(() => limiterFor({ limit, window: '1m' })).toThrow(/default/);
    });

    test('still honours a block', async () => {
      const { limiter } = timeline(subject, { limit: 'unlimited', window: '1h' });
      await limiter.consume('ann');
      await limiter.block('ann', '1m');
      const refusal = { allowed: false, reason: 'blocked', remaining: 0, results: [{ used: 1 }] };
      expect(await limiter.consume('ann')).toMatchObject(refusal);
    });
  });

  describe('usage', () => {
    test('shows all of an untouched quota, then a debt, and charges nothing', async () => {
      const { limiter } = timeline(subject, PERSONAL);
      const customer = acme({ quota: 10_000 });
      const entry = { rule: 'monthly', key: 'acme', unit: 'requests', limit: 10_000, blocked: false };
      const untouched = { ...entry, used: 0, remaining: 10_000, resetAfterMs: 0, retryAfterMs: 0 };
      for (let i = 0; i < 2; i++) expect(await limiter.usage(customer)).toEqual([untouched]);
      await (await limiter.consume(customer)).settle(15_000);
      expect(await limiter.usage(customer)).toEqual([
        { ...entry, used: 15_000, remaining: 0, resetAfterMs: 3 * DAY, retryAfterMs: 3 * DAY },
      ]);
    });

    test.each(ALGORITHM_NAMES)('agrees with the results under %s', async (algorithm) => {
      const rule = { key: 'attr:org', algorithm, limit: 'attr:quota', window: windowOf(algorithm) };
      const { limiter } = timeline(subject, rule);
      const { results, remaining, resetAfterMs } = await limiter.consume(acme(), { cost: 4 });
      expect(results).toMatchObject([{ used: 4 }]);
      expect(await limiter.usage(acme())).toMatchObject([{ limit: 10, used: 4, remaining, resetAfterMs }]);
      expect(await limiter.usage('acme')).toMatchObject([{ limit: null, used: 4, remaining: null }]);
      await limiter.block('acme', '1m');
      expect(await limiter.usage(acme())).toMatchObject([
        { used: 4, remaining: 0, retryAfterMs: MINUTE, blocked: true },
      ]);
    });

    test.each(['sliding-window', 'fixed-window', 'token-bucket'])(
      'and a refusal both show a debt under %s',
      async (algorithm) => {
        const { limiter } = timeline(subject, { algorithm, limit: 10, window: '1h' });
        await (await limiter.consume('ann')).settle(25);
        const { results, retryAfterMs } = await limiter.consume('ann');
        expect(results).toMatchObject([{ used: 25, remaining: 0 }]);
        expect(await limiter.usage('ann')).toMatchObject([{ used: 25, retryAfterMs }]);
      },
    );

    test.each([
      ['attributes', PERSONAL],
      ['a table', { ...PERSONAL, limit: { by: 'quota', values: { 10: 10 }, default: 1 } }],
      ['functions', { ...MONTHLY, limit: (_, { quota }) => quota ?? 1, anchor: (_, { anchor }) => anchor }],
    ])('finds the count for a subject that lacks what %s need', async (_, rule) => {
      const { limiter, clock } = timeline(subject, rule);
      const warnings = warningsOf(limiter);
      const customer = acme({ anchor: '2024-06-15' });
      await limiter.consume(customer, { cost: 4 });
      // The calendar's month has ended, and the customer's has not.
      clock.nowMs += 7 * DAY;
      const count = { used: 4, resetAfterMs: 10 * DAY };
      expect(await limiter.usage(customer)).toMatchObject([{ ...count, limit: 10, remaining: 6 }]);
      for (const partial of ['acme', { key: 'acme' }, { attrs: { org: 'acme' } }])
        expect(await limiter.usage(partial)).toMatchObject([{ ...count, limit: null, remaining: null }]);
      clock.nowMs += 10 * DAY;
      expect(await limiter.usage('acme')).toMatchObject([{ used: 0 }]);
      expect(warnings).toEqual([]);
    });

    test("gives a table's default to a request for which attrs has no value", async () => {
      const limit = { by: 'plan', values: { paid: 9 }, default: 3 };
      const { limiter } = timeline(subject, { limit, window: '1m', attrs: () => undefined });
      expect(await limiter.usage({ ip: '192.0.2.1' })).toMatchObject([{ limit: 3 }]);
    });

    test.each(ALGORITHM_NAMES)(
      "shows each model's count, which a bad cost leaves alone, under %s",
      async (algorithm) => {
        const limit = { by: ['plan', 'model'], values: { pro: { small: 50, large: 20 } } };
        const key = ['attr:org', 'attr:model'];
        const { limiter } = timeline(subject, {
          key,
          algorithm,
          limit,
          cost: 'attr:max',
          window: windowOf(algorithm),
        });
        const warnings = warningsOf(limiter);
        const allowed: boolean[] = [];
        for (const max of [4, -4, 3])
          allowed.push((await limiter.consume(acme({ plan: 'pro', model: 'large', max }))).allowed);
        expect([allowed, warnings.length]).toEqual([[true, false, true], 1]);
        expect(await limiter.usage(acme({ plan: 'pro' }))).toMatchObject([
          { attrs: { model: 'small' }, limit: 50, used: 0 },
          { attrs: { model: 'large' }, limit: 20, used: 7 },
        ]);
      },
    );

    test('is read whatever skip, exempt and deny say', async () => {
      for (const bypass of [{ skip: () => true }, { exempt: ['192.0.2.1'] }, { deny: ['192.0.2.1'] }]) {
        const { limiter } = timeline(subject, { limit: 5, window: '1m', ...bypass });
        expect(await limiter.usage({ ip: '192.0.2.1' })).toMatchObject([{ limit: 5, remaining: 5 }]);
      }
    });

    test('lists the rules that match, and neither reports nor starts a block that is not in force', async () => {
      const rules = [
        { name: 'all', key: 'attr:org', limit: 1, window: '1m', blockFor: '1h' },
        { name: 'paid', match: { attrs: { plan: 'paid' } }, limit: 1, window: '1m' },
      ];
      const { limiter } = timeline(subject, { rules });
      await limiter.consume(acme());
      expect(await limiter.usage(acme())).toMatchObject([
        { rule: 'all', blocked: false, retryAfterMs: MINUTE },
      ]);
      expect(await limiter.blocked()).toEqual([]);
    });
  });

  test('a decision has its reason, and hides its attributes and request from logs', async () => {
    const attrs = { token: 'secret' };
    const options = { limit: 1, window: '1m', deny: ['192.0.2.9'], attrs: () => attrs };
    const { limiter } = timeline(subject, options);
    const request = { ip: '192.0.2.1', headers: { cookie: 'secret' } };
    const decision = await limiter.consume(request);
    expect(decision.reason).toBeNull();
    expect(decision.attrs).toBe(attrs);
    expect(decision.request).toBe(request);
    for (const text of [
      JSON.stringify(decision),
      inspect(decision, { depth: null }),
      inspect({ ...decision }),
    ])
      expect(text).not.toContain('secret');
    expect((await limiter.consume(request)).reason).toBe('limit');
    expect((await limiter.consume({ ip: '192.0.2.9' })).reason).toBe('denied');
  });
});
