// Runs the recipes of docs/frameworks.md as they are printed.
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { createServer } from 'node:http';
import { ApolloServer } from '@apollo/server';
import { createHTTPServer } from '@trpc/server/adapters/standalone';
import { Server } from 'socket.io';
import { io as connect } from 'socket.io-client';
import request from 'supertest';
import { until } from '../support/until';
import { runSnippet } from './run-snippet';

const recipe = (heading: string) => runSnippet('docs/frameworks.md', heading);
const times = <T>(count: number, value: T): T[] => Array(count).fill(value);

test('tRPC: each call of a batch is charged to its user', async () => {
  const { router } = recipe('tRPC');
  const server = createHTTPServer({
    router,
    createContext: ({ req }) => ({ userId: req.headers['x-user'] }),
  });
  const { body } = await request(server)
    .get(`/${times(12, 'search')}?batch=1`)
    .set('x-user', 'ann');
  expect(body.map(({ result, error }) => result?.data ?? error.data.code)).toEqual([
    ...times(10, 'found'),
    ...times(2, 'TOO_MANY_REQUESTS'),
  ]);
  await request(server).get('/search').set('x-user', 'ann').expect(429);
  await request(server).get('/search').set('x-user', 'bob').expect(200);
});

test('GraphQL: each alias is charged to its user', async () => {
  const { resolvers } = recipe('GraphQL');
  const server = new ApolloServer({ typeDefs: 'type Query { search: String }', resolvers });
  async function search(userId: string, count: number) {
    const query = `{ ${Array.from({ length: count }, (_, i) => `a${i}: search`)} }`;
    const { body } = await server.executeOperation({ query }, { contextValue: { userId } });
    return body.singleResult;
  }
  const { data, errors } = await search('ann', 12);
  expect(Object.values(data)).toEqual([...times(10, 'found'), null, null]);
  expect(errors).toMatchObject(
    times(2, { extensions: { code: 'TOO_MANY_REQUESTS', retryAfterMs: expect.any(Number) } }),
  );
  expect((await search('bob', 1)).data).toEqual({ a0: 'found' });
  await server.stop();
});

test("socket.io: a user's events are limited over all of their connections", async () => {
  const { limitEvents } = recipe('socket.io');
  const server = createServer();
  const io = new Server(server);
  const [handled, refusals]: unknown[][] = [[], []];
  io.use((socket, next) => {
    socket.data.userId = socket.handshake.auth.userId;
    socket.on('say', () => handled.push(socket.data.userId));
    next();
  });
  limitEvents(io);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const clients = ['ann', 'ann', 'bob'].map((userId) =>
    connect(url, { auth: { userId }, forceNew: true, transports: ['websocket'] }),
  );
  try {
    for (const client of clients) {
      client.on('limited', (refusal) => refusals.push(refusal));
      for (let sent = 0; sent < 6; sent++) client.emit('say');
    }
    await until(() => handled.length + refusals.length === 18);
    expect(handled.sort()).toEqual([...times(10, 'ann'), ...times(6, 'bob')]);
    expect(refusals).toEqual(times(2, { event: 'say', retryAfterMs: expect.any(Number) }));
  } finally {
    for (const client of clients) client.close();
    await io.close();
  }
});
