import assert from 'node:assert/strict';
import { IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { setImmediate } from 'node:timers/promises';
import { type AppSetup, assertLimited } from '../contenders/app';
import { expressMiddleware } from '../contenders/express';
import { koaMiddleware } from '../contenders/koa';
import { API_KEY_HEADER, Clients } from '../harness/clients';
import { cpuTimed } from '../harness/meters';
import { serve } from '../harness/probe';

const IN_FLIGHT = 100;

export type MiddlewareSetup = AppSetup & { framework: 'Express' | 'Koa'; clients: number; turnMs: number };

// Only the middleware runs, on Node's own request and response, prepared as the framework prepares them.
await serve<MiddlewareSetup>(async (setup) => {
  let passed = 0;
  const call = await (setup.framework === 'Express' ? expressMiddleware : koaMiddleware)(
    setup,
    () => void passed++,
  );
  const clients = new Clients(setup.clients, setup.keys ?? 'IPv4');
  let sent = 0;
  let res!: ServerResponse;
  async function batch(): Promise<void> {
    for (let i = 0; i < IN_FLIGHT; i++) {
      const client = sent++ % clients.count;
      const req = new IncomingMessage({
        remoteAddress: clients.addressOf(client),
        destroyed: false,
      } as Socket);
      req.method = 'GET';
      req.url = '/';
      req.headers = { host: 'localhost', [API_KEY_HEADER]: clients.apiKeyOf(client) };
      call(req, (res = new ServerResponse(req)));
    }
    await setImmediate();
    assert.equal(passed, sent, 'A request was not passed on.');
  }
  // Every client is known before the timing starts.
  while (sent < clients.count) await batch();
  const turn = await cpuTimed(IN_FLIGHT, batch, setup.turnMs * 1000);
  const headers = Object.entries(res.getHeaders()).map(([name, value]) => `${name}: ${String(value)}`);
  assertLimited(setup, ['HTTP/1.1 200 OK', ...headers].join('\n'));
  return turn;
});
