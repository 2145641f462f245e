import { passTimeUntil } from '../support/simulated-platform';
import { fleet, onSharedServers, sharedRedis, simulated } from './rig';

const QUOTA = { name: 'quota', limit: 10_000, window: '1d', algorithm: 'fixed-window', cost: 1000 };

describe.each([...onSharedServers, simulated])('on $name', (kind) => {
  test('a receipt is rejected in an outage, and counts once afterwards', async () => {
    const { start, used } = fleet(kind, QUOTA);
    const [api, worker] = [await start(), await start()];
    const receipt = (await api.limiter.consume('ann')).receipt();
    await worker.fail();
    await expect(worker.limiter.settle(receipt, 3000)).rejects.toMatchObject({ code: 'STORE_UNAVAILABLE' });
    await worker.recover();
    for (const { limiter } of [worker, api]) await limiter.settle(receipt, 3000);
    expect(await used()).toBe(3000);
  });
});

test('a receipt whose reply was lost counts once', async () => {
  const { start, used } = fleet(sharedRedis, QUOTA);
  const { limiter, store, proxy } = await start({ storeTimeout: 300 });
  const receipt = (await limiter.consume('ann')).receipt();
  const contract = store as unknown as { decide(charges: object[], mode: string, timeout: unknown): unknown };
  const { decide } = contract;
  contract.decide = (charges, mode, timeout) => {
    if (mode === 'attempt') proxy.dropReplies = true;
    return decide.call(store, charges, mode, timeout);
  };
  await expect(limiter.settle(receipt, 3000)).rejects.toMatchObject({ code: 'STORE_UNAVAILABLE' });
  expect(await used()).toBe(3000);
  await (await start()).limiter.settle(receipt, 3000);
  expect(await used()).toBe(3000);
});

test("a degraded decision's receipt charges more, and refunds nothing", async () => {
  const { start, used } = fleet(simulated, QUOTA);
  const api = await start();
  await api.fail();
  const [less, more] = [
    (await api.limiter.consume('ann')).receipt(),
    (await api.limiter.consume('ann')).receipt(),
  ];
  await api.recover();
  await passTimeUntil(async () => (await used()) === 2000);
  await Promise.all([api.limiter.settle(less, 0), api.limiter.settle(more, 1500)]);
  expect(await used()).toBe(2500);
});

test('a receipt leaves out the rules of the fallback', async () => {
  const { start, used } = fleet(simulated, QUOTA);
  const spare = { ...QUOTA, name: 'spare' };
  const api = await start({ fallbackRules: [spare] });
  await api.fail();
  const receipt = (await api.limiter.consume('ann')).receipt();
  await api.recover();
  await api.limiter.close();
  const worker = await start(spare);
  await worker.limiter.settle(receipt, { quota: 1500, spare: 1500 });
  expect([await used(), (await worker.limiter.usage('ann'))[0].used]).toEqual([1500, 0]);
});

test.each(['before', 'in'])(
  'a stream that began %s an outage is cut off, corrected and written back',
  async (when) => {
    const { start, used } = fleet(simulated, { ...QUOTA, notifyAt: 0.6 });
    const api = await start();
    if (when === 'in') await api.fail();
    const decision = await api.limiter.consume('ann', { estimate: true });
    if (when === 'before') await api.fail();
    expect(decision.results).toHaveLength(1);
    expect(await decision.settle(10_000, { partial: true })).toEqual({ exceeded: false });
    expect(await decision.settle(10_001, { partial: true })).toEqual({ exceeded: true });
    await decision.settle(5000);
    await api.recover();
    await api.limiter.close();
    expect([await used(), api.notices]).toEqual([5000, []]);
    const next = await start();
    await next.limiter.consume('ann');
    expect(next.notices).toMatchObject([{ used: 6000 }]);
  },
);

test('close gives back what a wait was admitted to as it ended', async () => {
  const { start, used } = fleet(simulated, QUOTA);
  const { limiter, store, cut, warnings } = await start();
  const contract = store as unknown as { decide(...call: unknown[]): unknown };
  const { decide } = contract;
  const closed = new Promise((resolve) => {
    contract.decide = (...call) => {
      contract.decide = decide;
      resolve(Promise.resolve().then(limiter.close).then(cut));
      return decide.apply(store, call);
    };
  });
  const ends: string[] = [];
  await Promise.all([
    limiter.wait('ann').catch(({ code }) => ends.push(code)),
    closed.then(() => ends.push('closed')),
  ]);
  expect([ends, await used(), warnings]).toEqual([['LIMITER_CLOSED', 'closed'], 0, []]);
});

test('a receipt refunds nothing if its decision was degraded because the overrides were not loaded', async () => {
  const { start, used } = fleet(simulated, { ...QUOTA, overrides: true });
  const { limiter } = await start({}, (store) => {
    const { documents } = store as unknown as { documents: { read(): Promise<never> } };
    documents.read = () => Promise.reject(new Error('The documents cannot be read.'));
    return store;
  });
  const decision = await limiter.consume('ann');
  expect(decision.degraded).toBe(true);
  await limiter.settle(decision.receipt(), 0);
  expect(await used()).toBe(1000);
});

test.each(['reconcile', 'fallback'])(
  'under %s, an estimate fires no notice while its correction has not arrived',
  async (onStoreError) => {
    const { start, used } = fleet(simulated, { ...QUOTA, notifyAt: 0.8, onStoreError });
    const { limiter, store, notices } = await start();
    const decision = await limiter.consume('ann', { cost: 9000, estimate: true });
    // The store is back by the next call.
    jest
      .spyOn(store as unknown as { amend(): Promise<unknown> }, 'amend')
      .mockRejectedValueOnce(new Error('No answer.'));
    await decision.settle(1000);
    await limiter.consume('ann', { cost: 1 });
    expect(notices).toEqual([]);
    if (onStoreError === 'fallback') return;
    await passTimeUntil(async () => (await used()) === 1001);
    await passTimeUntil(async () => (await limiter.consume('ann', { cost: 7000 }), notices.length > 0));
    expect(notices).toMatchObject([{ threshold: 0.8, used: 8001 }]);
  },
);

test('a degraded admission can be settled down and up again after the fallback has lost its charge', async () => {
  const { start, used, time } = fleet(simulated, { ...QUOTA, algorithm: 'sliding-log' });
  const api = await start();
  await api.fail();
  const decision = await api.limiter.consume('ann');
  await api.recover();
  await passTimeUntil(async () => (await used()) === 1000);
  time.nowMs += 1000;
  await api.limiter.consume('ann', { cost: 5000 });
  // In the next outage, the store's higher count replaces the fallback's own.
  await api.fail();
  await api.limiter.peek('ann');
  await api.recover();
  await decision.settle(200);
  await decision.settle(900);
  await api.limiter.close();
  expect(await used()).toBe(5900);
});
