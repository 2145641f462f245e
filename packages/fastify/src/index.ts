import type {
  FastifyInstance,
  FastifyPluginAsync,
  FastifyReply,
  FastifyRequest,
  HookHandlerDoneFunction,
} from 'fastify';
import fastifyPlugin from 'fastify-plugin';
import type { Decision, HttpOptions, Limiter, Rule } from 'rate-limiter-core';
import { createGate, type Gate, oneOf, RouteGates } from 'rate-limiter-core/internal';
import { fastify } from './framework';

type OnLimited = (request: FastifyRequest, reply: FastifyReply, decision: Decision) => unknown;

type RouteOptions =
  | false
  | readonly Rule<FastifyRequest>[]
  | ((Rule<FastifyRequest> | { rules: readonly Rule<FastifyRequest>[] }) &
      Pick<RateLimitOptions, 'attrs' | 'skip' | 'headers' | 'message' | 'onLimited'>);

declare module 'fastify' {
  interface FastifyInstance {
    rateLimiter: Limiter<FastifyRequest>;
  }
  interface FastifyRequest {
    /** The decision on this request, once a limiter has seen it. */
    rateLimit?: Decision;
  }
  interface FastifyContextConfig {
    /** `false` for no limit, or rules that replace the plugin's on this route. */
    rateLimit?: RouteOptions;
  }
}

export type RateLimitOptions = HttpOptions<FastifyRequest, OnLimited> & {
  /** The stage at which requests are decided. Default `'onRequest'`; the last two can read the body. */
  hook?: 'onRequest' | 'preParsing' | 'preValidation' | 'preHandler';
};

const hookSchema = oneOf(['onRequest', 'preParsing', 'preValidation', 'preHandler']).optional();
const REGISTER_OPTIONS = ['prefix', 'logLevel', 'logSerializers'];
/** Marks the innermost plugin of a scope, which alone applies the routes' own rules. */
const OWNER = Symbol.for('rate-limiter-kit.fastify');

async function plugin(app: FastifyInstance, options: RateLimitOptions): Promise<void> {
  const ours = Object.fromEntries(
    Object.entries(options).filter(([name]) => !REGISTER_OPTIONS.includes(name)),
  );
  const gate = createGate(fastify, ours, { hook: hookSchema });
  const routes = new RouteGates(gate);
  const owns = (scope: FastifyInstance): boolean => scope.getDecorator(OWNER) === gate;

  if (!Object.hasOwn(app, OWNER)) app.decorate(OWNER, gate).decorate('rateLimiter', gate.limiter);
  if (!app.hasRequestDecorator('rateLimit')) app.decorateRequest('rateLimit', undefined);
  if (options.limiter === undefined) app.addHook('onClose', () => gate.limiter.close());

  // Checks a route's rules at start-up. Routes declared before the plugin loaded are met at their first request.
  app.addHook('onRoute', function ({ method, url, config }) {
    if (!config?.rateLimit || !owns(this)) return;
    for (const each of [method].flat()) routes.for(each, url, config.rateLimit);
  });

  function gateOf(request: FastifyRequest): Gate<FastifyRequest, FastifyReply> | undefined {
    const { config } = request.routeOptions;
    if (config?.rateLimit === undefined) return gate;
    if (config.rateLimit === false || !owns(request.server)) return undefined;
    return routes.for(request.method, config.url ?? `${request.server.prefix}/*`, config.rateLimit);
  }

  // A callback hook: not calling `done` is the one way to stop a request that works under every other hook.
  function decide(request: FastifyRequest, reply: FastifyReply, done: HookHandlerDoneFunction): void {
    const passed = gateOf(request)?.pass(request, reply) ?? true;
    if (passed === true) done();
    else if (passed !== false) passed.then((goOn) => goOn && done(), done);
  }

  const hook = hookSchema.parse(options.hook) ?? 'onRequest';
  if (hook === 'preParsing')
    app.addHook(hook, (request, reply, _payload, done) => decide(request, reply, done));
  else app.addHook(hook as 'onRequest', decide);
}

/** Plugin for Fastify 5. It covers every route in the scope that registers it, and 404s. */
export const rateLimit: FastifyPluginAsync<RateLimitOptions> = fastifyPlugin(plugin, {
  name: 'rate-limiter-kit',
  fastify: '5.x',
});
