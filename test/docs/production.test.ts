// Runs the app of docs/production.md as it is printed, twice over one Redis.
import { EventEmitter, once } from 'node:events';
import express from 'express';
import request from 'supertest';
import { redisDatabase } from '../support/shared-servers';
import { until } from '../support/until';
import { runSnippet } from './run-snippet';

test('two processes share the limits by address and by account, and stop on SIGTERM', async () => {
  const { url } = await redisDatabase();
  const log = { warn: jest.fn(), error: jest.fn() };
  const signals = new EventEmitter();
  const accountOf = (req) => req.get('x-account');
  const authenticate = (req, res, next) => (accountOf(req) ? next() : res.sendStatus(401));
  const servers = [0, 1].map(() => {
    const app = express();
    const server = app.listen(0, '127.0.0.1');
    const names = { app, server, express, url, log, authenticate, accountOf, process: signals };
    runSnippet('docs/production.md', 'Going to production', names);
    app.get('/', (req, res) => void res.send('ok'));
    return server;
  });
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const get = (turn: number, forwardedFor: string) =>
    request(servers[turn % 2])
      .get('/')
      .set('x-forwarded-for', forwardedFor);

  try {
    await get(0, '198.51.100.1, 192.0.2.1').expect(401).expect('x-ratelimit-remaining', '299');
    await get(1, '198.51.100.2, 192.0.2.1').expect(401).expect('x-ratelimit-remaining', '298');
    for (let turn = 0; turn <= 100; turn++) {
      await get(turn, `203.0.113.${turn}`)
        .set('x-account', 'ann')
        .expect(turn < 100 ? 200 : 429);
    }
    await get(0, '192.0.2.1').set('x-account', 'bob').expect(200);
    const health = await request(servers[0]).get('/healthz').expect(200);
    expect(health.headers).not.toHaveProperty('x-ratelimit-limit');
  } finally {
    signals.emit('SIGTERM');
    await until(() => servers.every((server) => !server.listening));
  }
  expect([...log.warn.mock.calls, ...log.error.mock.calls]).toEqual([]);
});
