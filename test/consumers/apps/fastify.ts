import Fastify, { type FastifyRequest } from 'fastify';
import { createLimiter } from 'rate-limiter-kit';
import { rateLimit } from 'rate-limiter-kit/fastify';

export async function twoRequests(): Promise<number[]> {
  const app = Fastify({ forceCloseConnections: true });
  await app.register(rateLimit, { limiter: createLimiter({ limit: 1, window: '1h' }) });
  app.get('/', async (request) => ({ remaining: request.rateLimit?.remaining }));
  const url = await app.listen({ port: 0, host: '127.0.0.1' });
  const statuses = [(await fetch(url)).status, (await fetch(url)).status];
  await app.close();
  return statuses;
}

// @ts-expect-error Fails to compile if the types have decayed to `any`.
export const wrong = (request: FastifyRequest): string | undefined => request.rateLimit?.remaining;
