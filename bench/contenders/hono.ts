import assert from 'node:assert/strict';
import type { RequestListener } from 'node:http';
import type { HttpBindings } from '@hono/node-server';
import type { MiddlewareHandler } from 'hono';
import {
  BARE,
  CONSTANT_HEADERS,
  HEADERS_ONLY,
  LIMIT,
  OURS,
  ourOptions,
  WINDOW_MS,
  type AppSetup,
} from './app';

/** By default the peer sends four headers, one more than we do. This is its other format, with one fewer. */
export const TWO_HEADER_PEER = 'hono-rate-limiter, two headers';

export async function honoApp(setup: AppSetup): Promise<RequestListener> {
  assert.equal(setup.limits, 1, 'The Hono contenders apply one limit per request.');
  const { Hono } = await import('hono');
  const { getRequestListener } = await import('@hono/node-server');
  const app = new Hono();
  for (const middleware of await limiters(setup)) app.use(middleware);
  app.get('/', (c) => c.text('ok'));
  const listener = getRequestListener(app.fetch);
  return (req, res) => void listener(req, res);
}

async function limiters(setup: AppSetup): Promise<MiddlewareHandler[]> {
  switch (setup.limiter) {
    case BARE:
      return [];
    case HEADERS_ONLY:
      return [
        (c, next): Promise<void> => {
          for (const [name, value] of CONSTANT_HEADERS) c.header(name, value);
          return next();
        },
      ];
    case OURS: {
      const { rateLimit } = await import('rate-limiter-kit/hono');
      return [rateLimit(await ourOptions(setup))];
    }
    case 'hono-rate-limiter':
    case TWO_HEADER_PEER: {
      const { rateLimiter } = await import('hono-rate-limiter');
      return [
        rateLimiter({
          limit: LIMIT,
          windowMs: WINDOW_MS,
          standardHeaders: setup.limiter === TWO_HEADER_PEER ? 'draft-7' : 'draft-6',
          // It has no default key. This is the cheapest way to the client's address.
          keyGenerator: (c) => (c.env as HttpBindings).incoming.socket.remoteAddress!,
        }),
      ];
    }
    default:
      throw new Error(`Hono has no contender named ${setup.limiter}.`);
  }
}
