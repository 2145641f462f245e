import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import express from 'express';
import { createLimiter } from 'rate-limiter-kit';
import { rateLimit } from 'rate-limiter-kit/express';

export async function twoRequests(): Promise<number[]> {
  const app = express();
  app.use(rateLimit({ limiter: createLimiter({ limit: 1, window: '1h' }) }));
  app.get('/', (req, res) => {
    res.json({ remaining: req.rateLimit?.remaining });
  });
  const server = app.listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const statuses = [(await fetch(url)).status, (await fetch(url)).status];
  server.close().closeAllConnections();
  return statuses;
}

// @ts-expect-error Fails to compile if the types have decayed to `any`.
export const wrong = (req: express.Request): string | undefined => req.rateLimit?.remaining;
