import { createHash } from 'node:crypto';
import Fastify from 'fastify';
import type { Limiter } from 'rate-limiter-kit';
import { rateLimit } from 'rate-limiter-kit/fastify';
import { memory, useMatrixStores } from '../support/store-kinds';
import { closeLimiters, DAY, freshStore, MINUTE, respond, SECOND, timeline } from './timeline';

afterEach(closeLimiters);

const TPM = { name: 'tpm', limit: 10_000, window: '1m', cost: 1000 };
const RPM = { name: 'rpm', limit: 60, window: '1m' };
const used = async (limiter: Limiter, subject = 'ann') =>
  (await limiter.usage(subject)).map(({ used }) => used);
const invalid = (message: RegExp) => ({ code: 'INVALID_ARGUMENT', message: expect.stringMatching(message) });

describe.each(useMatrixStores())('on $name', (subject) => {
  describe.each([
    { algorithm: 'sliding-window' },
    { algorithm: 'sliding-log' },
    { algorithm: 'sliding-counter' },
    { algorithm: 'fixed-window' },
    { algorithm: 'token-bucket' },
    { algorithm: 'calendar-window', window: 'day' },
  ])('under $algorithm', (terms) => {
    const rule = { ...TPM, ...terms };

    test('a later total corrects an earlier one, both ways', async () => {
      const { limiter } = timeline(subject, rule);
      const decision = await limiter.consume('ann');
      for (const total of [200, 3000, 500, 0, 700]) {
        await decision.settle(total);
        expect(await used(limiter)).toEqual([total]);
      }
      await Promise.all([decision.settle(4000), decision.settle(100), decision.refund()]);
      expect(await used(limiter)).toEqual([100]);
    });

    test('a refund that came too late is not charged again', async () => {
      const { limiter, clock } = timeline(subject, rule);
      const decision = await limiter.consume('ann');
      clock.nowMs += 2 * DAY;
      await limiter.consume('ann', { cost: 5000 });
      for (const [total, expected] of [
        [200, 5000],
        [900, 5000],
        [3000, 7000],
        [1500, 5500],
        [0, 5000],
      ]) {
        await decision.settle(total);
        expect(await used(limiter)).toEqual([expected]);
      }
    });

    test('a receipt takes over from totals that are sent or still on their way', async () => {
      const { limiter } = timeline(subject, rule);
      for (const [key, totals, last] of [
        ['sent', [200], 3000],
        ['queued', [500, 200], 3000],
        ['raised', [4000, 5000], 100],
      ] as const) {
        const decision = await limiter.consume(key);
        const reports = totals.map((total) => decision.settle(total));
        const receipt = decision.receipt();
        await Promise.all(reports);
        await limiter.settle(receipt, last);
        expect([key, await used(limiter, key)]).toEqual([key, [last]]);
      }
    });

    test('a receipt counts once, in a process that starts later', async () => {
      const { limiterFor } = freshStore(subject);
      const api = limiterFor(rule);
      const [less, more] = [(await api.consume('ann')).receipt(), (await api.consume('ann')).receipt()];
      await api.close();
      const worker = limiterFor(rule);
      await Promise.all([worker.settle(less, 200), worker.settle(less, 200), worker.settle(more, 3000)]);
      await Promise.all([worker.settle(less, 9000), worker.settle(more, 0)]);
      expect(await used(worker)).toEqual([3200]);
    });
  });

  test('each part of a stream is refunded to its own moment', async () => {
    const { limiter, clock } = timeline(subject, { ...TPM, algorithm: 'sliding-log' });
    const decision = await limiter.consume('ann');
    for (const total of [2000, 3000]) {
      clock.nowMs += 10 * SECOND;
      await decision.settle(total, { partial: true });
    }
    await decision.settle(1400);
    clock.nowMs += 40 * SECOND;
    expect(await used(limiter)).toEqual([400]);
  });

  test('a partial total never refunds, and tells when any request has spent the budget', async () => {
    const { limiter } = timeline(subject, {
      rules: [RPM, TPM, { ...TPM, name: 'trial', limit: 2000, mode: 'shadow' }],
    });
    const [small, large] = [await limiter.consume('ann'), await limiter.consume('ann')];
    const partial = { partial: true };
    expect(await small.settle(10, partial)).toEqual({ exceeded: false });
    expect(await large.settle(9000, partial)).toEqual({ exceeded: false });
    expect(await large.settle(9001, partial)).toEqual({ exceeded: true });
    expect(await small.settle(20, partial)).toEqual({ exceeded: true });
    expect(await small.settle({ rpm: 1 })).toEqual({ exceeded: false });
    expect(await used(limiter)).toEqual([2, 10_001, 10_001]);
    expect(await small.settle(20)).toEqual({ exceeded: false });
  });

  test('only the final total counts toward a block, also through a receipt', async () => {
    const { limiter } = timeline(subject, { ...TPM, count: 'failed', blockFor: '1h' });
    const decision = await limiter.consume('ann');
    await decision.settle(10_000, { partial: true });
    expect(await limiter.blocked()).toEqual([]);
    await limiter.settle(decision.receipt(), 10_000);
    expect(await limiter.blocked()).toMatchObject([{ key: 'ann' }]);
  });

  test('a receipt reaches rules with different keys, an overdraft and a blocked key', async () => {
    const rules = [
      { ...TPM, limit: 1000, soft: { limit: 1000, window: '1m' } },
      { ...TPM, name: 'all', key: 'global' },
    ];
    const { limiter } = timeline(subject, { rules });
    const [first, soft] = [await limiter.consume('ann'), await limiter.consume('ann')];
    await limiter.settle(soft.receipt(), 0);
    expect((await limiter.peek('ann')).soft).toBe(true);
    await limiter.block('ann', '1s');
    expect(await limiter.settle(first.receipt(), 1001)).toEqual({ exceeded: true });
    expect(await used(limiter)).toEqual([1001, 1001]);
  });

  test('each unit counts toward a block once, however it is corrected or delivered', async () => {
    const { limiter } = timeline(subject, { ...TPM, count: 'failed', blockFor: '1h' });
    const decision = await limiter.consume('ann');
    for (const total of [4000, 7000]) await decision.settle(total);
    for (let delivery = 0; delivery < 2; delivery++) await limiter.settle(decision.receipt(), 9000);
    expect(await limiter.blocked()).toEqual([]);
    await (await limiter.consume('ann')).settle(1000);
    expect(await limiter.blocked()).toHaveLength(1);
  });

  test('a receipt gives an overdraft back only what it took', async () => {
    const { limiter } = timeline(subject, { ...TPM, limit: 1000, soft: { limit: 2000, window: '1m' } });
    for (let i = 0; i < 2; i++) await limiter.consume('ann');
    const soft = await limiter.consume('ann');
    await soft.settle(2000, { partial: true });
    await limiter.settle(soft.receipt(), 0);
    const next = [await limiter.consume('ann'), await limiter.consume('ann')];
    expect(next.map(({ allowed }) => allowed)).toEqual([true, false]);
  });

  test("a receipt keeps its rule's alignment", async () => {
    const { limiter, clock } = timeline(subject, { ...TPM, algorithm: 'fixed-window', align: 'clock' });
    const receipt = (await limiter.consume('ann')).receipt();
    clock.nowMs += MINUTE + 20 * SECOND;
    await limiter.settle(receipt, 3000);
    expect(await limiter.usage('ann')).toMatchObject([{ used: 2000, resetAfterMs: 40 * SECOND }]);
  });

  test("a receipt lasts a day by the store's clock, or for its ttl", async () => {
    const { limiter, clock } = timeline(subject, { ...TPM, window: '30d' });
    const [day, week] = [
      (await limiter.consume('ann')).receipt(),
      (await limiter.consume('ann')).receipt({ ttl: '7d' }),
    ];
    clock.nowMs += DAY;
    await expect(limiter.settle(day, 0)).rejects.toMatchObject(invalid(/expired at 2025-01-30T00:00/));
    await limiter.settle(week, 100);
    clock.nowMs += 6 * DAY - 1;
    await limiter.settle(week, 5000);
    expect(await used(limiter)).toEqual([1100]);
  });
});

test('a thousand reports at once make two round trips', async () => {
  const store = memory.create(Date.now);
  const amend = jest.spyOn(store as unknown as { amend(): unknown }, 'amend');
  const { limiter } = timeline({ name: 'memory', create: () => store }, TPM);
  const decision = await limiter.consume('ann');
  const reports = Array.from({ length: 1000 }, (_, i) => decision.settle(20 * (i + 1), { partial: true }));
  // Closing waits for the report that has yet to be sent.
  await limiter.close();
  expect(amend).toHaveBeenCalledTimes(2);
  expect((await Promise.all(reports)).at(-1)).toEqual({ exceeded: true });
});

test('after a receipt the decision settles nothing, but still frees its slot and obeys "count"', async () => {
  const rules = [
    TPM,
    { ...RPM, count: 'failed' },
    { name: 'jobs', algorithm: 'concurrency', limit: 1, window: '1m' },
  ];
  const { limiter } = timeline(memory, { rules });
  const decision = await limiter.consume('ann');
  expect(decision.receipt()).toBe(decision.receipt());
  await Promise.all([decision.settle(5), decision.refund()]);
  expect(await used(limiter)).toEqual([1000, 1, 1]);
  await Promise.all([decision.release(), respond(decision, 202)]);
  expect(await used(limiter)).toEqual([1000, 0, 0]);
});

test('a worker needs none of the rules, and a refused request has nothing to settle', async () => {
  const { limiterFor } = freshStore(memory);
  const [api, worker] = [limiterFor({ rules: [RPM, TPM] }), limiterFor({ ...RPM, name: 'other' })];
  await worker.settle((await api.consume('ann')).receipt(), { tpm: 10_000 });
  await worker.settle((await api.consume('ann')).receipt(), 500);
  expect(await used(api)).toEqual([1, 10_000]);
});

test('a receipt is not exceeded by a shadow rule, or by one that its total does not reach', async () => {
  const { limiterFor } = freshStore(memory);
  const api = limiterFor({ rules: [RPM, { ...TPM, mode: 'shadow' }] });
  const worker = limiterFor({ ...RPM, name: 'other' });
  const receipt = (await api.consume('ann')).receipt();
  await (await api.consume('ann')).settle({ rpm: 100 });
  expect(await worker.settle(receipt, 20_000)).toEqual({ exceeded: false });
});

test("a receipt takes a route's rule by the name that the route gave it", async () => {
  const app = Fastify();
  await app.register(rateLimit, RPM);
  app.get('/job', { config: { rateLimit: TPM } }, async ({ rateLimit }) => rateLimit!.receipt());
  await app.rateLimiter.settle((await app.inject('/job')).body, { tpm: 77 });
  expect(await used(app.rateLimiter as never, '127.0.0.1')).toEqual([0, 77]);
  await app.close();
});

test('a receipt holds no header, and no attribute outside its keys', async () => {
  const { limiter } = timeline(memory, { ...TPM, key: 'header:x-api-key' });
  const decision = await limiter.consume({
    headers: { 'x-api-key': 'sk-secret' },
    attrs: { token: 'secret' },
  });
  const body = Buffer.from(decision.receipt().split('.')[1], 'base64url').toString();
  expect(body).toContain(decision.results[0].key);
  expect(body).not.toContain('secret');
});

test('a receipt that is changed anywhere, or is none, is refused', async () => {
  const { limiter } = timeline(memory, TPM);
  const receipt = (await limiter.consume('ann')).receipt();
  const changed = [...receipt].map(
    (each, i) => receipt.slice(0, i) + (each === 'A' ? 'B' : 'A') + receipt.slice(i + 1),
  );
  const signed = (text: string) =>
    `${text}.${createHash('sha256').update(text).digest('base64url').slice(0, 22)}`;
  for (const text of [...changed, receipt.slice(0, -1), '', 'x'.repeat(1e6), signed('rl1.e30')])
    await expect(limiter.settle(text, 0)).rejects.toMatchObject(invalid(/is damaged/));
  await expect(limiter.settle({} as string, 0)).rejects.toMatchObject(invalid(/must be the text/));
  await expect(limiter.settle(signed('rl2.e30'), 0)).rejects.toMatchObject(invalid(/format 2.*Upgrade/));
  expect(await used(limiter)).toEqual([1000]);
});

test('a receipt of format 1 is settled', async () => {
  const { limiter, clock } = timeline(memory, {
    rules: [RPM, { ...TPM, algorithm: 'calendar-window', window: 'month', notifyAt: 0.1 }],
  });
  const fired = jest.fn();
  limiter.on('threshold', fired);
  await limiter.consume('änn', { estimate: true });
  clock.nowMs += MINUTE - 1;
  await limiter.settle(
    'rl1.eyJpZCI6IlNRaVJGT1lObC1VWUZoU2MiLCJleHBpcmVzQXQiOjE3MzgxOTUyMDAwMDAsInRha2VzTnVtYmVyIjp0cnVlLCJsaW5lcyI6W3sicnVsZSI6InJwbSIsImFsZ29yaXRobSI6InNsaWRpbmctd2luZG93Iiwia2V5Ijoiw6RubiIsInF1b3RhIjpbNjAsNjAsNjAwMDBdLCJ1bml0cyI6WzEsMSwxLDBdLCJjaGFyZ2VkQXQiOjE3MzgxMDg4MDAwMDB9LHsicnVsZSI6InRwbSIsImFsZ29yaXRobSI6ImNhbGVuZGFyLXdpbmRvdyIsImtleSI6IsOkbm4iLCJxdW90YSI6WzEwMDAwLDEwMDAwLDI1OTIwMDAwMDBdLCJ1bml0cyI6WzEwMDAsMTAwMCwxMDAwLDBdLCJjaGFyZ2VkQXQiOjE3MzgxMDg4MDAwMDAsInJlc2VydmVkQXQiOjE3MzgxMDg4MDAwMDAsImNhbGVuZGFyIjp7InBlcmlvZCI6Im1vbnRoIiwidGltZVpvbmUiOiJVVEMiLCJhc3N1bWVkIjpmYWxzZX0sInRha2VzQ29zdCI6dHJ1ZX1dfQ.Bb8fphTZZF4QpoMlluCJVG',
    1200,
  );
  expect(await used(limiter, 'änn')).toEqual([1, 1200]);
  expect(fired.mock.calls).toMatchObject([[{ used: 1200 }]]);
});

test('bad input names its cause and changes nothing', async () => {
  const { limiter } = timeline(memory, { rules: [RPM, TPM] });
  const [decision, receipt] = [await limiter.consume('ann'), (await limiter.consume('ann')).receipt()];
  for (const settle of [(total) => decision.settle(total), (total) => limiter.settle(receipt, total)]) {
    for (const total of [1.5, -1, NaN, undefined, { tpm: -1 }, { rpm: 0, tpm: 0.5 }, Promise.resolve(1)])
      await expect(settle(total)).rejects.toMatchObject(invalid(/^A cost must/));
    await expect(settle({ rpm: 0, tmp: 1 })).rejects.toMatchObject({ code: 'UNKNOWN_RULE' });
  }
  await expect(decision.settle(1, { partal: true } as never)).rejects.toMatchObject(invalid(/\{ partial \}/));
  await expect(decision.settle(1, { partial: 1 } as never)).rejects.toMatchObject(invalid(/true or false/));
  await expect(limiter.consume('ann', { estimate: 5 } as never)).rejects.toMatchObject(
    invalid(/true or false/),
  );
  expect(() => decision.receipt({ ttl: '8d' })).toThrow(/at most 7 days/);
  expect(await used(limiter)).toEqual([2, 2000]);
  await Promise.all([decision.settle(1), limiter.settle(receipt, 2)]);
  expect(await used(limiter)).toEqual([2, 3]);
});
