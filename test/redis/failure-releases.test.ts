import { redisStore } from 'rate-limiter-kit/redis';
import type { Charge, StoreContract } from '../../packages/core/src/store';
import { allowOutagesInSuite } from '../support/outages';
import { until } from '../support/until';
import { limiterIn, limiterOn, PATIENT, readyClientOf, startProxy, startServer } from './failure-rig';

allowOutagesInSuite();

const ONE_SLOT = { algorithm: 'concurrency', limit: 1, window: '1h', ...PATIENT } as const;

async function rig(clock?: () => number) {
  const server = await startServer();
  const proxy = await startProxy(server);
  const client = await readyClientOf(proxy);
  const store = redisStore({ client, ...(clock && { clock }) });
  const { limiter } = limiterIn(store, ONE_SLOT);
  return {
    limiter,
    store: store as StoreContract,
    admin: await readyClientOf(server),
    async cut() {
      proxy.cut();
      await until(() => client.status !== 'ready');
    },
    async heal() {
      proxy.heal();
      await until(() => limiter.stats().healthy);
    },
  };
}

test('releases that fail, or meet an open breaker, free their slots when Redis is back', async () => {
  const { limiter, admin, cut, heal } = await rig();
  const keys = ['a', 'b', 'c', 'd', 'e'];
  const held = await Promise.all(keys.map((key) => limiter.consume(key)));
  await cut();
  for (const decision of held) await decision.release();
  await heal();
  const other = limiterOn(admin, ONE_SLOT).limiter;
  for (const key of keys) expect(await other.consume(key)).toMatchObject({ allowed: true, degraded: false });
});

test('releases of charges that were never sent do not crowd out a real one', async () => {
  const { limiter, store, cut, heal } = await rig();
  const decide = jest.spyOn(store, 'decide');
  const held = await limiter.consume('a');
  const template = decide.mock.calls[0]![0][0]!;
  decide.mockRestore();
  await cut();
  await held.release();
  for (let holder = 1; holder <= 10_100; holder++) {
    const charge: Charge = { ...template, holder };
    await store.decide([charge], 'consume', 250);
    const receipt = { chargedAt: 0, soft: false };
    await Promise.allSettled([store.amend([{ action: 'refund', charge, amount: 1, receipt }], 250)]);
  }
  await heal();
  expect(await limiter.consume('a')).toMatchObject({ allowed: true, degraded: false });
});

test('a release is not sent once its lease has ended', async () => {
  let nowMs = Date.UTC(2030, 0, 1);
  const { limiter, admin, cut, heal } = await rig(() => nowMs);
  const held = await limiter.consume('a');
  await cut();
  await held.release();
  nowMs += 3_600_000;
  await heal();
  // A release would have deleted the record.
  expect(await admin.exists('rl:v1:{a}:concurrency:default')).toBe(1);
});

test('a charge whose reply is lost gives up its slot, though it is released during the outage', async () => {
  const server = await startServer();
  const proxy = await startProxy(server);
  const client = await readyClientOf(proxy);
  const { limiter } = limiterOn(client, { ...ONE_SLOT, storeTimeout: 500 });
  const other = limiterOn(await readyClientOf(server), ONE_SLOT).limiter;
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
