import { once } from 'node:events';
import { type AddressInfo, connect, type Socket } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import websocket from '@fastify/websocket';
import fastify, { type FastifyInstance } from 'fastify';
import { rateLimit } from 'rate-limiter-kit/fastify';
import { WebSocket } from 'ws';

const none = { limit: 0, window: '1h' };
const UPGRADE =
  'GET /ws HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n' +
  'Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n';
const fail = () => {
  throw new Error('Failed.');
};

let app: FastifyInstance;
let accepted: Socket[];
let clients: Socket[];
afterEach(async () => {
  for (const socket of [...clients, ...accepted]) socket.destroy();
  await app.close();
});

describe.each(['before', 'after'])('the plugin %s @fastify/websocket', (order) => {
  async function listen(options) {
    [app, accepted, clients] = [fastify(), [], []];
    app.server.on('connection', (socket) => accepted.push(socket));
    if (order === 'after') await app.register(websocket);
    await app.register(rateLimit, options);
    if (order === 'before') await app.register(websocket);
    app.get('/ws', { websocket: true }, (socket) => void socket.on('message', (data) => socket.send(data)));
    await app.listen({ port: 0, host: '127.0.0.1' });
    return (app.server.address() as AddressInfo).port;
  }

  test.each([
    ['the limit', none, 429],
    ['an async key', { ...none, key: async () => 'ann' }, 429],
    ['deny', { ...none, deny: ['127.0.0.1'] }, 403],
    ['onLimited', { ...none, onLimited: (_request, reply) => reply.code(418).send('No.') }, 418],
    ['a late onLimited', { ...none, onLimited: (_, reply) => void setImmediate(() => reply.send()) }, 429],
    ['a hijacking onLimited', { ...none, onLimited: (_, reply) => void reply.hijack().raw.end() }, 429],
    ['an onLimited that throws', { ...none, onLimited: fail }, 429],
    ['a key that throws', { ...none, key: fail }, 500],
    ['afterHooks', { ...none, afterHooks: true }, 429],
    ['a later stage', { ...none, hook: 'preHandler' }, 429],
  ])('leaves no socket open after 20 upgrades refused by %s', async (_kind, options, status) => {
    const port = await listen(options);
    for (let count = 0; count < 20; count++) {
      // This client never closes its end, so only the server can.
      const client = connect({ port, host: '127.0.0.1', allowHalfOpen: true });
      clients.push(client);
      client.write(UPGRADE);
      expect(String(await once(client, 'data'))).toContain(`HTTP/1.1 ${status} `);
    }
    await nextTurn();
    expect(accepted.map((socket) => socket.destroyed)).toEqual(Array(20).fill(true));
  });

  test('keeps an admitted socket open while it refuses the next', async () => {
    const url = `ws://127.0.0.1:${await listen({ limit: 1, window: '1h' })}/ws`;
    const first = new WebSocket(url);
    await once(first, 'open');
    await expect(once(new WebSocket(url), 'open')).rejects.toThrow('429');
    first.send('hello');
    expect(String((await once(first, 'message'))[0])).toBe('hello');
    first.terminate();
  });

  test('keeps the connection of an ordinary refused request', async () => {
    const client = connect(await listen(none), '127.0.0.1');
    clients.push(client);
    client.write('GET /ws HTTP/1.1\r\nHost: localhost\r\n\r\n');
    expect(String(await once(client, 'data'))).toContain('HTTP/1.1 429 ');
    await nextTurn();
    expect(accepted[0].destroyed).toBe(false);
  });
});
