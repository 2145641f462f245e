// Each JSON fixture is what a release of format 1 left in Redis, in hexadecimal. Users' servers hold such keys
// while they upgrade, so never write it anew: if this test fails, the change needs a new format number.
// Each answer is worked out from the hits listed beside it, written as cost@seconds after START_MS.
import { once } from 'node:events';
import express from 'express';
import { Redis } from 'ioredis';
import { rateLimit } from 'rate-limiter-kit/express';
import { redisStore } from 'rate-limiter-kit/redis';
import request from 'supertest';
import { ALGORITHM_NAMES } from '../../packages/core/src/algorithms/algorithm';
import { closeLimiters, openLimiter } from '../../packages/core/test/limiters';
import { RedisServer } from '../../scripts/redis-server';
import { testNoticesAndLockouts } from '../support/notices-and-lockouts';
import { testStoredOverrides } from '../support/stored-overrides';
import overrides from './fixtures/format-1-overrides.json';
import noticesAndLockouts from './fixtures/format-1-notices-and-lockouts.json';
import fixture from './fixtures/format-1.json';

const START_MS = Date.UTC(2026, 0, 15, 12);

let server: RedisServer;
let client: Redis;
let seconds: number;

beforeAll(async () => {
  server = await RedisServer.start();
  client = new Redis(server.port, '127.0.0.1');
});

beforeEach(async () => {
  seconds = 30;
  await client.flushall();
  for (const [key, hex] of Object.entries(fixture.strings)) await client.set(key, Buffer.from(hex, 'hex'));
  for (const [key, members] of Object.entries(fixture.sortedSets))
    for (const [hex, score] of Object.entries(members))
      await client.zadd(key, score, Buffer.from(hex, 'hex'));
});

afterEach(closeLimiters);

afterAll(async () => {
  client.disconnect();
  await server.stop();
});

function open(options: object) {
  const store = redisStore({ client, clock: () => START_MS + seconds * 1000 });
  return openLimiter({
    limit: 10,
    window: '1m',
    ...options,
    store,
    storeTimeout: '10s',
    onStoreError: 'refuse',
  });
}

// At 30 s: what is left, when it is full again, and the wait for one unit more than is left.
// Then all that is left is taken, and `later` is what is left at 65 s.
const ALGORITHMS = [
  // 2@0, 3@10, 4@20
  { algorithm: 'sliding-window', own: {}, left: 1, resetMs: 50_000, waitMs: 30_000, later: 2 },
  { algorithm: 'sliding-log', own: {}, left: 1, resetMs: 50_000, waitMs: 30_000, later: 2 },
  // 6@-30, 2@10
  { algorithm: 'sliding-counter', own: {}, left: 5, resetMs: 90_000, waitMs: 10_000, later: 3 },
  // 3@5, 4@20
  { algorithm: 'fixed-window', own: {}, left: 3, resetMs: 35_000, waitMs: 35_000, later: 10 },
  // 15@0, 1@20, which leaves a fraction of a token
  { algorithm: 'token-bucket', own: { burst: 20 }, left: 9, resetMs: 66_000, waitMs: 6000, later: 5 },
  // 8@0, 1@20
  { algorithm: 'leaky-bucket', own: {}, left: 7, resetMs: 24_000, waitMs: 6000, later: 5 },
  // 7@0, eleven hours before midnight in Paris
  {
    algorithm: 'calendar-window',
    own: { window: 'day', timeZone: 'Europe/Paris' },
    left: 3,
    resetMs: 39_570_000,
    waitMs: 39_570_000,
    later: 0,
  },
  // 1@0, 1@20, never released
  { algorithm: 'concurrency', own: { limit: 3 }, left: 1, resetMs: 50_000, waitMs: 1000, later: 1 },
];

test('every algorithm is in the fixture', () => {
  expect(ALGORITHMS.map(({ algorithm }) => algorithm).sort()).toEqual([...ALGORITHM_NAMES].sort());
});

test.each(ALGORITHMS)('$algorithm goes on from its record', async (row) => {
  const { algorithm, own, left, resetMs, waitMs, later } = row;
  const limiter = open({ name: 'api', algorithm, ...own });
  const peek = (cost: number) => limiter.peek('alice', { cost });

  expect(await peek(0)).toMatchObject({ remaining: left, resetAfterMs: resetMs });
  expect(await peek(left + 1)).toMatchObject({ allowed: false, retryAfterMs: waitMs });
  expect(await limiter.consume('alice', { cost: left })).toMatchObject({ allowed: true, remaining: 0 });
  seconds = 65;
  expect(await peek(0)).toMatchObject({ remaining: later });
});

testNoticesAndLockouts(async (options, atSeconds) => {
  for (const [key, hex] of Object.entries(noticesAndLockouts.strings))
    await client.set(key, Buffer.from(hex, 'hex'));
  seconds = atSeconds;
  return open(options);
});

testStoredOverrides(async (options, atSeconds) => {
  await client.mset(overrides);
  seconds = atSeconds;
  return open(options);
});

test('an overdraft keeps what it has paid', async () => {
  // 5@0, then 1@5 and 3@25 on the overdraft
  const limiter = open({ name: 'soft', limit: 5, soft: { limit: 5, window: '2m' } });
  expect(await limiter.peek('alice', { cost: 2 })).toMatchObject({ allowed: false, retryAfterMs: 30_000 });
  expect(await limiter.consume('alice')).toMatchObject({ allowed: true, soft: true });
  expect(await limiter.consume('alice')).toMatchObject({ allowed: false });
});

test('a block holds and is listed, under an escaped key and rule name', async () => {
  // 1@0, and a refusal at 10
  const [rule, key] = ['ban:{x}%', 'a{b}%c:d'];
  const limiter = open({ name: rule, limit: 1, blockFor: '15m' });
  expect(await limiter.blocked()).toEqual([{ rule, key, retryAfterMs: 880_000 }]);
  seconds = 909;
  expect(await limiter.peek(key)).toMatchObject({ allowed: false, retryAfterMs: 1000 });
  seconds = 910;
  expect(await limiter.consume(key)).toMatchObject({ allowed: true });
});

test.each([
  [30, [401, 429]],
  [65, [401, 401, 429]],
])('confirmed failures count toward a block at %d s', async (atSeconds, statuses) => {
  // Failures at 0 and 10
  const rule = { name: 'login', algorithm: 'sliding-log', limit: 3, count: 'failed', blockFor: '15m' };
  const limiter = open({ ...rule, key: () => 'alice' });
  const app = express().use(rateLimit({ limiter }), (_req, res) => void res.sendStatus(401));
  const http = app.listen(0, '127.0.0.1');
  await once(http, 'listening');
  seconds = atSeconds;
  try {
    const responses = [];
    while (responses.length < statuses.length) responses.push(await request(http).get('/'));
    expect(responses.map(({ status }) => status)).toEqual(statuses);
    expect(responses.at(-1)!.headers['retry-after']).toBe('900');
  } finally {
    http.close();
  }
});

test.each([
  ['an IPv4 address', {}, { ip: '::ffff:192.0.2.1' }, 1],
  ['an IPv6 prefix', {}, { ip: '2001:db8:0:100::2' }, 2],
  ['no address', {}, { key: '~unknown' }, 3],
  ['empty text', {}, '', 4],
  ['text that starts with ~', {}, '~alice', 5],
  ['text beyond ASCII', {}, 'zoë 日本', 6],
  ['text too long to store', {}, 'x'.repeat(129), 7],
  ['everyone', { key: 'global' }, 'someone', 8],
  ['a header', { key: 'header:x-api-key' }, { headers: { 'x-api-key': 'secret' } }, 9],
  ['a missing header', { key: 'header:x-api-key' }, { ip: '192.0.2.1' }, 10],
  ['two parts', { key: ['attr:user', 'ip'] }, { ip: '192.0.2.1', attrs: { user: 'alice' } }, 11],
  ['a hashed address', { hashKeys: true }, { ip: '192.0.2.1' }, 12],
])('the key for %s is found', async (_, options, subject, used) => {
  const limiter = open({ name: 'keys', algorithm: 'fixed-window', limit: 20, ...options });
  expect(await limiter.peek(subject, { cost: 0 })).toMatchObject({ remaining: 20 - used });
});
