import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, connect, type Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { rateLimit } from 'rate-limiter-kit/node';
import WebSocket, { WebSocketServer } from 'ws';
import { until } from '../support/until';

const NONE = { limit: 0, window: '1h' };
const ONE_AT_A_TIME = { algorithm: 'concurrency', limit: 1, window: '1m' };
const HANDSHAKE =
  'GET / HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n' +
  'Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n';

const stops: (() => unknown)[] = [];
afterEach(() => Promise.all(stops.splice(0).map((stop) => stop())));

/** An echo server. It never answers a plain request. */
async function start(options: object) {
  const limit = rateLimit(options as never);
  const echo = new WebSocketServer({ noServer: true });
  const sockets: Socket[] = [];
  /** What each call of `limit.upgrade` resolved or rejected with. */
  const results: unknown[] = [];
  const server = createServer(() => undefined).on('connection', (socket) => sockets.push(socket));
  server.on('upgrade', async (req, socket, head) => {
    const result = await limit.upgrade(req, socket).catch((error) => error);
    results.push(result);
    if (result === true)
      echo.handleUpgrade(req, socket, head, (client) =>
        client.on('message', (data) => client.send(`${data} ${req.rateLimit!.remaining}`)),
      );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  stops.push(() => {
    for (const socket of sockets) socket.destroy();
    return Promise.all([limit.limiter.close(), once(server.close(), 'close')]);
  });
  const { port } = server.address() as AddressInfo;

  return {
    sockets,
    results,
    freeSlots: async () => (await limit.limiter.peek('127.0.0.1', { cost: 0 })).remaining,
    async join() {
      const client = new WebSocket(`ws://127.0.0.1:${port}`);
      await once(client, 'open');
      return client;
    },
    /** A client that never closes its side by itself. */
    write(bytes: string) {
      const socket = connect({ host: '127.0.0.1', port, allowHalfOpen: true }).on('error', () => undefined);
      stops.push(() => socket.destroy());
      socket.write(bytes);
      return socket;
    },
  };
}

test('an admitted handshake becomes a working WebSocket, and the next is refused', async () => {
  const app = await start({ limit: 1, window: '1h' });
  const client = await app.join();
  client.send('hello');
  expect(String((await once(client, 'message'))[0])).toBe('hello 0');
  await expect(app.join()).rejects.toThrow('Unexpected server response: 429');
});

test.each([
  ['a limit', NONE, /^HTTP\/1.1 429 .*x-ratelimit-limit: 0.*connection: close.*"status":429/is],
  ['deny', { ...NONE, deny: ['127.0.0.1'] }, /^HTTP\/1.1 403 .*"status":403/s],
  ['onLimited', { ...NONE, onLimited: (_req, res) => res.end('no') }, /^HTTP\/1.1 429 .*\r\nno$/s],
  [
    'an onLimited that answers later',
    { ...NONE, onLimited: (_req, res) => void nextTurn().then(() => res.end('no')) },
    /^HTTP\/1.1 429 .*\r\nno$/s,
  ],
])('a socket refused by %s is answered and closed', async (_cause, options, answer) => {
  const app = await start(options);
  let received = '';
  await once(
    app.write(HANDSHAKE).on('data', (chunk) => (received += chunk)),
    'end',
  );
  expect(received).toMatch(answer);
  await until(() => app.sockets[0]!.destroyed);
  expect(app.results).toEqual([false]);
});

test('a refused handshake behind an unanswered request is closed', async () => {
  const app = await start(NONE);
  expect(await text(app.write(`GET / HTTP/1.1\r\nHost: localhost\r\n\r\n${HANDSHAKE}`))).toBe('');
  expect(app.results).toEqual([false]);
});

test.each(['close', 'terminate'] as const)('a slot is held until the client calls %s', async (leave) => {
  const app = await start(ONE_AT_A_TIME);
  const client = await app.join();
  await expect(app.join()).rejects.toThrow('429');
  client[leave]();
  await until(async () => (await app.freeSlots()) === 1);
  await app.join();
});

describe.each([
  ['admitted', ONE_AT_A_TIME],
  ['refused', NONE],
])('a handshake that would be %s', (_outcome, rule) => {
  test.each(['resetAndDestroy', 'end'] as const)(
    'is dropped when its client calls %s during the decision',
    async (leave) => {
      let finishLookup: ((key: string) => void) | undefined;
      const app = await start({ ...rule, key: () => new Promise((resolve) => (finishLookup = resolve)) });
      const socket = app.write(HANDSHAKE);
      await until(() => finishLookup);
      socket[leave]();
      await until(() => app.sockets[0]!.destroyed);
      finishLookup!('127.0.0.1');
      await until(() => app.results.length > 0);
      expect([app.results, await app.freeSlots()]).toEqual([[false], rule.limit]);
    },
  );
});

test('a callback that throws rejects the call, and leaves the socket to the caller', async () => {
  const failure = new Error('lookup failed');
  const app = await start({ ...NONE, key: () => Promise.reject(failure) });
  app.write(HANDSHAKE);
  await until(() => app.results.length > 0);
  expect([app.results, app.sockets[0]!.writable]).toEqual([[failure], true]);
});
