import { Cluster, Redis } from 'ioredis';
import { createLimiter, type Decision, type Limiter, type Rule } from 'rate-limiter-kit';
import { redisStore } from 'rate-limiter-kit/redis';
import { createClient, createCluster } from 'redis';
import * as scripts from '../../packages/redis/src/scripts';
import { command, RedisCluster } from '../../scripts/redis-cluster';
import { RedisServer } from '../../scripts/redis-server';
import { allowOutage } from '../support/outages';
import { recentBlocks } from '../support/recent-blocks';
import type { OpenClient } from './client-kinds';
import { CLIENT_ACL, CLUSTER_ACL, LIMITER_ACL } from './clients-page';

const host = '127.0.0.1';
const LOGIN = { username: 'limiter', password: 'PASSWORD' };
const COMMANDS = LIMITER_ACL.filter((rule) => rule.startsWith('+')).map((rule) => rule.slice(1));

interface Case {
  rule: Partial<Rule>;
  cost?: number;
  /** Slots that are taken before the steps begin. */
  holders?: number;
}

const CASES: Record<string, Case> = {
  ...Object.fromEntries(
    (
      [
        'sliding-window',
        'sliding-log',
        'sliding-counter',
        'fixed-window',
        'token-bucket',
        'leaky-bucket',
        'concurrency',
      ] as const
    ).map((algorithm) => [algorithm, { rule: { algorithm } }]),
  ),
  'calendar-window': { rule: { algorithm: 'calendar-window', window: 'day' } },
  soft: { rule: { limit: 2, soft: { limit: 2, window: '1m' } } },
  shadow: { rule: { mode: 'shadow' } },
  blockFor: { rule: { limit: 2, blockFor: '1h' } },
  'count with blockFor': { rule: { limit: 2, count: 'failed', blockFor: '1h' } },
  lockout: { rule: { limit: 2, count: 'failed', lockout: ['1m', '1h'] } },
  notifyAt: { rule: { algorithm: 'fixed-window', notifyAt: [0.5, 1] } },
  'a long log': { rule: { algorithm: 'sliding-log', limit: 800 }, cost: 200 },
  'many holders': { rule: { algorithm: 'concurrency', limit: 132 }, holders: 128 },
};

/** Between them, these use every command. */
const FEW_CASES = ['sliding-window', 'lockout', 'a long log', 'many holders'];

/** Makes a call on one limiter. `earlier` is that limiter's answer to the first call of the step. */
type Call = (limiter: Limiter, cost: number, earlier: Decision) => Promise<unknown>;
const consume: Call = (limiter, cost) => limiter.consume('ann', { cost });
const peek: Call = (limiter, cost) => limiter.peek('ann', { cost });
const blocked: Call = (limiter) => limiter.blocked();

/** A number moves the clock on by that many milliseconds. */
const STEPS: (Call | number)[][] = [
  [consume],
  [consume],
  [10_000, consume, 1000, consume, (_, __, earlier) => earlier.refund()],
  [consume, (_, __, earlier) => earlier.release()],
  [10_000, consume, (_, cost, earlier) => earlier.settle(2 * cost)],
  [consume],
  [consume],
  [peek],
  [blocked],
  [45_000, peek],
  [consume],
  [peek],
  [(limiter) => limiter.block('ann', '1h')],
  [peek],
  [blocked],
  [(limiter) => limiter.reset('ann')],
  [blocked],
  [consume],
  [(limiter) => limiter.resetAll()],
  [peek],
];

let server: RedisServer;
let cluster: RedisCluster;
let admin: Redis;
let nowMs: number;
let made = 0;
const closers: (() => unknown)[] = [];

beforeAll(async () => {
  [server, cluster] = await Promise.all([RedisServer.start(), RedisCluster.start()]);
  admin = new Redis(server.port, host);
});
afterEach(async () => {
  for (const close of closers.splice(0)) await close();
});
afterAll(() => {
  admin.disconnect();
  return Promise.all([server.stop(), cluster.stop()]);
});

async function createUser(servers: RedisServer[], ...more: string[]) {
  for (const each of servers) {
    await command(each, 'ACL', 'SETUSER', 'limiter', ...LIMITER_ACL, ...CLIENT_ACL, ...more);
    await command(each, 'SCRIPT', 'FLUSH');
  }
}

/**
 * Runs every step through `client`, and repeats each call that reported no failure as the administrator, under
 * another prefix. The two answers must be the same. Returns the messages of the failures.
 */
async function failuresThrough(
  client: OpenClient['client'],
  owner = client,
  cases = Object.keys(CASES),
): Promise<string[]> {
  const failures: string[] = [];
  for (const name of cases) {
    const { rule, cost = 1, holders = 0 } = CASES[name];
    nowMs = Date.UTC(2030, 0, 1);
    const prefixes = [`rl:${made++}:`, `rl:${made++}:`];
    const limitersOn = (...clients: OpenClient['client'][]) =>
      clients.map((each, i) =>
        createLimiter({
          rules: [{ name: 'api', limit: 4, window: '1m', ...rule } as Rule],
          store: redisStore({ client: each, prefix: prefixes[i], clock: () => nowMs }),
          storeTimeout: '20s',
          // Where a command is missing, each close() would first try to write back what the fallback counted.
          ...(owner !== client && { onStoreError: 'fallback' }),
        }),
      );
    for (const limiter of limitersOn(owner, admin)) {
      await Promise.all(Array.from({ length: holders }, () => limiter.consume('ann')));
      await limiter.close();
    }
    for (const [step, calls] of STEPS.entries()) {
      // New limiters have no open breaker and no remembered refusal, so every step reaches Redis.
      const [limited, reference] = limitersOn(client, admin);
      const before = failures.length;
      limited.on('storeError', ({ message }) => failures.push(message));
      for (const limiter of [limited, reference]) limiter.on('threshold', () => undefined);
      limited.on('warning', () => undefined);
      let earlier: Decision[] = [];
      for (const call of calls) {
        if (typeof call === 'number') {
          nowMs += call;
          continue;
        }
        const answer = await call(limited, cost, earlier[0]).catch(({ message }) => failures.push(message));
        if (failures.length > before) break;
        const right = await call(reference, cost, earlier[1]);
        expect(`${name}, step ${step}: ${JSON.stringify(answer)}`).toBe(
          `${name}, step ${step}: ${JSON.stringify(right)}`,
        );
        if (call === consume && earlier.length === 0) earlier = [answer, right] as Decision[];
      }
      await Promise.all([limited.close(), reference.close()]);
    }
  }
  return failures;
}

function ioredis<Client extends Redis | Cluster>(client: Client) {
  closers.push(() => client.quit());
  return client;
}

async function nodeRedis<Client extends { connect(): Promise<unknown>; close(): unknown }>(client: Client) {
  await client.connect();
  closers.push(() => client.close());
  return client;
}

test('the ACL lists the commands that the scripts send, and no others', () => {
  const source = Object.values(scripts)
    .map((script) => script.source)
    .join('\n');
  const sent = [...source.matchAll(/(?:call|write)\('([A-Z]+)'/g)].map(([, name]) => name.toLowerCase());
  // INFO is only for a warning, and is listed with the clients' commands.
  expect(new Set([...COMMANDS, 'info'])).toEqual(new Set(['eval', 'evalsha', ...sent]));
});

test.each([
  ['ioredis', () => ioredis(new Redis(server.port, host, LOGIN)), undefined],
  ['node-redis', () => nodeRedis(createClient({ socket: { host, port: server.port }, ...LOGIN })), FEW_CASES],
])('everything works under the ACL through %s', async (_, open, cases) => {
  await createUser([server]);
  const client = await open();
  expect(await failuresThrough(client, client, cases)).toEqual([]);
});

test.each([
  ['ioredis', (port: number) => ioredis(new Cluster([{ host, port }], { redisOptions: LOGIN }))],
  [
    'node-redis',
    (port: number) => nodeRedis(createCluster({ rootNodes: [{ socket: { host, port } }], defaults: LOGIN })),
  ],
])('everything works under the ACL on a Cluster through %s', async (_, open) => {
  await createUser(cluster.servers, ...CLUSTER_ACL);
  const client = await open(cluster.servers[0].port);
  expect(await failuresThrough(client, client, FEW_CASES)).toEqual([]);
});

test('overrides and the index of blocks work under the ACL', async () => {
  await createUser([server]);
  const store = redisStore({ client: ioredis(new Redis(server.port, host, LOGIN)), prefix: `rl:${made++}:` });
  const limiter = createLimiter({
    name: 'api',
    limit: 4,
    window: '1m',
    store,
    storeTimeout: '20s',
    overrides: true,
  });
  await limiter.override({ rule: 'api', subject: 'ann', limit: 9 });
  expect(await limiter.removeOverride({ rule: 'api', subject: 'ann' })).toBe(true);
  await limiter.block('ann', '1h');
  expect(await recentBlocks(limiter)).toEqual(['ann']);
  await limiter.close();
});

test.each(COMMANDS)('without %s, each answer is right or a failure that names the command', async (name) => {
  allowOutage();
  await createUser([server], `-${name}`);
  const failures = await failuresThrough(ioredis(new Redis(server.port, host, LOGIN)), admin, FEW_CASES);
  expect(failures).not.toEqual([]);
  expect(failures.filter((message) => !RegExp(`\\b${name}\\b`, 'i').test(message))).toEqual([]);
});

test("without pexpire, a 'reconcile' rule warns that its replies stay", async () => {
  await createUser([server], '-pexpire');
  const store = redisStore({ client: ioredis(new Redis(server.port, host, LOGIN)), prefix: `rl:${made++}:` });
  const limiter = createLimiter({
    limit: 4,
    window: '1m',
    store,
    storeTimeout: '20s',
    onStoreError: 'reconcile',
  });
  closers.push(() => limiter.close());
  const warned = new Promise((resolve) => limiter.on('warning', resolve));
  await limiter.consume('ann');
  expect(await warned).toEqual({ code: 'CLEANUP_FAILED', message: expect.stringContaining('+pexpire') });
});
