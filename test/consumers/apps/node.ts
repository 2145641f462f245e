import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { rateLimit } from 'rate-limiter-kit/node';

export async function twoRequests(): Promise<number[]> {
  const limit = rateLimit({ limit: 1, window: '1h' });
  const server = createServer(async (req, res) => {
    if (await limit(req, res)) res.end(`${req.rateLimit?.remaining}`);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const statuses = [(await fetch(url)).status, (await fetch(url)).status];
  server.close().closeAllConnections();
  return statuses;
}

// @ts-expect-error Fails to compile if the types have decayed to `any`.
export const wrong = (req: IncomingMessage): string | undefined => req.rateLimit?.remaining;
