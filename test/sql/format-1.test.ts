// Each file in fixtures is a dump of what a release of format 1 left in its table. Users' databases hold such rows while
// they upgrade, so never write it anew: if this test fails, the change needs a new format number.
// Each answer is worked out from the hits listed beside it, written as cost@seconds after START_MS.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import express from 'express';
import { rateLimit } from 'rate-limiter-kit/express';
import request from 'supertest';
import { ALGORITHM_NAMES } from '../../packages/core/src/algorithms/algorithm';
import { testNoticesAndLockouts } from '../support/notices-and-lockouts';
import { testStoredOverrides } from '../support/stored-overrides';
import { type Connection, databases } from './databases';
import { afterTest, limiterIn } from './rig';

const START_MS = Date.UTC(2026, 0, 15, 12);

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

describe.each(databases)('$name', ({ kind, connect }) => {
  let connection: Connection;
  let seconds: number;

  beforeEach(async () => {
    seconds = 30;
    connection = connect();
    const dump = readFileSync(join(__dirname, `fixtures/format-1.${kind}.sql`), 'utf8');
    await connection.exec(`DROP TABLE IF EXISTS rate_limits; ${dump}`);
  });

  function open(options: object) {
    const store = connection.store({ table: 'rate_limits', clock: () => START_MS + seconds * 1000 });
    return limiterIn(store, { limit: 10, window: '1m', ...options }).limiter;
  }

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
    await connection.exec(
      readFileSync(join(__dirname, 'fixtures/format-1-notices-and-lockouts.sql'), 'utf8'),
    );
    seconds = atSeconds;
    return open(options);
  });

  testStoredOverrides(async (options, atSeconds) => {
    await connection.exec(readFileSync(join(__dirname, 'fixtures/format-1-overrides.sql'), 'utf8'));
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

  test('a block holds and is listed, under a key with quotes and NUL', async () => {
    // 1@0, and a refusal at 10
    const key = 'zoë\'s "key"\0';
    const limiter = open({ name: 'ban', limit: 1, blockFor: '15m' });
    expect(await limiter.blocked()).toEqual([{ rule: 'ban', key, retryAfterMs: 880_000 }]);
    seconds = 909;
    expect(await limiter.peek(key)).toMatchObject({ allowed: false, retryAfterMs: 1000 });
    seconds = 910;
    expect(await limiter.consume(key)).toMatchObject({ allowed: true });
  });

  test('confirmed failures count toward a block', async () => {
    // Failures at 0 and 10
    const rule = { name: 'login', algorithm: 'sliding-log', limit: 3, count: 'failed', blockFor: '15m' };
    const limiter = open({ ...rule, key: () => 'alice' });
    const app = express().use(rateLimit({ limiter }), (_req, res) => void res.sendStatus(401));
    const http = app.listen(0, '127.0.0.1');
    afterTest(() => http.close());
    await once(http, 'listening');
    await request(http).get('/').expect(401);
    const { status, headers } = await request(http).get('/');
    expect([status, headers['retry-after']]).toEqual([429, '900']);
  });
});
