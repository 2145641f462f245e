import { createLimiter, type Store } from 'rate-limiter-kit';
import { ALGORITHM_NAMES } from '../../packages/core/src/algorithms/algorithm';
import { closeLimiters, openLimiter } from '../../packages/core/test/limiters';
import { useMatrixStores } from '../support/store-kinds';
import { until } from '../support/until';
import { MINUTE, START_MS } from './timeline';

afterEach(closeLimiters);

describe.each(useMatrixStores())('overrides on $name', ({ create }) => {
  function start(...rules: object[]) {
    const time = { nowMs: START_MS };
    const store = create(() => time.nowMs);
    const open = (on: Store = store) =>
      openLimiter({ rules, store: on, overrides: true, storeTimeout: '20s' });
    const limiter = open();
    async function admitted(subject: string | object, tries = 12) {
      let count = 0;
      for (let i = 0; i < tries; i++) {
        const { allowed, degraded } = await limiter.consume(subject);
        expect(degraded).toBe(false);
        count += Number(allowed);
      }
      return count;
    }
    return { time, store, open, limiter, admitted };
  }
  const api = { name: 'api', limit: 2, window: '1h' };

  test.each(ALGORITHM_NAMES)('raise and lower a %s limit, and keep the usage', async (algorithm) => {
    const window = algorithm === 'calendar-window' ? 'day' : '1h';
    const { limiter, admitted } = start({ ...api, algorithm, window });
    // A leaky bucket admits one request beside those that wait.
    const extra = algorithm === 'leaky-bucket' ? 1 : 0;
    expect(await admitted('ann', 4)).toBe(2 + extra);
    await limiter.override({ rule: 'api', subject: 'ann', limit: 5 });
    expect(await admitted('ann', 5)).toBe(3);
    await limiter.override({ rule: 'api', subject: 'bob', limit: 0 });
    await limiter.override({ rule: 'api', subject: 'cy', limit: 'unlimited' });
    expect([await admitted('bob', 1), await admitted('cy', 7), await admitted('di', 4)]).toEqual([
      0,
      7,
      2 + extra,
    ]);
  });

  test("a client's beats the rule's, which beats the configured limit, each until it ends", async () => {
    const { limiter, time } = start(api);
    const limits = () => Promise.all(['ann', 'bob'].map(async (key) => (await limiter.peek(key)).limit));
    await limiter.override({ rule: 'api', allClients: true, limit: 7, duration: '2m' });
    time.nowMs += 1;
    await limiter.override({ rule: 'api', subject: 'ann', limit: 1, duration: '1m', note: 'Trial <b> 😀' });
    expect(await limits()).toEqual([1, 7]);
    expect(await limiter.overrides()).toEqual([
      {
        rule: 'api',
        key: 'ann',
        limit: 1,
        burst: null,
        expiresAt: START_MS + 1 + MINUTE,
        note: 'Trial <b> 😀',
        createdAt: START_MS + 1,
      },
      {
        rule: 'api',
        key: null,
        limit: 7,
        burst: null,
        expiresAt: START_MS + 2 * MINUTE,
        note: null,
        createdAt: START_MS,
      },
    ]);
    time.nowMs += MINUTE;
    expect(await limits()).toEqual([7, 7]);
    expect(await limiter.removeOverride({ rule: 'api', subject: 'ann' })).toBe(false);
    expect(await limiter.removeOverride({ rule: 'api', allClients: true })).toBe(true);
    expect([await limits(), await limiter.overrides()]).toEqual([[2, 2], []]);
  });

  test.each([
    [{ limit: 10, burst: 30 }, { limit: 20 }, 60],
    [{ limit: 10, burst: 3 }, { limit: 1 }, 1],
    [{ limit: 10 }, { limit: 20 }, 20],
    [{ limit: 10, burst: 30 }, { limit: 20, burst: 4 }, 4],
    [{ limit: 0, burst: 30 }, { limit: 20 }, 20],
    [{ limit: 'unlimited' }, { limit: 20 }, 20],
    [{ limit: { by: 'plan', values: { free: 5 } }, burst: 10 }, { limit: 20 }, 40],
  ])('a bucket of %j with the override %j holds %d', async (configured, terms, size) => {
    const { limiter } = start({ ...api, algorithm: 'token-bucket', ...configured });
    await limiter.override({ rule: 'api', subject: 'ann', ...terms });
    expect(await limiter.peek('ann')).toMatchObject({ limit: size, allowed: true });
  });

  test("replace a plan's limit, also where usage() does not know the plan", async () => {
    const limit = { by: 'plan', values: { free: 1, paid: 3 } };
    const { limiter, admitted } = start(
      { ...api, key: 'attr:org', limit },
      { ...api, name: 'other', limit: 99 },
    );
    await limiter.override({ rule: 'api', subject: 'acme', limit: 6 });
    expect(await admitted({ ip: '192.0.2.1', attrs: { org: 'acme', plan: 'free' } })).toBe(6);
    expect((await limiter.usage('acme'))[0]).toMatchObject({ limit: 6, used: 6, remaining: 0 });
    expect((await limiter.usage('other'))[0]).toMatchObject({ limit: null });
  });

  test('take a subject in every form that a decision does, and hash a header', async () => {
    const { limiter, admitted } = start(
      { ...api, key: 'header:x-api-key' },
      { ...api, name: 'pair', key: ['attr:user', 'ip'] },
    );
    const request = { ip: '2001:db8::1', headers: { 'x-api-key': 'hunter2' }, attrs: { user: 'ann' } };
    await limiter.override({ rule: 'api', subject: 'hunter2', limit: 9 });
    await limiter.override({
      rule: 'pair',
      subject: { ip: '2001:db8::2', attrs: { user: 'ann' } },
      limit: 8,
    });
    expect(await admitted(request)).toBe(8);
    const listed = await limiter.overrides();
    expect(JSON.stringify(listed)).not.toContain('hunter2');
    for (const { rule, key } of listed)
      expect(await limiter.removeOverride({ rule, subject: { key } })).toBe(true);
    expect(await limiter.overrides()).toEqual([]);
  });

  test('reach a caller who is already waiting', async () => {
    const { limiter, admitted } = start(api);
    await admitted('ann', 2);
    const waited = limiter.wait('ann');
    await limiter.peek('ann');
    await limiter.override({ rule: 'api', subject: 'ann', limit: 3 });
    expect(await waited).toMatchObject({ allowed: true, limit: 3 });
  });

  test('free a slot for a request that waits for one', async () => {
    const { limiter } = start({ ...api, algorithm: 'concurrency', limit: 1, maxWait: '1m' });
    await limiter.consume('ann');
    const queued = limiter.consume('ann');
    await limiter.override({ rule: 'api', subject: 'ann', limit: 2 });
    expect(await queued).toMatchObject({ allowed: true, limit: 2 });
  });

  test('outlast resetAll, update and the limiter, and can be removed once their rule is gone', async () => {
    const { limiter, open } = start(api);
    await limiter.override({ rule: 'api', subject: 'ann', limit: 5 });
    await limiter.resetAll();
    limiter.update([{ ...api, limit: 3 }]);
    expect((await limiter.peek('ann')).limit).toBe(5);
    await limiter.close();

    const next = open();
    expect(await next.consume('ann')).toMatchObject({ limit: 5, degraded: false });
    next.update([{ ...api, name: 'renamed' }]);
    expect(await next.overrides()).toMatchObject([{ rule: 'api', key: 'ann' }]);
    expect(await next.removeOverride({ rule: 'api', subject: { key: 'ann' } })).toBe(true);
  });

  test('are not read without the option, and not listed by a limiter of other rules', async () => {
    const { limiter, store } = start(api);
    await limiter.override({ rule: 'api', subject: 'ann', limit: 5 });
    expect(await openLimiter({ ...api, name: 'other', store, overrides: true }).overrides()).toEqual([]);
    await limiter.close();
    const without = openLimiter({ ...api, store, storeTimeout: '20s' });
    expect((await without.peek('ann')).limit).toBe(2);
  });

  test('made at the same time are all kept, the last of one client winning', async () => {
    const { limiter } = start(api);
    const set = (subject: string, limit: number) => limiter.override({ rule: 'api', subject, limit });
    await Promise.all([...Array.from({ length: 600 }, (_, i) => set(`client${i}`, i)), set('client7', 70)]);
    await until(async () => (await limiter.overrides()).length === 600);
    expect([(await limiter.peek('client7')).limit, (await limiter.peek('client599')).limit]).toEqual([
      70, 599,
    ]);
  });
});

describe('a wrong call', () => {
  const rules = [
    { name: 'api', limit: 2, window: '1h', key: 'attr:org' },
    { name: 'pair', limit: 2, window: '1h', key: ['attr:user', 'ip'] },
    { name: 'all', limit: 2, window: '1h', key: 'global' },
  ];
  const good = { rule: 'api', subject: 'acme', limit: 5 };

  test.each([
    [{ subject: undefined }, /missing or empty/],
    [{ subject: null }, /missing or empty/],
    [{ subject: '' }, /missing or empty/],
    [{ subject: { key: '' } }, /missing or empty/],
    [{ subject: {} }, /subject lacks/],
    [{ subject: { attrs: { orgId: 'acme' } } }, /subject lacks/],
    [{ subject: { key: 'x'.repeat(5000) } }, /so long a key/],
    [{ subject: 42 }, /A subject is/],
    [{ allClients: true }, /not both/],
    [{ rule: 'pair' }, /combined key/],
    [{ rule: 'pair', subject: { attrs: { user: 'ann' } } }, /subject lacks/],
    [{ rule: 'all' }, /allClients: true/],
    [{ limit: undefined }, /"limit" is missing/],
    [{ limit: -1 }, /"limit" must be/],
    [{ limit: 1.5 }, /"limit" must be/],
    [{ burst: 5 }, /has no "burst"/],
    [{ duration: 'soon' }, /"duration" must be/],
    [{ note: 'x'.repeat(501) }, /at most 500/],
    [{ durration: '1h' }, /Did you mean "duration"/],
  ])('with %j changes nothing', async (own, message) => {
    const limiter = openLimiter({ rules, overrides: true });
    await expect(limiter.override({ ...good, ...own })).rejects.toMatchObject({
      code: 'INVALID_ARGUMENT',
      message: expect.stringMatching(message),
    });
    expect(await limiter.overrides()).toEqual([]);
  });

  test('with a misspelt rule gets the right name', async () => {
    const limiter = openLimiter({ rules, overrides: true });
    const error = { code: 'UNKNOWN_RULE', message: expect.stringContaining('Did you mean "api"') };
    await expect(limiter.override({ ...good, rule: 'apii' })).rejects.toMatchObject(error);
    await expect(limiter.removeOverride({ rule: 'apii', allClients: true })).rejects.toMatchObject(error);
  });

  test('without the option says how to turn overrides on', async () => {
    const limiter = createLimiter({ name: 'api', limit: 1, window: '1h' });
    const { rule, subject } = good;
    for (const call of [
      limiter.override(good),
      limiter.overrides(),
      limiter.removeOverride({ rule, subject }),
    ])
      await expect(call).rejects.toMatchObject({ code: 'MISSING_OPTION', option: 'overrides' });
  });
});

test('consumeSync follows an override', async () => {
  const limiter = openLimiter({ limit: 1, window: '1h', overrides: true });
  await limiter.override({ rule: 'default', subject: 'ann', limit: 2 });
  expect([1, 2, 3].map(() => limiter.consumeSync('ann').allowed)).toEqual([true, true, false]);
});
