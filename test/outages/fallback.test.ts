import { nextTurn } from '../../packages/core/src/platform/platform';
import { MINUTE, respond } from '../stores/timeline';
import { passTimeUntil } from '../support/simulated-platform';
import { fleet, simulated, sqlite } from './rig';

async function setUp(options: object) {
  const { start } = fleet(simulated, { limit: 5, window: '1h', onStoreError: 'fallback', ...options });
  const { limiter, fail, recover } = await start();
  const admitted = async (key: string, count: number) => {
    const answers: boolean[] = [];
    while (answers.length < count) answers.push((await limiter.consume(key)).allowed);
    return answers;
  };
  return { start, limiter, admitted, cut: fail, heal: recover };
}

/** Whether `answer` comes before the event loop turns, and so without any timer or call. */
const comesAtOnce = (answer: Promise<unknown>) =>
  Promise.race([nextTurn().then(() => false), answer.then(() => true)]);

test("'allow' admits everything", async () => {
  const { limiter, admitted, cut } = await setUp({ onStoreError: 'allow' });
  await cut();
  expect(await admitted('a', 10)).not.toContain(false);
  expect(await limiter.consume('a')).toMatchObject({ allowed: true, degraded: true });
});

test("'refuse' admits nothing until the store is back", async () => {
  const { limiter, cut, heal } = await setUp({ onStoreError: 'refuse' });
  await cut();
  expect(await limiter.consume('a')).toMatchObject({ allowed: false, degraded: true, retryAfterMs: 1000 });
  await heal();
  expect(await limiter.consume('a')).toMatchObject({ allowed: true, remaining: 4 });
});

test("fallbackRules stand in for the rules, and one of the same name takes a request's cost and settlement", async () => {
  const { limiter, cut } = await setUp({
    name: 'ceiling',
    fallbackRules: [{ name: 'ceiling', limit: 10, window: '1h', key: 'global' }],
  });
  await cut();
  const decision = await limiter.consume('a', { cost: 6 });
  expect(decision).toMatchObject({ allowed: true, degraded: true, rule: 'ceiling', remaining: 4 });
  await decision.settle(2);
  expect(await limiter.peek('a', { cost: 0 })).toMatchObject({ remaining: 8 });
  expect(await limiter.consume('a', { cost: 9 })).toMatchObject({ allowed: false, rule: 'ceiling' });
});

test.each([
  ['the same rules', {}],
  ['fallbackRules', { fallbackRules: [{ name: 'ceiling', limit: 100, window: '1h' }] }],
])('known blocks hold under %s', async (_, options) => {
  const { start, limiter, admitted, cut } = await setUp({ blockFor: '1h', ...options });
  await admitted('earned', 6);
  await limiter.block('ordered', '1h');
  await limiter.block('pardoned', '1h');
  await limiter.reset('pardoned');
  const { limiter: elsewhere } = await start();
  await elsewhere.block('heard of', '1h');
  await limiter.consume('heard of');
  await cut();
  await expect(limiter.block('meanwhile', '1h')).rejects.toMatchObject({ code: 'STORE_UNAVAILABLE' });

  for (const key of ['earned', 'ordered', 'heard of', 'meanwhile']) {
    // No refusal of this cost is cached.
    const decision = await limiter.consume(key, { cost: 2 });
    expect(decision).toMatchObject({ allowed: false, degraded: true, results: [{ blocked: true }] });
  }
  expect(await admitted('pardoned', 1)).toEqual([true]);
  await expect(limiter.reset('earned')).rejects.toMatchObject({ code: 'STORE_UNAVAILABLE' });
  expect(await admitted('earned', 1)).toEqual([true]);
});

test('a settlement or a refund goes to the store that was charged', async () => {
  const { limiter, cut, heal } = await setUp({ limit: 100 });
  const charge = (cost: number) => limiter.consume('a', { cost });
  const remaining = async () => (await limiter.peek('a', { cost: 0 })).remaining;
  const [lost, inStore] = [await charge(1), await charge(2)];
  await cut();
  const [refunded, settled] = [await charge(10), await charge(20)];
  await lost.refund();
  expect(await remaining()).toBe(70);

  await heal();
  await refunded.refund();
  await settled.settle(25);
  await inStore.settle(4);
  expect(await remaining()).toBe(95);
  await cut();
  expect(await remaining()).toBe(75);
});

test('a refund in the fallback ends a wait', async () => {
  const { limiter, admitted, cut } = await setUp({ limit: 1 });
  await cut();
  await admitted('opens the breaker', 3);
  const first = await limiter.consume('a');
  const waiting = limiter.wait('a');
  expect(await comesAtOnce(waiting)).toBe(false);
  await first.refund();
  expect(await comesAtOnce(waiting)).toBe(true);
  expect(await waiting).toMatchObject({ allowed: true, degraded: true });
});

/** A rule that covers the subjects whose `uses` name it. */
const rule = (name: string, own: object = {}) => ({
  name,
  limit: 2,
  window: '1h',
  key: 'global',
  match: (_: unknown, { uses }: { uses: string }) => uses.includes(name),
  ...own,
});
const using = (uses: string) => ({ attrs: { uses } });

async function reasons(
  { limiter }: { limiter: { consume(subject): Promise<{ reason }> } },
  uses: string,
  count = 3,
) {
  const seen = [];
  while (seen.length < count) seen.push((await limiter.consume(using(uses))).reason);
  return seen;
}

test('each rule follows its own setting', async () => {
  const rules = [
    rule('burst', { onStoreError: 'fallback' }),
    rule('quota'),
    rule('open', { onStoreError: 'allow' }),
    rule('trial', { mode: 'shadow' }),
  ];
  const app = await fleet(simulated, { rules, onStoreError: 'refuse' }).start();
  await app.fail();
  expect(await reasons(app, 'burst quota')).toEqual(['store', 'store', 'store']);
  expect(await reasons(app, 'open trial')).toEqual([null, null, null]);
  // The refusals above took nothing from this rule.
  expect(await reasons(app, 'burst open')).toEqual([null, null, 'limit']);
});

test("fallbackRules replace the 'fallback' rules, and no others", async () => {
  const rules = [
    rule('burst', { limit: 100 }),
    rule('quota', { onStoreError: 'reconcile', limit: 4 }),
    rule('open', { onStoreError: 'allow' }),
    rule('strict', { onStoreError: 'refuse' }),
  ];
  const fallbackRules = [{ name: 'ceiling', key: 'global', limit: 1, window: '1h' }];
  const { start, stored } = fleet(simulated, { rules, fallbackRules });
  const app = await start();
  app.cut();
  expect(await reasons(app, 'open')).toEqual([null, null, null]);
  expect(await reasons(app, 'burst strict', 1)).toEqual(['store']);
  expect(await reasons(app, 'burst quota')).toEqual([null, 'limit', 'limit']);
  expect(await reasons(app, 'quota', 4)).toEqual([null, null, null, 'limit']);
  app.heal();
  await app.limiter.close();
  expect([await stored(using('burst quota')), app.warnings]).toMatchObject([[{ used: 0 }, { used: 4 }], []]);
});

const QUOTA = { algorithm: 'calendar-window', window: 'month', limit: 100, notifyAt: 0.8 };

describe('a quota', () => {
  test('usage rejects instead of showing a count of this process', async () => {
    const { limiter, fail, recover } = await fleet(simulated, QUOTA).start();
    await limiter.consume('ann', { cost: 7 });
    await fail();
    await expect(limiter.usage('ann')).rejects.toMatchObject({ code: 'STORE_UNAVAILABLE' });
    await recover();
    expect(await limiter.usage('ann')).toMatchObject([{ used: 7 }]);
  });

  test('a degraded decision fires no notice, and does not use it up', async () => {
    const { limiter, notices, fail, recover } = await fleet(simulated, QUOTA).start();
    await fail();
    expect(await limiter.consume('ann', { cost: 90 })).toMatchObject({ allowed: true, degraded: true });
    await recover();
    expect(notices).toEqual([]);
    await limiter.consume('ann', { cost: 80 });
    expect(notices).toMatchObject([{ threshold: 0.8, used: 80 }]);
  });

  test("a refusal has the reason 'store'", async () => {
    const { limiter, fail } = await fleet(simulated, { ...QUOTA, onStoreError: 'refuse' }).start();
    await fail();
    expect(await limiter.consume('ann')).toMatchObject({ allowed: false, reason: 'store' });
  });
});

const GUARD = { key: 'attr:account', limit: 4, window: '1h', count: 'failed', lockout: ['1m', '15m'] };

describe('lockouts', () => {
  async function guarded() {
    const { start, time } = fleet(simulated, GUARD);
    const worker = await start();
    /** Fails `count` times, and answers the next decision. */
    const guess = async (count: number) => {
      for (let i = 0; i < count; i++) {
        const decision = await worker.limiter.consume('ann');
        expect(decision.allowed).toBe(true);
        await respond(decision, 401);
      }
      return worker.limiter.peek('ann');
    };
    return { worker, time, guess };
  }

  test('a lockout holds in an outage and ends on time, and the next takes the first entry', async () => {
    const { worker, time, guess } = await guarded();
    await guess(4);
    await worker.fail();
    const lockedOut = { degraded: true, reason: 'blocked', retryAfterMs: MINUTE };
    expect(await guess(0)).toMatchObject(lockedOut);
    time.nowMs += MINUTE;
    expect(await guess(4)).toMatchObject(lockedOut);
  });

  test('failures from before an outage count toward a lockout, which the store hears of afterwards', async () => {
    const { worker, guess } = await guarded();
    await guess(3);
    await worker.fail();
    expect(await guess(1)).toMatchObject({ degraded: true, reason: 'blocked', retryAfterMs: MINUTE });
    await worker.recover();
    await passTimeUntil(async () => (await guess(0)).reason === 'blocked');
    expect(await guess(0)).toMatchObject({ degraded: false, reason: 'blocked', retryAfterMs: MINUTE });
  });
});

const RECONCILED = { limit: 2, window: '1h', onStoreError: 'reconcile' };

test('resetAll rejects while the store is out, and still forgets what the fallback holds', async () => {
  const { start, used } = fleet(simulated, RECONCILED);
  const { limiter, fail, heal } = await start();
  await limiter.block('bob', '1h');
  await fail();
  await limiter.consume('ann', { cost: 2 });
  await expect(limiter.resetAll()).rejects.toMatchObject({ code: 'STORE_UNAVAILABLE' });
  for (const key of ['ann', 'bob'])
    expect(await limiter.consume(key)).toMatchObject({ allowed: true, remaining: 1 });
  heal();
  await limiter.close();
  expect(await used()).toBe(1);
});

test('a write-back needs no timer that Jest fakes', async () => {
  const { start, used } = fleet(sqlite, RECONCILED);
  jest.useFakeTimers();
  try {
    const { limiter, fail, heal } = await start();
    await fail();
    await limiter.consume('ann');
    heal();
    await limiter.close();
    expect(await used()).toBe(1);
  } finally {
    jest.useRealTimers();
  }
});
