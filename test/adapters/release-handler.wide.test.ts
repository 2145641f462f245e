import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PassThrough, pipeline, Readable } from 'node:stream';
import fastify from 'fastify';
import { type Limiter, memoryStore } from 'rate-limiter-kit';
import { rateLimit as forFastify } from 'rate-limiter-kit/fastify';
import { rateLimit } from 'rate-limiter-kit/node';
import { rulesFile } from 'rate-limiter-kit/rules';
import WebSocket, { WebSocketServer } from 'ws';
import { type App, oneTarget, startApp, type Target, matrixTargets, targets } from '../support/app';
import { startHeldApp } from '../support/held-app';
import { openRequest } from '../support/open-request';
import { useRedis } from '../support/store-kinds';
import { until } from '../support/until';

const SLOTS = { algorithm: 'concurrency', key: 'global', limit: 1, window: '1h' } as const;
const HANDLER = { ...SLOTS, release: 'handler' } as const;

const usedOf = async (limiter: Limiter) => (await limiter.usage('all')).map(({ used }) => used);
const reaches = (limiter: Limiter, ...used: number[]) =>
  until(async () => `${await usedOf(limiter)}` === `${used}`);

afterEach(() => jest.useRealTimers());

async function expectOneSlotToOutlastItsClient(target: Target, options: Record<string, unknown>) {
  const app = await startHeldApp(target, options);
  await (await app.run('/a')).leave();
  await app.get().expect(429);
  await app.finish('/a');
  await reaches(app.limiter, 0);
}

describe.each(matrixTargets)('$name', (target) => {
  test('a limit of 5 runs 5 handlers while their clients leave and retry', async () => {
    const app = await startHeldApp(target, { ...SLOTS, limit: 5 });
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
      { name: 'responses', ...SLOTS, release: 'response' },
    ];
    const app = await startHeldApp(target, { rules, overload: true });
    await (await app.run('/throw')).leave();
    await reaches(app.limiter, 1, 0);
    await app.finish('/throw');
    await reaches(app.limiter, 0, 0);
  });

  test("a handler that never ends keeps its slot for 30 s, or for a window with release: 'handler'", async () => {
    const rules = [
      { name: 'short lease', ...SLOTS, window: '3s' },
      { name: 'long lease', ...SLOTS },
      { name: 'explicit', ...HANDLER, window: '1m' },
    ];
    const app = await startHeldApp(target, { rules, store: memoryStore({ clock: () => Date.now() }) });
    jest.useFakeTimers({ doNotFake: ['nextTick', 'setImmediate', 'queueMicrotask'] });
    await (await app.run('/a')).leave();
    const usedAfter = (ms: number) => jest.advanceTimersByTimeAsync(ms).then(() => usedOf(app.limiter));
    expect(await usedAfter(29_999)).toEqual([1, 1, 1]);
    expect(await usedAfter(1)).toEqual([0, 0, 1]);
    expect(await usedAfter(29_999)).toEqual([0, 0, 1]);
    expect(await usedAfter(1)).toEqual([0, 0, 0]);
    expect(app.warnings).toEqual([]);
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

describe.each(matrixTargets.filter(({ name }) => /^(Express 5|Fastify 5|Node.*)$/.test(name)))(
  '$name',
  (target) => {
    /** The client has left, and the handler has only been given the response. */
    async function abandon(handler: (res) => unknown, options: object = {}) {
      const app = await startApp(
        target,
        { ...SLOTS, ...options },
        { handler: ({ res }) => void handler(res) },
      );
      const request = openRequest(app);
      await until(() => app.handled.length > 0);
      const { res } = app.handled[0]!;
      request.leave();
      await once(res, 'close');
      return { limiter: app.limiter, res };
    }

    test('a piped response frees its slot, whether the pipe began before its client left or after', async () => {
      await reaches((await abandon((res) => new PassThrough().pipe(res))).limiter, 0);
      const { limiter, res } = await abandon(() => undefined);
      expect(await usedOf(limiter)).toEqual([1]);
      new PassThrough().pipe(res);
      await reaches(limiter, 0);
    });

    test('a pipeline frees its slot once its source has stopped', async () => {
      let stop: (() => void) | undefined;
      const source = new Readable({ read() {}, destroy: (_error, done) => void (stop = () => done(null)) });
      const { limiter } = await abandon((res) => pipeline(source, res, () => undefined));
      await until(() => stop);
      await new Promise(setImmediate);
      expect(await usedOf(limiter)).toEqual([1]);
      stop!();
      await reaches(limiter, 0);
    });

    test("an event stream that falls quiet frees its slot, except with release: 'handler'", async () => {
      const open = (res) => res.writeHead(200, { 'Content-Type': 'text/event-stream' }).write(':\n\n');
      const explicit = await abandon(open, HANDLER);
      const { limiter } = await abandon(open);
      expect(await usedOf(limiter)).toEqual([1]);
      await reaches(limiter, 0);
      expect(await usedOf(explicit.limiter)).toEqual([1]);
      explicit.res.end();
      await reaches(explicit.limiter, 0);
    });
  },
);

test('an event stream is known by headers that only `writeHead` was given', async () => {
  const handler = ({ res }) =>
    void res.writeHead(200, { 'Content-Type': 'text/event-stream' }).write(':\n\n');
  // With no header set before, Node keeps them only in a private field.
  const app = await startApp(
    targets.find(({ name }) => name === 'Node')!,
    { ...SLOTS, headers: false },
    { handler },
  );
  const request = openRequest(app);
  await request.status;
  await request.leave();
  await reaches(app.limiter, 0);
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
    await expectOneSlotToOutlastItsClient(oneTarget, { rules: rulesFile(file) });
  } finally {
    rmSync(directory, { recursive: true });
  }
});

describe('on Redis', () => {
  const redis = useRedis();

  test.each(matrixTargets)('$name keeps the slot until the handler is done', (target) =>
    expectOneSlotToOutlastItsClient(target, {
      ...HANDLER,
      store: redis.create(Date.now),
      storeTimeout: '10s',
    }),
  );
});
