import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fastify from 'fastify';
import { Redis } from 'ioredis';
import { type Limiter, memoryStore } from 'rate-limiter-kit';
import { rateLimit as forFastify } from 'rate-limiter-kit/fastify';
import { rateLimit } from 'rate-limiter-kit/node';
import { redisStore } from 'rate-limiter-kit/redis';
import { rulesFile } from 'rate-limiter-kit/rules';
import WebSocket, { WebSocketServer } from 'ws';
import { RedisServer } from '../../scripts/redis-server';
import { type App, type Target, targets } from '../support/app';
import { seesHandlerEnd, startHeldApp } from '../support/held-app';
import { openRequest } from '../support/open-request';
import { until } from '../support/until';

const SLOTS = { algorithm: 'concurrency', key: 'global', limit: 1, window: '1h' } as const;
const HANDLER = { ...SLOTS, release: 'handler' } as const;

const usedOf = async (limiter: Limiter) => (await limiter.usage('all')).map(({ used }) => used);
const reaches = (limiter: Limiter, ...used: number[]) =>
  until(async () => `${await usedOf(limiter)}` === `${used}`);

async function expectOneSlotToOutlastItsClient(target: Target, options: Record<string, unknown>) {
  const app = await startHeldApp(target, options);
  await (await app.run('/a')).leave();
  await app.get().expect(429);
  await app.finish('/a');
  await reaches(app.limiter, 0);
}

describe.each(targets.filter(seesHandlerEnd))('$name', (target) => {
  test('a limit of 5 runs 5 handlers while their clients leave and retry', async () => {
    const app = await startHeldApp(target, { ...HANDLER, limit: 5 });
    for (let i = 0; i < 5; i++) await (await app.run(`/${i}`)).leave();
    expect(await app.statuses(2)).toEqual([429, 429]);
    await app.finish('/0');
    await reaches(app.limiter, 4);
    await app.get({}, '/now').expect(200);
    for (let i = 1; i < 5; i++) await app.finish(`/${i}`);
    await reaches(app.limiter, 0);
    expect(app.errors).toEqual([]);
  });

  test('another rule frees its slot when the client leaves, and a throw frees the rest', async () => {
    const rules = [
      { name: 'handlers', ...HANDLER },
      { name: 'responses', ...SLOTS },
    ];
    const app = await startHeldApp(target, { rules, overload: true });
    await (await app.run('/throw')).leave();
    await reaches(app.limiter, 1, 0);
    await app.finish('/throw');
    await reaches(app.limiter, 0, 0);
  });
});

describe.each(targets)('$name', (target) => {
  test('the lease frees the slot of a handler that never ends', async () => {
    let now = Date.now();
    const app = await startHeldApp(target, { ...HANDLER, store: memoryStore({ clock: () => now }) });
    await (await app.run('/a')).leave();
    await app.get().expect(429);
    now += 3_600_001;
    await app.get({}, '/now').expect(200);
  });

  test("a client that leaves while it waits in a later limiter's queue keeps no slot", async () => {
    const app = await startHeldApp(target, [
      { ...HANDLER, limit: 2 },
      { ...SLOTS, maxWait: '1m' },
    ]);
    await app.run('/a');
    const waiter = await app.send('/gone');
    await reaches(app.limiter, 2);
    await waiter.leave();
    await reaches(app.limiter, 1);
    expect(app.paths()).toEqual(['/a']);
  });
});

describe.each(targets.filter((target) => !seesHandlerEnd(target)))('$name', (target) => {
  test('a cancelled stream keeps its slot until the app releases it, or else warns at the end of the lease', async () => {
    const app = await startHeldApp(target, HANDLER);
    await (await app.run('/a')).leave();
    await app.get().expect(429);
    await app.handled[0]!.decision!.release();
    await reaches(app.limiter, 0);

    const brief = await startHeldApp(target, { ...HANDLER, window: 300 });
    await (await brief.run('/a')).leave();
    await until(() => brief.warnings.length > 0);
    expect(brief.warnings.map(({ code }) => code)).toEqual(['HANDLER_END_NOT_SEEN']);
  });
});

test("Fastify's async handler frees its slot by returning", async () => {
  const app = fastify({ forceCloseConnections: true });
  await app.register(forFastify, HANDLER);
  let finish: ((body: object) => void) | undefined;
  let closed: Promise<unknown> | undefined;
  app.get('/', (_request, reply) => {
    closed = once(reply.raw, 'close');
    return new Promise((resolve) => (finish = resolve));
  });
  await app.listen({ port: 0, host: '127.0.0.1' });
  const address = { host: '127.0.0.1', port: (app.server.address() as AddressInfo).port };
  const request = openRequest({ address } as App);
  await until(() => finish);
  request.leave();
  await closed;
  expect(await usedOf(app.rateLimiter as Limiter)).toEqual([1]);
  finish!({ done: true });
  await reaches(app.rateLimiter as Limiter, 0);
  await app.close();
});

test('a WebSocket frees its slot when it closes', async () => {
  const limit = rateLimit(HANDLER);
  const sockets = new WebSocketServer({ noServer: true });
  const server = createServer().on('upgrade', async (req, socket, head) => {
    if (await limit.upgrade(req, socket)) sockets.handleUpgrade(req, socket, head, () => undefined);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const client = new WebSocket(`ws://127.0.0.1:${(server.address() as AddressInfo).port}`);
  await once(client, 'open');
  await reaches(limit.limiter as Limiter, 1);
  client.close();
  await reaches(limit.limiter as Limiter, 0);
  server.close();
  await limit.limiter.close();
});

test('it works from a rules file', async () => {
  const directory = mkdtempSync(join(tmpdir(), 'release-'));
  const file = join(directory, 'limits.json');
  writeFileSync(file, JSON.stringify({ rules: [{ name: 'work', ...HANDLER }] }));
  try {
    await expectOneSlotToOutlastItsClient(targets[0]!, { rules: rulesFile(file) });
  } finally {
    rmSync(directory, { recursive: true });
  }
});

describe('on Redis', () => {
  let server: RedisServer;
  let client: Redis;
  beforeAll(async () => {
    server = await RedisServer.start();
    client = new Redis(server.port, '127.0.0.1');
    await client.ping();
  });
  afterAll(() => {
    client.disconnect();
    return server.stop();
  });

  test.each(targets.filter(seesHandlerEnd))('$name keeps the slot until the handler is done', (target) => {
    const store = redisStore({ client, prefix: `${targets.indexOf(target)}:` });
    return expectOneSlotToOutlastItsClient(target, { ...HANDLER, store, storeTimeout: '10s' });
  });
});
