import assert from 'node:assert/strict';
import type { RequestListener } from 'node:http';
import type { FastifyInstance } from 'fastify';
import {
  addOverrides,
  BARE,
  CLIENTS,
  CONSTANT_HEADERS,
  HEADERS_ONLY,
  LIMIT,
  OURS,
  ourOptions,
  WINDOW_MS,
  type AppSetup,
} from './app';

/** By default the peer remembers 5,000 clients, so under this load it forgets each one before it returns. */
export const ROOMY_PEER = '@fastify/rate-limit, cache for all clients';

export async function fastifyApp(setup: AppSetup): Promise<RequestListener> {
  const { default: fastify } = await import('fastify');
  const app = fastify();
  await addLimiter(app, setup);
  app.get('/', (_request, reply) => void reply.send('ok'));
  await app.ready();
  return (req, res) => app.routing(req, res);
}

async function addLimiter(app: FastifyInstance, setup: AppSetup): Promise<void> {
  switch (setup.limiter) {
    case BARE:
      return;
    case HEADERS_ONLY: {
      const headers = CONSTANT_HEADERS.map(([name, value]) => [name.toLowerCase(), value] as const);
      app.addHook('onRequest', (_request, reply, done) => {
        for (const [name, value] of headers) reply.header(name, value);
        done();
      });
      return;
    }
    case OURS: {
      const { rateLimit } = await import('rate-limiter-kit/fastify');
      await app.register(rateLimit, await ourOptions(setup));
      return addOverrides(app.rateLimiter, setup);
    }
    case '@fastify/rate-limit':
    case ROOMY_PEER: {
      assert.equal(setup.limits, 1, '@fastify/rate-limit applies one limit per request.');
      const { default: rateLimit } = await import('@fastify/rate-limit');
      const cache = setup.limiter === ROOMY_PEER ? CLIENTS : undefined;
      await app.register(rateLimit, { max: LIMIT, timeWindow: WINDOW_MS, cache });
      return;
    }
    default:
      throw new Error(`Fastify has no contender named ${setup.limiter}.`);
  }
}
