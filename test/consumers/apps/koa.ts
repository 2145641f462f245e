import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import Koa from 'koa';
import { createLimiter } from 'rate-limiter-kit';
import { rateLimit } from 'rate-limiter-kit/koa';

export async function twoRequests(): Promise<number[]> {
  const app = new Koa();
  app.use(rateLimit({ limiter: createLimiter({ limit: 1, window: '1h' }) }));
  app.use((ctx) => {
    ctx.body = { remaining: ctx.state.rateLimit?.remaining };
  });
  const server = app.listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const statuses = [(await fetch(url)).status, (await fetch(url)).status];
  server.close().closeAllConnections();
  return statuses;
}

// @ts-expect-error Fails to compile if the types have decayed to `any`.
export const wrong = (ctx: Koa.Context): string | undefined => ctx.state.rateLimit?.remaining;
