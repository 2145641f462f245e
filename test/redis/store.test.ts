import { Redis } from 'ioredis';
import { createLimiter, type Limiter } from 'rate-limiter-kit';
import { redisStore } from 'rate-limiter-kit/redis';
import { ALGORITHM_NAMES } from '../../packages/core/src/algorithms/algorithm';
import type { RemoteStore } from '../../packages/store/src/remote/store';
import { RedisServer } from '../../scripts/redis-server';

let server: RedisServer;
let admin: Redis;
const cleanUps: (() => unknown)[] = [];

beforeAll(async () => {
  server = await RedisServer.start();
  admin = new Redis(server.port, '127.0.0.1');
});
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0)) await cleanUp();
  await admin.flushall();
});
afterAll(async () => {
  admin.disconnect();
  await server.stop();
});

/** As in a process of its own, warmed up so that the script is loaded and the server's clock known. */
async function limiterWith(options: object, storeOptions = {}) {
  const client = new Redis(server.port, '127.0.0.1');
  const store = redisStore({ client, ...storeOptions });
  const limiter = createLimiter({ storeTimeout: '10s', store, ...options } as never) as Limiter;
  cleanUps.push(() => limiter.close().then(() => client.disconnect()));
  await limiter.peek('warm-up');
  return limiter;
}

async function commandsDuring(work: () => Promise<unknown>) {
  await admin.config('RESETSTAT');
  await work();
  const counts = [...(await admin.info('commandstats')).matchAll(/cmdstat_(\w+):calls=(\d+)/g)];
  return Object.fromEntries(counts.map(([, name, calls]) => [name, Number(calls)]));
}

const times = <T>(count: number, call: (index: number) => Promise<T>) =>
  Promise.all(Array.from({ length: count }, (_, index) => call(index)));
const hourly = { limit: 1, window: '1h' };

describe('keys', () => {
  test('carry the format, the client, the algorithm and the rule', async () => {
    await (await limiterWith({ name: 'a:b', ...hourly }, { prefix: 'app:' })).consume('203.0.113.7');
    expect((await admin.keys('*')).filter((key) => !key.includes(':call:'))).toEqual([
      'app:v1:{203.0.113.7}:sliding-window:a%3Ab',
    ]);
  });

  test.each(ALGORITHM_NAMES)('all expire under %s', async (algorithm) => {
    let nowMs = Date.UTC(2030, 0, 1);
    const counted = !['leaky-bucket', 'concurrency'].includes(algorithm);
    const rule = {
      algorithm,
      limit: 3,
      window: algorithm === 'calendar-window' ? 'day' : '1d',
      blockFor: '1h',
    };
    const limiter = await limiterWith(
      { ...rule, ...(counted && { soft: hourly, count: 'failed' }) },
      { clock: () => nowMs },
    );
    for (let i = 0; i < 6; i++, nowMs += 5) await (await limiter.consume('client')).settle(1);

    const keys = await admin.keys('*');
    expect(keys).toContain(`rl:v1:{client}:${algorithm}:default:block`);
    for (const key of keys) expect([key, await admin.pttl(key)]).not.toEqual([key, -1]);
    await limiter.reset('client');
    const left = (await admin.keys('*')).filter((key) => !key.includes(':call:'));
    expect(left).toEqual(['rl:v1:{%blocks}:index']);
    expect(await admin.pttl(left[0]!)).toBeGreaterThan(0);
  });

  // A later charge in the same slice leaves the key's expiry alone, whichever part of the script set it.
  test.each([
    ['a plain charge', (limiter) => limiter.consume('client')],
    ['a settlement', async (limiter) => (await limiter.consume('client')).settle(2)],
  ])('outlive their last charge by a window, after %s', async (_, first) => {
    const limiter = await limiterWith({ limit: 10, window: '1h' });
    await first(limiter);
    await limiter.consume('client');

    const leftMs = await admin.pttl('rl:v1:{client}:sliding-window:default');
    expect(leftMs).toBeGreaterThan(3_600_000);
    expect(leftMs).toBeLessThanOrEqual(3_660_000);
  });

  test('of any text keep clients apart, and come back from blocked() as they were', async () => {
    const clients = [
      '}x',
      '{}',
      '',
      '%',
      '%7D',
      '}',
      'a}:sliding-window:default',
      '用户',
      '🙂',
      '\ud83d',
      '%uD83D',
      '*',
      'x'.repeat(10_000),
      `${'x'.repeat(9999)}y`,
    ];
    const limiter = await limiterWith({ ...hourly, blockFor: '1h' }, { prefix: '[a]*:' });
    expect(
      (await times(clients.length, (i) => limiter.consume(clients[i]!))).map(({ allowed }) => allowed),
    ).not.toContain(false);
    const refusals = await times(clients.length, (i) => limiter.consume(clients[i]!));
    expect(refusals.map(({ allowed }) => allowed)).not.toContain(true);
    expect((await limiter.blocked()).map(({ key }) => key).sort()).toEqual(
      refusals.map(({ results }) => results[0]!.key).sort(),
    );
  });

  test('hold no header value', async () => {
    await (
      await limiterWith({ ...hourly, key: 'header:x-api-key' })
    ).consume({ headers: { 'x-api-key': 'sesame' } });
    expect((await admin.keys('*')).join()).toMatch(/^(?!.*sesame).*~h:/);
  });
});

describe('a changed rule', () => {
  test('applies its limit to the stored count', async () => {
    await (await limiterWith({ limit: 5, window: '1h' })).consume('client', { cost: 4 });
    expect(await (await limiterWith({ limit: 4, window: '1h' })).consume('client')).toMatchObject({
      allowed: false,
    });
    expect(await (await limiterWith({ limit: 9, window: '1h' })).consume('client')).toMatchObject({
      remaining: 4,
    });
  });

  test('starts afresh under another algorithm', async () => {
    for (const algorithm of ALGORITHM_NAMES) {
      const limiter = await limiterWith({
        algorithm,
        limit: 1,
        window: algorithm === 'calendar-window' ? 'day' : '1d',
      });
      expect(await limiter.consume('client')).toMatchObject({ allowed: true, degraded: false });
    }
  });
});

describe('batches', () => {
  test('the calls of one turn are one script call, which reads and writes a key once', async () => {
    const limiter = await limiterWith({ limit: 30, window: '1h' });
    let allowed: boolean[] = [];
    const commands = await commandsDuring(async () => {
      allowed = (await times(50, () => limiter.consume('client'))).map((decision) => decision.allowed);
    });
    expect(allowed).toEqual([...Array(30).fill(true), ...Array(20).fill(false)]);
    // The SET is the batch's own record.
    expect(commands).toMatchObject({ evalsha: 1, mget: 1, set: 1, psetex: 1 });
  });

  test('are capped', async () => {
    const limiter = await limiterWith(hourly);
    const { evalsha } = await commandsDuring(() => times(10_000, (i) => limiter.consume(`client${i}`)));
    expect(evalsha).toBeGreaterThanOrEqual(10_000 / 128);
    expect(evalsha).toBeLessThanOrEqual(10_000 / 32);
  });

  test('hold a request with a thousand rules whole', async () => {
    const rules = Array.from({ length: 1000 }, (_, i) => ({ name: `r${i}`, limit: 1000 - i, window: '1h' }));
    const limiter = await limiterWith({ rules });
    await limiter.consume('client');
    const refusal = await limiter.consume('client');
    expect(refusal).toMatchObject({ allowed: false, rule: 'r999' });
    expect(refusal.results[0]).toMatchObject({ remaining: 999 });
  });

  test('a peek writes nothing', async () => {
    const limiter = await limiterWith({ ...hourly, algorithm: 'sliding-log' });
    await limiter.peek('client');
    expect(await admin.keys('*')).toEqual([expect.stringContaining('{%shards}')]);
  });
});

describe('a refused client', () => {
  async function refused(options = {}) {
    const limiter = await limiterWith({ limit: 3, window: '1h', ...options });
    const charge = await limiter.consume('client', { cost: 2 });
    expect(await limiter.consume('client', { cost: 2 })).toMatchObject({ allowed: false });
    return { limiter, charge };
  }

  test('is refused locally', async () => {
    const { limiter } = await refused();
    const { evalsha = 0 } = await commandsDuring(async () => {
      for (let i = 0; i < 1000; i++)
        expect((await limiter.consume('client', { cost: 2 })).allowed).toBe(false);
    });
    expect(evalsha).toBeLessThanOrEqual(10);
  });

  test.each([
    ['a lower cost', async () => 1],
    ['a higher limit', async ({ limiter }) => (limiter.update([{ limit: 4, window: '1h' }]), 2)],
    ['a reset here', ({ limiter }) => limiter.reset('client').then(() => 2)],
    ['a refund here', ({ charge }) => charge.refund().then(() => 2)],
  ])('is admitted at once after %s', async (_what, change) => {
    const state = await refused();
    expect(await state.limiter.consume('client', { cost: await change(state) })).toMatchObject({
      allowed: true,
    });
  });

  test('is admitted within a second of a reset made elsewhere', async () => {
    const { limiter } = await refused();
    await (await limiterWith({ limit: 3, window: '1h' })).reset('client');
    const resetAtMs = performance.now();
    for (
      let askedAtMs = resetAtMs;
      !(await limiter.consume('client', { cost: 2 })).allowed;
      askedAtMs = performance.now()
    ) {
      expect(askedAtMs - resetAtMs).toBeLessThan(1000);
    }
  });

  test('is admitted when its wait is over, on the real clock', async () => {
    const limiter = await limiterWith({ limit: 1, window: 80 });
    let decision = await limiter.consume('client');
    while (decision.allowed) decision = await limiter.consume('client');
    const dueAtMs = performance.now() + decision.retryAfterMs;
    while (performance.now() < dueAtMs);
    expect(await limiter.consume('client')).toMatchObject({ allowed: true });
  });
});

describe('start-up', () => {
  test('two stores on one client and prefix cannot hold the same rule name', async () => {
    const open = (prefix: string) =>
      createLimiter({ ...hourly, store: redisStore({ client: admin, prefix }) });
    const first = open('a:');
    expect(() => open('a:')).toThrow(expect.objectContaining({ code: 'DUPLICATE_RULE' }));
    await open('b:').close();
    await first.close();
    await open('a:').close();
    expect(await admin.ping()).toBe('PONG');
  });

  test.each([
    [{ client: 'redis://localhost' }, 'client'],
    [{ prefix: '{}' }, 'prefix'],
    [{ keyPrefix: 'a' }, 'keyPrefix'],
  ])('%j throws', (options, option) => {
    expect(() => redisStore({ client: admin, ...options } as never)).toThrow(
      expect.objectContaining({ option }),
    );
  });

  test('consumeSync says that it needs the memory store', async () => {
    const limiter = await limiterWith(hourly);
    expect(() => limiter.consumeSync('client')).toThrow(expect.objectContaining({ code: 'NOT_SYNCHRONOUS' }));
  });
});

describe('rules whose keys are in different hash slots', () => {
  test.each(['sliding-window', 'leaky-bucket'])('charge all or none, with a %s rule', async (algorithm) => {
    const rules = [
      { name: 'each', algorithm, limit: 1, window: '1h', ...(algorithm === 'leaky-bucket' && { queue: 0 }) },
      { name: 'all', limit: 2, window: '1h', key: 'global' },
    ];
    const limiter = await limiterWith({ rules }, { sharded: true });
    const allowed = [];
    for (const key of ['ann', 'ann', 'bob', 'cy']) allowed.push((await limiter.consume(key)).allowed);
    expect(allowed).toEqual([true, false, true, false]);
    expect(await limiter.usage('cy')).toMatchObject([{ used: 0 }, { used: 2 }]);
  });
});

test('the stored keys are listed with their rules, and without documents or kept replies', async () => {
  const store = redisStore({ client: admin });
  const limiter = createLimiter({ name: 'a:%3A{b}', ...hourly, store, overrides: true, storeTimeout: '10s' });
  await limiter.consume('{ann}:%25');
  await limiter.close();
  const found = [];
  for await (const page of (store as RemoteStore).storedKeys(10_000)) found.push(...page);
  expect(found).toEqual([{ rule: 'a:%3A{b}', algorithm: 'sliding-window', key: '{ann}:%25' }]);
});
