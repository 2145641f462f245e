// The Lua fixtures are the scripts that the releases of format 1 send. Never change them: during a deploy, processes
// of those releases share a Redis with new ones.
import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { Redis } from 'ioredis';
import type { Decision } from 'rate-limiter-kit';
import { redisStore } from 'rate-limiter-kit/redis';
import { ALGORITHM_NAMES } from '../../packages/core/src/algorithms/algorithm';
import { clockedLimiter, closeLimiters, openLimiter } from '../../packages/core/test/limiters';
import { BATCH_SCRIPT } from '../../packages/redis/src/scripts';
import { RedisServer } from '../../scripts/redis-server';
import { seed } from '../support/seed';
import firstScript from './fixtures/format-1-batch.lua';
import secondScript from './fixtures/format-1-second-batch.lua';

const RELEASES = [
  { release: 'first', script: firstScript, sha: '660d5c4e213302d78fb660267e307ae9f661765a' },
  { release: 'second', script: secondScript, sha: '853a3f7ba13c8f3119869341473cdb4b70504453' },
];

let server: RedisServer;
let current: Redis;
let released: Redis;
let made = 0;
let releasedCalls = 0;
let releasedSha: string;

beforeAll(async () => {
  server = await RedisServer.start();
  [current, released] = [new Redis(server.port, '127.0.0.1'), new Redis(server.port, '127.0.0.1')];
  const evalsha = released.evalsha.bind(released) as (...args) => Promise<unknown>;
  released.evalsha = ((sha, ...rest) => {
    if (sha !== BATCH_SCRIPT.sha) return evalsha(sha, ...rest);
    releasedCalls++;
    return evalsha(releasedSha, ...rest);
  }) as never;
});

beforeEach(() => void (releasedCalls = 0));
afterEach(closeLimiters);
afterAll(async () => {
  for (const client of [current, released]) client.disconnect();
  await server.stop();
});

/** A released process and a new one on one Redis, and a memory limiter that shows what one process alone would answer. */
function deploy(rule: object) {
  const { clock, limiter: alone } = clockedLimiter(rule);
  const prefix = `deploy${made++}:`;
  const [old, fresh] = [released, current].map((client) =>
    openLimiter({
      ...rule,
      storeTimeout: '10s',
      // A released process never reuses the key of a kept reply, and its script could not.
      ...(client === released && { onStoreError: 'fallback' }),
      store: redisStore({ client, prefix, clock: () => clock.nowMs }),
    }),
  );
  return { clock, alone, old: old!, fresh: fresh! };
}

const times = (count: number, call: () => Promise<Decision>) =>
  Promise.all(Array.from({ length: count }, call));
const admitted = (decisions: Decision[]) => decisions.filter(({ allowed }) => allowed).length;

describe.each(RELEASES)('with the $release release', ({ script, sha }) => {
  beforeAll(async () => void (releasedSha = (await released.script('LOAD', script)) as string));

  test('the fixture is the released script', () => {
    expect(createHash('sha1').update(script).digest('hex')).toBe(sha);
  });

  test.each(
    ALGORITHM_NAMES.flatMap((algorithm) => [false, true].map((policies) => ({ algorithm, policies }))),
  )(
    'both answer as one process would under $algorithm (with policies: $policies)',
    async ({ algorithm, policies }) => {
      const windowMs = algorithm === 'calendar-window' ? 86_400_000 : 6000;
      const queues = algorithm === 'leaky-bucket' || algorithm === 'concurrency';
      const rule = {
        algorithm,
        limit: 12,
        window: algorithm === 'calendar-window' ? 'day' : windowMs,
        ...(policies && { blockFor: 700, ...(!queues && { soft: { limit: 3, window: windowMs } }) }),
      };
      const step = fc.record({
        advanceMs: fc.noBias(fc.integer({ min: 1, max: windowMs / 8 })),
        onOld: fc.boolean(),
        cost: fc.integer({ min: 1, max: 4 }),
        then: fc.noBias(fc.constantFrom(...Array(20).fill('keep'), ...Array(5).fill('refund'), 'reset')),
      });
      for (const plan of fc.sample(fc.array(step, { minLength: 60, maxLength: 60 }), { seed, numRuns: 2 })) {
        const { clock, alone, old, fresh } = deploy(rule);
        for (const { advanceMs, onOld, cost, then } of plan) {
          clock.nowMs += advanceMs;
          const limiters = [onOld ? old : fresh, alone];
          const decisions = await Promise.all(limiters.map((limiter) => limiter.consume('a', { cost })));
          // The first release's script does not report `used`, and its own process does not ask for it.
          const [got, right] = decisions.map((decision) =>
            JSON.stringify(decision, (name, value) => (onOld && name === 'used' ? undefined : value)),
          );
          expect(JSON.parse(got)).toEqual(JSON.parse(right));
          if (then === 'refund') await Promise.all(decisions.map((decision) => decision.refund()));
          if (then === 'reset') await Promise.all(limiters.map((limiter) => limiter.reset('a')));
        }
      }
      expect(releasedCalls).toBeGreaterThan(30);
    },
  );

  test('100 holders are shared, and each process frees its own', async () => {
    const { old, fresh } = deploy({ algorithm: 'concurrency', limit: 100, window: '1m' });
    const holders = [
      ...(await times(60, () => old.consume('a'))),
      ...(await times(60, () => fresh.consume('a'))),
    ];
    expect(admitted(holders)).toBe(100);
    expect((await old.consume('a')).allowed).toBe(false);
    await Promise.all(holders.map((holder) => holder.release()));
    expect(admitted(await times(120, () => old.consume('a')))).toBe(100);
  });

  test('a released process counts the holders that a new one keeps in a set', async () => {
    const { old, fresh } = deploy({ algorithm: 'concurrency', limit: 500, window: '1m' });
    const many = await times(450, () => fresh.consume('a'));
    const few = await times(60, () => old.consume('a'));
    expect([admitted(many), admitted(few)]).toEqual([450, 50]);
    await Promise.all(many.slice(0, 400).map((holder) => holder.release()));
    await Promise.all(few.map((holder) => holder.release()));
    for (const limiter of [old, fresh]) expect((await limiter.peek('a', { cost: 0 })).remaining).toBe(450);
  });

  test.each([1, 3])('a long log of hits that cost %d is shared, whoever wrote which part', async (cost) => {
    const { clock, alone, old, fresh } = deploy({ algorithm: 'sliding-log', limit: 1e6, window: 2500 });
    for (const writer of [old, fresh, old, fresh]) {
      await times(
        600,
        () => (clock.nowMs++, alone.consumeSync('a', { cost }), writer.consume('a', { cost })),
      );
    }
    for (let i = 0; i < 4; i++) {
      clock.nowMs += 555;
      for (const limiter of [old, fresh])
        for (const options of [{ cost: 1 }, { cost: 1e6 - 100 }])
          expect(await limiter.peek('a', options)).toEqual(await alone.peek('a', options));
    }
  });
});
