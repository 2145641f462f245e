import { type Context, Hono } from 'hono';
import { rateLimit } from 'rate-limiter-kit/hono';

export async function twoRequests(): Promise<number[]> {
  const app = new Hono();
  app.use(rateLimit({ limit: 1, window: '1h', peerAddress: () => '192.0.2.1' }));
  app.get('/', (c) => c.json(c.get('rateLimit').remaining));
  return [(await app.request('/')).status, (await app.request('/')).status];
}

// @ts-expect-error Fails to compile if the types have decayed to `any`.
export const wrong = (c: Context): string => c.get('rateLimit').remaining;
