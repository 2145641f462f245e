import fastify, { type FastifyInstance, type FastifyReply, type FastifyRequest } from 'fastify';
import type { Decision, Limiter } from 'rate-limiter-kit';
import { rateLimit } from 'rate-limiter-kit/fastify';
import type { Exchange, Framework } from './framework';

export const exchangeOf = (request: FastifyRequest, reply: FastifyReply): Exchange => ({
  req: request.raw,
  res: reply.raw,
  get decision() {
    return request.rateLimit ?? undefined;
  },
  get body() {
    return request.body;
  },
  setHeader: (name, value) => void reply.header(name, value),
  send: (text, status = reply.statusCode) => void reply.code(status).type('text/plain').send(text),
});

export const fastifyFramework: Framework = {
  async build({ http2, limits, frameworkTrusts, parseBodyFirst, before, handler, onError }) {
    // Fastify trusts nobody when given a hop count, so the nearest proxy is named by address.
    const trustProxy = frameworkTrusts === 'nearest' ? '127.0.0.1' : frameworkTrusts === 'all';
    const app = fastify({ trustProxy, ...(http2 && { http2 }) } as never) as unknown as FastifyInstance;

    app.setErrorHandler((error, _request, reply) => {
      onError(error);
      void reply.code(500).send('app error');
    });
    app.addHook('onRequest', (request, reply, done) => {
      before(exchangeOf(request, reply));
      done();
    });

    // Each further limiter goes in a scope inside the last, where it has its own `rateLimiter`.
    const limiters: Limiter[] = [];
    const mount = async (scope: FastifyInstance, [options, ...rest]: typeof limits) => {
      await scope.register(rateLimit, { ...(parseBodyFirst && { hook: 'preHandler' }), ...options } as never);
      limiters.push(scope.rateLimiter);
      if (rest.length > 0) await scope.register((inner) => mount(inner, rest));
      else
        scope.all('/*', (request, reply) => {
          handler(exchangeOf(request, reply)).catch((error) => reply.send(error));
        });
    };
    await mount(app, limits);
    await app.ready();
    return { server: app.server, limiters };
  },
  onLimited: (callback) => (request: FastifyRequest, reply: FastifyReply, decision: Decision) =>
    callback(exchangeOf(request, reply), decision),
};
