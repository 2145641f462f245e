import type { LimiterOptions } from 'rate-limiter-kit';
import { comesAtOnce, limiterOn, PATIENT, readyClientOf, startProxy, startServer } from './failure-rig';
import { until } from '../support/until';
import { allowOutagesInSuite } from '../support/outages';

allowOutagesInSuite();

/** Redis keeps its counts through these outages. */
async function behindProxy(options: Partial<LimiterOptions> = {}) {
  const proxy = await startProxy(await startServer());
  const client = await readyClientOf(proxy);
  const rig = limiterOn(client, { ...PATIENT, onStoreError: 'fallback', ...options });
  return {
    ...rig,
    client,
    async cut() {
      proxy.cut();
      await until(() => client.status !== 'ready');
    },
    async heal() {
      proxy.heal();
      await rig.recovery();
    },
  };
}

test("'allow' admits everything", async () => {
  const { limiter, admitted, cut } = await behindProxy({ onStoreError: 'allow' });
  await cut();
  expect(await admitted('a', 10)).not.toContain(false);
  expect(await limiter.consume('a')).toMatchObject({ allowed: true, degraded: true });
});

test("'refuse' admits nothing until Redis is back", async () => {
  const { limiter, cut, heal } = await behindProxy({ onStoreError: 'refuse' });
  await cut();
  expect(await limiter.consume('a')).toMatchObject({ allowed: false, degraded: true, retryAfterMs: 1000 });
  await heal();
  expect(await limiter.consume('a')).toMatchObject({ allowed: true, remaining: 4 });
});

test("fallbackRules stand in for the rules, and one of the same name takes a request's cost and settlement", async () => {
  const { limiter, cut } = await behindProxy({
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
  const { limiter, client, admitted, cut } = await behindProxy({ blockFor: '1h', ...options });
  await admitted('earned', 6);
  await limiter.block('ordered', '1h');
  await limiter.block('pardoned', '1h');
  await limiter.reset('pardoned');
  const { limiter: elsewhere } = limiterOn(await readyClientOf({ port: client.options.port! }), PATIENT);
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
  const { limiter, cut, heal } = await behindProxy({ limit: 100 });
  const charge = (cost: number) => limiter.consume('a', { cost });
  const remaining = async () => (await limiter.peek('a', { cost: 0 })).remaining;
  const [lost, inRedis] = [await charge(1), await charge(2)];
  await cut();
  const [refunded, settled] = [await charge(10), await charge(20)];
  await lost.refund();
  expect(await remaining()).toBe(70);

  await heal();
  await refunded.refund();
  await settled.settle(25);
  await inRedis.settle(4);
  expect(await remaining()).toBe(95);
  await cut();
  expect(await remaining()).toBe(75);
});

test('a refund in the fallback ends a wait', async () => {
  const { limiter, admitted, cut } = await behindProxy({ limit: 1 });
  await cut();
  await admitted('opens the breaker', 3);
  const first = await limiter.consume('a');
  const waiting = limiter.wait('a');
  expect(await comesAtOnce(waiting)).toBe(false);
  await first.refund();
  expect(await comesAtOnce(waiting)).toBe(true);
  expect(await waiting).toMatchObject({ allowed: true, degraded: true });
});
