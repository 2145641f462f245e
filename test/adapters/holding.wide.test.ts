import { once } from 'node:events';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { memoryStore } from 'rate-limiter-kit';
import { startApp, matrixTargets, type App, type AppSetup } from '../support/app';
import { openRequest } from '../support/open-request';
import { until } from '../support/until';

const paths = (app: App) => app.handled.map(({ req }) => req.url);
const decided = (app: App) => app.arrived.filter(({ decision }) => decision).length;

/** Sends a request and waits until it has been decided, so that the order of arrival is known. */
async function enqueue(app: App, path: string, json?: unknown) {
  const earlier = decided(app);
  const request = openRequest(app, path, json);
  await until(() => decided(app) > earlier);
  return request;
}

afterEach(() => jest.useRealTimers());

describe.each(matrixTargets)('$name', (target) => {
  /** One request leaves every 100 ms, on a clock that only the test moves. The sockets are real. */
  async function startQueue(options: object = {}, setup: AppSetup = {}) {
    const store = memoryStore({ clock: () => Date.now() });
    const app = await startApp(
      target,
      { algorithm: 'leaky-bucket', limit: 10, window: '1s', store, ...options },
      setup,
    );
    jest.useFakeTimers({ doNotFake: ['nextTick', 'setImmediate', 'queueMicrotask'] });
    return app;
  }

  test('releases requests in order, evenly, and refuses what the queue cannot hold', async () => {
    const releasedAtMs: number[] = [];
    const app = await startQueue(
      { queue: 3 },
      {
        handler({ send }) {
          releasedAtMs.push(Date.now());
          send('ok');
        },
      },
    );
    const startMs = Date.now();
    const requests = [];
    for (const path of ['/a', '/b', '/c', '/d', '/e']) {
      requests.push(await enqueue(app, path));
      await jest.advanceTimersByTimeAsync(7);
    }
    expect(await requests[4]!.status).toBe(429);
    expect(paths(app)).toEqual(['/a']);

    await jest.advanceTimersByTimeAsync(300);
    expect(paths(app)).toEqual(['/a', '/b', '/c', '/d']);
    expect(releasedAtMs.map((atMs) => atMs - startMs)).toEqual([0, 100, 200, 300]);
    expect(await Promise.all(requests.map(({ status }) => status))).toEqual([200, 200, 200, 200, 429]);
  });

  test('keeps its pace after the process has stalled', async () => {
    const startsMs: number[] = [];
    const handler = ({ send }) => void (startsMs.push(Date.now()), send('ok'));
    const app = await startQueue({}, { handler });
    for (const path of ['/a', '/b', '/c', '/d']) await enqueue(app, path);
    // The timers all fire before anything that awaits them can run.
    jest.advanceTimersByTime(1500);
    await until(() => startsMs.length > 1);
    await jest.advanceTimersByTimeAsync(200);
    expect(startsMs.map((atMs) => atMs - startsMs[0]!)).toEqual([0, 1500, 1600, 1700]);
  });

  test('holds on real timers too', async () => {
    const app = await startApp(target, { algorithm: 'leaky-bucket', limit: 20, window: '1s' });
    const startMs = Date.now();
    await Promise.all([app.get().expect(200), app.get().expect(200), app.get().expect(200)]);
    // A Node timer may fire a millisecond early by the wall clock.
    expect(Date.now() - startMs).toBeGreaterThanOrEqual(99);
  });

  test('refuses a request that would wait longer than maxWait', async () => {
    const app = await startQueue({ maxWait: 150 });
    await enqueue(app, '/a');
    await enqueue(app, '/b');
    expect(await openRequest(app, '/c').status).toBe(429);
    await jest.advanceTimersByTimeAsync(1000);
    expect(paths(app)).toEqual(['/a', '/b']);
  });

  test('holds for longer than one timer can', async () => {
    const app = await startQueue({ limit: 1, window: '30d' });
    await enqueue(app, '/a');
    await enqueue(app, '/b');
    await jest.advanceTimersByTimeAsync(30 * 86_400_000 - 1);
    expect(paths(app)).toEqual(['/a']);
    await jest.advanceTimersByTimeAsync(1);
    expect(paths(app)).toEqual(['/a', '/b']);
  });

  test.each([
    ['GET', undefined],
    ['POST whose body was read', { text: 'hello' }],
  ])('a %s that leaves never reaches the handler, and its slot stays booked', async (_what, json) => {
    const app = await startQueue({}, { parseBodyFirst: true });
    await enqueue(app, '/a');
    const leaver = await enqueue(app, '/gone', json);
    const stayer = await enqueue(app, '/c');
    const closed = once(app.arrived[1]!.res, 'close');
    leaver.leave();
    await closed;

    await jest.advanceTimersByTimeAsync(199);
    expect(paths(app)).toEqual(['/a']);
    await jest.advanceTimersByTimeAsync(1);
    expect(await stayer.status).toBe(200);
    expect(paths(app)).toEqual(['/a', '/c']);
    expect(app.errors).toEqual([]);
  });

  test('a client that left during an async lookup never reaches the handler', async () => {
    const lookups: ((key: string) => void)[] = [];
    const app = await startQueue({ key: () => new Promise((resolve) => lookups.push(resolve)) });
    const stayer = openRequest(app, '/a');
    await until(() => lookups.length === 1);
    const leaver = openRequest(app, '/gone');
    await until(() => lookups.length === 2);
    const closed = once(app.arrived[1]!.res, 'close');
    leaver.leave();
    await closed;

    for (const finish of lookups) finish('ann');
    expect(await stayer.status).toBe(200);
    await jest.advanceTimersByTimeAsync(1000);
    expect(paths(app)).toEqual(['/a']);
  });

  test.each([
    ['already read', true],
    ['not yet read', false],
  ])('a POST whose body is %s is held and then served', async (_state, parseBodyFirst) => {
    const app = await startQueue({}, { parseBodyFirst });
    await enqueue(app, '/a');
    const post = await enqueue(app, '/post', { text: 'hello' });
    await jest.advanceTimersByTimeAsync(99);
    expect(paths(app)).toEqual(['/a']);
    await jest.advanceTimersByTimeAsync(1);
    expect(await post.status).toBe(200);
    expect(app.handled[1]!.body).toEqual({ text: 'hello' });
  });

  if (!target.web)
    test('a held request that something else answers never reaches the handler', async () => {
      const app = await startQueue();
      await enqueue(app, '/a');
      const held = await enqueue(app, '/b');
      app.arrived[1]!.res.writeHead(503).end();
      await jest.advanceTimersByTimeAsync(100);
      expect(await held.status).toBe(503);
      expect(paths(app)).toEqual(['/a']);
      expect(app.errors).toEqual([]);
    });

  if (target.http2) return;

  describe('pipelined requests', () => {
    async function pipeline(app: App, count: number) {
      const socket = connect(app.address);
      for (let index = 0; index < count; index++) {
        const connection = index === count - 1 ? 'close' : 'keep-alive';
        socket.write(`GET /${index} HTTP/1.1\r\nHost: localhost\r\nConnection: ${connection}\r\n\r\n`);
      }
      await until(() => decided(app) === count);
      return socket;
    }

    test('are all answered in order', async () => {
      const app = await startQueue({ queue: 2 });
      const socket = await pipeline(app, 4);
      await jest.advanceTimersByTimeAsync(200);
      const statuses = (await text(socket)).match(/(?<=HTTP\/1\.1 )\d+/g);
      expect(statuses).toEqual(['200', '200', '200', '429']);
      expect(paths(app)).toEqual(['/0', '/1', '/2']);
    });

    // A wrapper has only the request's signal, which this server does not fire for a queued request.
    if (target.name !== 'fetch')
      test('are all dropped when the connection closes', async () => {
        const app = await startQueue();
        (await pipeline(app, 4)).destroy();
        await until(() => app.sockets.size === 0);
        await jest.advanceTimersByTimeAsync(1000);
        expect(paths(app)).toEqual(['/0']);
      });

    test('do not pile listeners on their socket', async () => {
      const app = await startQueue({ queue: 30 });
      const socket = await pipeline(app, 30);
      const served = app.arrived[0]!.req.socket;
      const [listeners, maxListeners] = [served.listenerCount('close'), served.getMaxListeners()];
      socket.destroy();
      expect(listeners).toBeLessThanOrEqual(maxListeners);
    });
  });
});
