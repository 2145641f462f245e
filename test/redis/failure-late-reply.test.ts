import type { LimiterOptions } from 'rate-limiter-kit';
import { redisStore } from 'rate-limiter-kit/redis';
import { allowOutagesInSuite } from '../support/outages';
import { until } from '../support/until';
import { comesAtOnce, limiterOn, PATIENT, readyClientOf, startProxy, startServer } from './failure-rig';

allowOutagesInSuite();

const rule = { name: 'slots', algorithm: 'concurrency', limit: 1, window: '1h', key: 'global' } as const;
const storeTimeout = 200;

/** Redis runs every command at once, but `client` hears no reply between `holdReplies` and `passReplies`. */
async function setUp() {
  const server = await startServer();
  const client = await readyClientOf(server);
  const observer = limiterOn(await readyClientOf(server), { ...rule, ...PATIENT }).limiter;
  const free = async () => (await observer.peek('a', { cost: 0 })).remaining;
  await free();
  return {
    client,
    free,
    holdReplies: () => client.stream.pause(),
    passReplies: () => client.stream.resume(),
  };
}

async function lateLimiter(options: Partial<LimiterOptions>) {
  const rig = await setUp();
  const { limiter } = limiterOn(rig.client, { ...rule, storeTimeout, ...options });
  await until(async () => !(await limiter.peek('a')).degraded);
  rig.holdReplies();
  return { ...rig, limiter };
}

describe.each([
  ["'fallback'", {}],
  ['fallbackRules', { fallbackRules: [{ name: 'ceiling', limit: 5, window: '1h' }] }],
  ["'allow'", { onStoreError: 'allow' as const }],
])('under %s', (_, options) => {
  test.each(['release', 'refund'] as const)(
    '%s frees a slot whose reply came too late, and does not wait',
    async (end) => {
      const { limiter, free } = await lateLimiter(options);
      const decision = await limiter.consume('a');
      expect(decision).toMatchObject({ allowed: true, degraded: true });
      expect(await free()).toBe(0);
      expect(await comesAtOnce(decision[end]())).toBe(true);
      await until(async () => (await free()) === 1);
    },
  );
});

test.each([
  ["'refuse'", { onStoreError: 'refuse' as const }],
  ['the fallback', { fallbackRules: [{ limit: 0, window: '1h' }] }],
])('a refusal by %s frees the slot at once', async (_, options) => {
  const { limiter, free } = await lateLimiter(options);
  const deciding = limiter.consume('a');
  await until(async () => (await free()) === 0);
  expect(await deciding).toMatchObject({ allowed: false, degraded: true });
  await until(async () => (await free()) === 1);
});

test('a waiter that was refused for a late reply holds its next slot under another identity', async () => {
  const { client, free, holdReplies, passReplies } = await setUp();
  const store = redisStore({ client });
  const { limiter } = limiterOn(client, { ...rule, store, storeTimeout, onStoreError: 'refuse' });
  await until(async () => !(await limiter.peek('a')).degraded);
  const amend = jest.spyOn(store as unknown as { amend(...args: unknown[]): Promise<unknown> }, 'amend');
  holdReplies();
  const waiting = limiter.wait('a');
  await until(() => amend.mock.calls.length > 0);
  passReplies();
  await waiting;
  // The first attempt's release arrives once more, as it would if it were retried.
  await (store as unknown as { amend(...args: unknown[]): Promise<unknown> }).amend(
    amend.mock.calls[0]![0],
    20_000,
  );
  expect(await free()).toBe(0);
});

test('a charge whose reply is lost gives up its slot, though it is released during the outage', async () => {
  const server = await startServer();
  const proxy = await startProxy(server);
  const client = await readyClientOf(proxy);
  const { limiter } = limiterOn(client, { ...rule, storeTimeout: 500 });
  const other = limiterOn(await readyClientOf(server), { ...rule, ...PATIENT }).limiter;
  await until(async () => !(await limiter.peek('a')).degraded);
  proxy.dropReplies = true;
  const held = await limiter.consume('a');
  expect(held).toMatchObject({ allowed: true, degraded: true });
  expect(await other.peek('a')).toMatchObject({ allowed: false });
  proxy.cut();
  await until(() => client.status !== 'ready');
  await held.release();
  proxy.heal();
  await until(() => limiter.stats().healthy);
  expect(await other.peek('a')).toMatchObject({ allowed: true, degraded: false });
});
