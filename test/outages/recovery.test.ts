import { platform, sleep } from '../../packages/core/src/platform/platform';
import type { Charge, StoreContract } from '../../packages/core/src/store';
import { passTimeUntil } from '../support/simulated-platform';
import { fleet, simulated } from './rig';

/** A process on the simulated clock, with the time of each of its outage events. */
async function watched(options: object = {}) {
  const { start, used } = fleet(simulated, { limit: 100, window: '1h', ...options }, { realClock: true });
  const app = await start({ storeTimeout: undefined });
  const startMs = platform.clock.nowMs();
  const events = [];
  for (const event of ['storeError', 'storeRecovered'] as const)
    app.limiter.on(event, () => events.push([event, platform.clock.nowMs() - startMs]));
  return { ...app, events, used };
}

test('an outage of ten minutes is reported once, and ends 750 ms after the store is back', async () => {
  const { limiter, cut, heal, events, used } = await watched();
  const recovered = jest.fn();
  limiter.on('storeRecovered', recovered);
  cut();
  for (let minute = 0; minute < 10; minute++, await sleep(60_000))
    expect(await limiter.consume('ann')).toMatchObject({ degraded: true, remaining: 99 - minute });
  await sleep(1);
  heal();
  await sleep(5000);
  expect(events).toEqual([
    ['storeError', 0],
    ['storeRecovered', 600_750],
  ]);
  expect(recovered).toHaveBeenCalledWith({ outageMs: 600_750 });
  expect(await used()).toBe(10);
});

test('three failures in a row stop the calls, and the next good probe lets them through', async () => {
  const { limiter, cut, heal } = await watched({ onStoreError: 'fallback' });
  const degradedAfter = async (failures: number) => {
    cut();
    for (let i = 0; i < failures; i++) await limiter.consume('ann');
    heal();
    return (await limiter.consume('ann')).degraded;
  };
  expect([await degradedAfter(2), await degradedAfter(2), await degradedAfter(3)]).toEqual([
    false,
    false,
    true,
  ]);
  await sleep(249);
  expect((await limiter.consume('ann')).degraded).toBe(true);
  await sleep(2);
  expect([(await limiter.consume('ann')).degraded, limiter.stats().healthy]).toEqual([false, false]);
});

test('a store that fails again must then be steady for 3 s', async () => {
  const { limiter, cut, heal, events } = await watched({ onStoreError: 'fallback' });
  for (let i = 0; i < 2; i++, await sleep(300)) {
    cut();
    await limiter.consume('ann');
    heal();
  }
  await sleep(5000);
  expect(events).toEqual([
    ['storeError', 0],
    ['storeRecovered', 3500],
  ]);
});

describe('the release of a slot', () => {
  const ONE_SLOT = { algorithm: 'concurrency', limit: 1, window: '1h' };

  test('that fails, or meets an open breaker, is sent when the store is back', async () => {
    const { start, used } = fleet(simulated, ONE_SLOT);
    const { limiter, cut, recover } = await start();
    const keys = ['a', 'b', 'c', 'd', 'e'];
    const held = await Promise.all(keys.map((key) => limiter.consume(key)));
    cut();
    for (const decision of held) await decision.release();
    expect(await used('e')).toBe(1);
    await recover();
    for (const key of keys) expect(await used(key)).toBe(0);
  });

  test('is not crowded out by those of charges that were never sent', async () => {
    const app = await fleet(simulated, ONE_SLOT).start();
    const store = app.store as StoreContract;
    const decide = jest.spyOn(store, 'decide');
    const held = await app.limiter.consume('a');
    const template = decide.mock.calls[0]![0][0]!;
    decide.mockRestore();
    await app.fail();
    await held.release();
    for (let holder = 1; holder <= 10_100; holder++) {
      const charge: Charge = { ...template, holder };
      await store.decide([charge], 'consume', 250);
      const ref = { chargedAt: 0, soft: false };
      await Promise.allSettled([store.amend([{ action: 'refund', charge, amount: 1, ref }], 250)]);
    }
    await app.recover();
    expect(await app.limiter.consume('a')).toMatchObject({ allowed: true, degraded: false });
  });

  test('is not sent once its lease has ended', async () => {
    const { start, used, time } = fleet(simulated, ONE_SLOT);
    const { limiter, fail, heal } = await start();
    const held = await limiter.consume('a');
    await fail();
    await held.release();
    time.nowMs += 3_600_000;
    heal();
    await sleep(300);
    // A release would have deleted the record.
    time.nowMs -= 1;
    expect(await used('a')).toBe(1);
  });
});

test('a key for which the store stays out holds up the wait of no other', async () => {
  const { limiter, store } = await fleet(simulated, {
    limit: 10,
    window: '1m',
    onStoreError: 'refuse',
  }).start();
  const contract = store as unknown as { decide(charges: { key: string }[], ...rest): unknown };
  const decide = contract.decide.bind(store);
  const out = new Set(['a', 'b']);
  const asked = jest
    .spyOn(contract, 'decide')
    .mockImplementation((charges, ...rest) =>
      out.has(charges[0].key) ? [undefined] : decide(charges, ...rest),
    );
  const admitted: string[] = [];
  for (const key of out) void limiter.wait(key).then(() => admitted.push(key), String);
  await passTimeUntil(() => asked.mock.calls.length >= 2);
  out.delete('b');
  await passTimeUntil(() => admitted.length > 0);
  expect(admitted).toEqual(['b']);
});

test('settling what the fallback admitted does not ask the store', async () => {
  const options = { limit: 10, window: '1m', notifyAt: [0.5], algorithm: 'fixed-window' };
  const { limiter, store, fail } = await fleet(simulated, options).start();
  await fail();
  const decision = await limiter.consume('ann');
  const asked = jest.spyOn(store as unknown as { decide(): unknown }, 'decide');
  await decision.settle(6);
  expect(asked).not.toHaveBeenCalled();
  expect(await limiter.peek('ann')).toMatchObject({ degraded: true, remaining: 3 });
});

test('a request that only a pending refund stands in the way of waits for it, and is admitted', async () => {
  const { limiter, store, fail, heal } = await watched({ limit: 1 });
  const admitted = await limiter.consume('ann');
  await fail();
  await admitted.refund();
  const contract = store as unknown as StoreContract;
  const decide = contract.decide.bind(store);
  let holdsRefund = true;
  contract.decide = (charges, ...rest) =>
    holdsRefund && charges.some(({ writeBack }) => writeBack)
      ? charges.map(() => undefined)
      : decide(charges, ...rest);
  heal();
  await passTimeUntil(() => limiter.stats().healthy);
  const decisions: object[] = [];
  void limiter.consume('ann').then((decision) => decisions.push(decision));
  await sleep(100);
  holdsRefund = false;
  await passTimeUntil(() => decisions.length > 0);
  expect(decisions).toMatchObject([{ allowed: true, degraded: false }]);
});
