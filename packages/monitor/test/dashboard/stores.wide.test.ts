import type { LimiterOptions } from 'rate-limiter-kit';
import { stores } from '../../../../test/support/stores';
import { operate } from './operator';

const SECRET = 'sk-live-4f9a1c0de77b';
const BY_PLAN = { by: 'plan', values: { free: 2, paid: 5 } };
const API = {
  name: 'api',
  key: 'header:x-api-key',
  algorithm: 'sliding-log',
  limit: BY_PLAN,
  window: '1m',
} as const;
const withKey = (plan: string) => ({ headers: { 'x-api-key': SECRET }, attrs: { plan, account: 'acme' } });

describe.each(stores)('$name', ({ create }) => {
  let nowMs: number;
  const start = (options: LimiterOptions, others?: Parameters<typeof operate>[1]) => {
    nowMs = Date.UTC(2030, 0, 1, 11);
    return operate({ ...options, store: create(() => nowMs), storeTimeout: '10s' }, others);
  };

  test('reads the wait under the plan of the last request, until the client has recovered', async () => {
    const { limiter, lookUp, verdict } = await start(API);
    for (let i = 0; i < 6; i++) await limiter.consume(withKey('paid'));
    nowMs += 20_000;
    expect(await lookUp(SECRET)).toMatchObject({
      verdict: {
        tone: 'refused',
        text: expect.stringMatching(/^Refused by "api" for another 40s, unless its limit has changed/),
      },
      rows: [{ limit: 5, remaining: 0, waitMs: 40_000 }],
    });
    nowMs += 40_000;
    expect(await verdict(SECRET)).toMatch(/It has room now under "api". Unknown: whether its limit/);
  });

  test('a dashboard that saw no request asks the lookup function, or else tells what each plan would get', async () => {
    const { limiter, restart } = await start(API);
    for (let i = 0; i < 3; i++) await limiter.consume(withKey('free'));
    const informed = await restart({ lookup: async () => withKey('free') });
    expect(await informed.verdict(SECRET)).toBe('Refused by "api" for another 1m.');

    const { verdict, rows } = await (await informed.restart()).lookUp(SECRET);
    expect(verdict).toMatchObject({ tone: 'delayed', text: expect.stringContaining('Unknown: its limit') });
    expect(rows).toMatchObject([{ used: 2, state: 'unknown' }]);
    expect(rows[0]!.details.slice(1)).toEqual([
      'With plan free (2), it is refused for 1m.',
      'With plan paid (5), it is within the limit.',
    ]);
  });

  test('tells what each entry of a table of tables would get', async () => {
    const limit = { by: ['plan', 'model'], values: { free: 2, paid: { small: 5 } }, default: 1 };
    const { limiter, restart } = await start({ key: 'attr:org', limit, window: '1m', cost: 'attr:max' });
    await limiter.consume({ attrs: { org: 'acme', plan: 'free', max: 2 } });
    expect((await (await restart()).lookUp('acme')).rows[0]!.details.slice(1)).toEqual([
      expect.stringMatching(/^With plan free \(2\), it is refused/),
      'With plan paid, model small (5), it is within the limit.',
      expect.stringMatching(/^With any other plan or model \(1\), it is refused/),
    ]);
  });

  test.each([
    ['a cost', { key: 'attr:account', limit: 1500, cost: 1000 }, 'acme'],
    ['a computed cost', { key: 'attr:account', limit: 1500, cost: () => 1000 }, 'acme'],
    ['no key', { key: 'header:x-api-key', limit: 1 }, '192.0.2.1'],
    ['a combined key', { key: ['ip', 'attr:account'], limit: 1 }, 'acme'],
    ['a bucket', { key: 'attr:account', algorithm: 'token-bucket', limit: 'attr:quota' }, 'acme'],
    ['a slot', { key: 'attr:account', algorithm: 'concurrency', limit: 1 }, 'acme'],
    ['a queue', { key: 'attr:account', algorithm: 'leaky-bucket', limit: 1, queue: 0 }, 'acme'],
  ])('finds a client that is refused with %s, and resets it', async (_, rule, text) => {
    const { limiter, verdict, act } = await start({ ...rule, window: '1h' } as LimiterOptions);
    const send = async () =>
      (await limiter.consume({ ip: '192.0.2.1', attrs: { account: 'acme', quota: 1 } })).allowed;
    expect([await send(), await send()]).toEqual([true, false]);
    expect(await verdict(text)).toMatch(/^Refused by "default" for another/);
    expect(await act('reset', text)).toEqual({
      tone: 'good',
      text: expect.stringContaining('The count under "default" starts again from zero'),
    });
    expect(await send()).toBe(true);
  });

  test('finds the store healthy when the first rule is a concurrency rule', async () => {
    const { ask } = await start({ algorithm: 'concurrency', limit: 5, window: '1m' });
    expect((await ask({ action: 'overview', period: '5m' })).store.healthy).toBe(true);
  });

  test('names a global rule that is spent, also after a reset', async () => {
    const { limiter, verdict, ask } = await start({
      rules: [
        { name: 'own', limit: 5, window: '1h' },
        { name: 'all', key: 'global', limit: 1, window: '1h' },
      ],
    });
    await limiter.consume('ann');
    expect(await verdict('ann')).toMatch(/^Refused by "all" \(shared by everyone\)/);
    expect(await verdict('bob')).toMatch(/^Nothing is stored.*Every client is refused by "all"/);
    expect(await ask({ action: 'reset', rule: 'own', key: 'ann' })).toMatchObject({
      tone: 'delayed',
      text: expect.stringContaining('still refused by "all"'),
    });
  });

  test('blocks a key only as its hash, and for as long as it says', async () => {
    const { limiter, act, answers, ask, lookUp, restart } = await start({
      rules: [
        { name: 'account', key: 'attr:account', limit: 9, window: '1h' },
        { ...API, algorithm: 'calendar-window', window: 'day' },
      ],
    });
    for (let i = 0; i < 3; i++) await limiter.consume(withKey('paid'));
    expect(await act('block', SECRET)).toEqual({
      tone: 'good',
      text: 'Blocked every request with this x-api-key header for 1 hour under "api".',
    });
    expect((await limiter.consume(withKey('paid'))).reason).toBe('blocked');
    expect((await ask({ action: 'blocks' })).rows).toMatchObject([
      { rule: 'api', key: expect.stringMatching(/^~h:/) },
    ]);
    for (const { verdict, rows } of [await lookUp(SECRET), await (await restart()).lookUp(SECRET)]) {
      expect(rows[0]).toMatchObject({ blockedMs: 3_600_000, waitMs: 3_600_000 });
      expect(verdict.text).toMatch(/ another 1h\.$/);
    }
    expect(JSON.stringify(answers)).not.toContain(SECRET);
  });

  test('an unblock keeps the counts, and tells of a limit that still refuses', async () => {
    const { limiter, act, ask, lookUp } = await start({
      limit: 2,
      window: '1m',
      algorithm: 'sliding-log',
      blockFor: '1d',
    });
    await limiter.consume('ann');
    expect((await act('unblock', 'ann')).text).toMatch(/^Nothing changed. There is no block/);
    await act('block', 'ann');
    expect(await act('unblock', 'ann')).toMatchObject({ tone: 'good' });
    expect((await ask({ action: 'blocks' })).total).toBe(0);
    nowMs++;
    expect(await limiter.consume('ann')).toMatchObject({ allowed: true, remaining: 0 });

    await limiter.consume('ann');
    expect((await act('unblock', 'ann')).text).toMatch(
      /is lifted.*still refused.*another 1m.*starts a new block/,
    );
    expect((await lookUp('ann')).rows).toMatchObject([{ state: 'refused', blockedMs: 0, used: 2 }]);
  });

  test('finds a lockout under a combined key without having seen a request', async () => {
    const { limiter, restart } = await start({
      key: ['ip', 'attr:user'],
      limit: 1,
      window: '1h',
      count: 'failed',
      lockout: '1m',
    });
    await (await limiter.consume({ ip: '192.0.2.1', attrs: { user: 'ann' } })).settle(1);
    expect(await (await restart()).verdict('ann')).toBe('Refused by a block under "default" for another 1m.');
  });

  test('sets, marks, finds and removes overrides, and keeps a secret out of them', async () => {
    const { limiter, override, lookUp, ask, answers } = await start(
      { ...API, overrides: true },
      { label: 'attr:account' },
    );
    for (let i = 0; i < 3; i++) await limiter.consume(withKey('free'));
    expect((await override(SECRET, { limit: 9, note: `For ${SECRET}` })).text).toMatch(
      /^Nothing changed.*secret/,
    );
    expect(await override(SECRET, { limit: 9, duration: '7d', note: 'Trial' })).toEqual({
      tone: 'good',
      text: 'The limit of "api" is 9 for every request with this x-api-key header, for 7 days.',
    });
    expect(await limiter.consume(withKey('free'))).toMatchObject({ allowed: true, limit: 9 });
    await ask({ action: 'override', rule: 'api', key: null, limit: 'unlimited' });
    const [row] = (await lookUp(SECRET)).rows;
    expect(row).toMatchObject({
      limit: 9,
      remaining: 6,
      override: { note: 'Trial', endsInMs: 7 * 86_400_000 },
    });

    for (const search of [SECRET, 'ACM', 'trial'])
      expect(await ask({ action: 'overrides', search })).toMatchObject({
        total: 2,
        rows: [{ key: row!.key, label: 'acme', limit: 9 }],
        byRule: [{ rule: 'api', clients: 1, allClients: { limit: 'unlimited', endsInMs: null } }],
      });
    const remove = async (key: string | null) =>
      (await ask({ action: 'removeOverride', rule: 'api', key })).text;
    expect(await remove(row!.key)).toMatch(/The override for all clients, unlimited, applies again/);
    expect(await remove(row!.key)).toMatch(/^Nothing changed/);
    expect(await remove(null)).toMatch(/The configured limit applies again/);
    expect((await lookUp(SECRET)).rows).toMatchObject([{ limit: 2, used: 3, state: 'refused' }]);
    expect(JSON.stringify(answers)).not.toContain(SECRET);
  });
});
