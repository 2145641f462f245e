// What the scripts do inside Redis, as MONITOR shows it.
import { Redis } from 'ioredis';
import { redisStore } from 'rate-limiter-kit/redis';
import { ALGORITHM_NAMES } from '../../packages/core/src/algorithms/algorithm';
import { closeLimiters, openLimiter, START_MS } from '../../packages/core/test/limiters';
import { RedisServer } from '../../scripts/redis-server';
import { until } from '../support/until';

let server: RedisServer;
let client: Redis;
let nowMs: number;

beforeAll(async () => {
  server = await RedisServer.start();
  client = new Redis(server.port, '127.0.0.1', { keyPrefix: 'app:' });
});
beforeEach(async () => {
  nowMs = START_MS;
  await client.flushall();
});
afterEach(closeLimiters);
afterAll(async () => {
  client.disconnect();
  await server.stop();
});

const limiterWith = (rule: object) =>
  openLimiter({ ...rule, storeTimeout: '20s', store: redisStore({ client, clock: () => nowMs }) });
const times = <T>(count: number, call: () => Promise<T>) => Promise.all(Array.from({ length: count }, call));

async function commandsDuring(work: () => Promise<unknown>) {
  const monitor = await client.monitor();
  const seen: { inScript: boolean; name: string; args: string[] }[] = [];
  monitor.on('monitor', (_time, [name, ...args], source) =>
    seen.push({ inScript: source === 'lua', name: name.toUpperCase(), args }),
  );
  await work();
  await client.echo('end');
  await until(() => seen.some(({ name }) => name === 'ECHO'));
  monitor.disconnect();
  return seen.filter(({ args }) => !args.some((arg) => arg.includes('{%definitions}')));
}

test.each(ALGORITHM_NAMES)('every key that a script touches under %s is declared', async (algorithm) => {
  const counted = !['leaky-bucket', 'concurrency'].includes(algorithm);
  const base = { algorithm, limit: 300, window: algorithm === 'calendar-window' ? 'day' : '1d' };
  const policies = { blockFor: '1h', ...(counted && { soft: { limit: 5, window: '1h' }, count: 'failed' }) };
  const limiters = [limiterWith({ ...base, name: 'plain' }), limiterWith({ ...base, ...policies })];
  const commands = await commandsDuring(async () => {
    for (const limiter of limiters) {
      const decisions = await times(310, () => (nowMs++, limiter.consume('a')));
      await Promise.all(decisions.slice(2, 302).map((decision) => (nowMs++, decision.settle(2))));
      for (const decision of [decisions[0]!, decisions[303]!]) await decision.refund();
      await limiter.peek('a');
      await limiter.block('a', '1h');
      await limiter.blocked();
      await limiter.reset('a');
    }
  });

  let declared: string[] = [];
  const touched = new Set<string>();
  const undeclared = new Set<string>();
  for (const { inScript, name, args } of commands) {
    if (name.startsWith('EVAL')) declared = args.slice(2, 2 + Number(args[1]));
    if (!inScript || name === 'SCAN') continue;
    for (const key of args.filter((arg) => arg.startsWith('app:'))) {
      touched.add(key);
      if (!declared.includes(key)) undeclared.add(`${name} ${key}`);
    }
  }
  expect([...undeclared]).toEqual([]);
  expect(touched).toContain(`app:rl:v1:{a}:${algorithm}:plain:block`);
  // The index of blocks expires by itself.
  expect((await client.keys('*')).filter((key) => !/:call:|\{%blocks\}/.test(key))).toEqual([]);
});

test('under several rules, a long record is written whole only once in a slice', async () => {
  const limiter = limiterWith({ rules: ['a', 'b'].map((name) => ({ name, limit: 100, window: '1h' })) });
  const writesAfter = async (advanceMs: number) => {
    nowMs += advanceMs;
    const commands = await commandsDuring(() => limiter.consume('ann'));
    return commands.filter(({ args }) => args[0]?.endsWith(':sliding-window:a')).map(({ name }) => name);
  };
  nowMs -= nowMs % 60_000;
  for (let i = 0; i < 20; i++) {
    nowMs += 60_000;
    await limiter.consume('ann');
  }

  expect(await writesAfter(59_999)).toEqual(['SETRANGE']);
  expect(await client.pttl('rl:v1:{ann}:sliding-window:a')).toBeGreaterThan(3_600_000 + 59_999);
  expect(await writesAfter(1)).toEqual(['SET']);
  expect(await limiter.peek('ann')).toMatchObject({ remaining: 77, resetAfterMs: 3_600_000 });
});

/** How many members the script's ZRANGE calls return, found by running the reads again. */
async function membersRead(work: () => Promise<unknown>) {
  const reads = (await commandsDuring(work)).filter(({ inScript, name }) => inScript && name === 'ZRANGE');
  const replies = reads.map(({ args: [key, ...rest] }) => client.call('ZRANGE', key!.slice(4), ...rest));
  return ((await Promise.all(replies)) as unknown[][]).flat().length;
}

test.each([
  ['nearly all', 1, 19_999],
  ['half', 3, 10_000],
])('a log of 20,000 hits, %s expired, each of cost %d, is read in small part', async (_, cost, expired) => {
  const limit = 20_000 * cost;
  const limiter = limiterWith({ algorithm: 'sliding-log', limit, window: '1m' });
  await times(20_000, () => (nowMs++, limiter.consume('a', { cost })));
  nowMs = START_MS + 60_000 + expired;

  const read = await membersRead(async () => {
    expect(await limiter.consume('a', { cost: limit - (expired < 19_999 ? cost : 0) })).toMatchObject({
      allowed: false,
      remaining: expired * cost,
      retryAfterMs: Math.max(1, 19_999 - expired),
    });
  });
  expect(read).toBeLessThan(2000);
  await limiter.consume('a');
  expect(await client.zcard('rl:v1:{a}:sliding-log:default:log')).toBe(20_000 - 256);
});

test('a record with thousands of holders stays small, and its set expires', async () => {
  const limiter = limiterWith({ algorithm: 'concurrency', limit: 10_000, window: '1m' });
  await times(5000, () => limiter.consume('a'));
  expect(await membersRead(async () => (await limiter.consume('a')).release())).toBeLessThan(20);
  expect(await client.strlen('rl:v1:{a}:concurrency:default')).toBe(41 + 24);
  expect(await client.pttl('rl:v1:{a}:concurrency:default:holders')).toBeGreaterThan(60_000);
});

test.each([
  ['evicted', (key: string) => client.del(key)],
  ['overwritten', (key: string) => client.set(key, 'garbage')],
])('a set of holders that is %s starts again from zero', async (_, damage) => {
  const limiter = limiterWith({ algorithm: 'concurrency', limit: 200, window: '1m' });
  await times(200, () => limiter.consume('a'));
  await damage('rl:v1:{a}:concurrency:default:holders');
  const decisions = await times(201, () => limiter.consume('a'));
  expect(decisions.map(({ allowed }) => allowed).indexOf(false)).toBe(200);
});
