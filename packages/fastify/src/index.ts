import type {
  FastifyInstance,
  FastifyPluginAsync,
  FastifyRegisterOptions,
  FastifyReply,
  FastifyRequest,
  HookHandlerDoneFunction,
} from 'fastify';
import fastifyPlugin from 'fastify-plugin';
import * as z from 'zod/mini';
import type { Attrs, Decision, Limiter, Rule } from 'rate-limiter-core';
import { oneOf } from 'rate-limiter-core/options';
import { type HttpLimiter, passEarly, RouteLimiters } from 'rate-limiter-http';
import { createHttpLimiter, type HttpOptions } from 'rate-limiter-limiter';
import { createDeferrer } from './deferral';
import { fastify } from './framework';
import { addHook, forStage, goOnIf, routeHooksOf, runLast, STAGES } from './hooks';
import { isPeerConfig } from './peer-config';
import { closeIfUpgradeFails } from './upgrade';

type OnLimited<A> = (request: FastifyRequest, reply: FastifyReply, decision: Decision<A>) => unknown;

type RouteOptions =
  | false
  | readonly Rule<FastifyRequest>[]
  | ((Rule<FastifyRequest> | { rules: readonly Rule<FastifyRequest>[] }) &
      Pick<RateLimitOptions, 'attrs' | 'skip' | 'headers' | 'message' | 'onLimited'>);

/** The field is never set. It only tells this plugin's type from any other. */
type Plugin = FastifyPluginAsync<RateLimitOptions> & { readonly '~rate-limiter-kit'?: true };

declare module 'fastify' {
  // Fastify takes the options' type from the plugin alone, so `A` needs a signature of its own.
  interface FastifyRegister<T> {
    <P extends Plugin, A extends object = Attrs>(
      plugin: P & ('~rate-limiter-kit' extends keyof P ? unknown : never),
      options: FastifyRegisterOptions<RateLimitOptions<A>>,
    ): T;
  }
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

export type RateLimitOptions<A = Attrs> = HttpOptions<FastifyRequest, OnLimited<A & Attrs>, A> & {
  /** The stage at which requests are decided. Default `'onRequest'`; the last two can read the body. */
  hook?: 'onRequest' | 'preParsing' | 'preValidation' | 'preHandler';
  /** Decide after every other hook of that stage, a route's own included. Default: in the order of registration. */
  afterHooks?: boolean;
};

const hookSchema = z.optional(oneOf(STAGES));
const afterHooksSchema = z.optional(z.boolean('must be true or false'));
const REGISTER_OPTIONS = ['prefix', 'logLevel', 'logSerializers'];
/** Marks the innermost plugin of a scope, which alone applies the routes' own rules. */
const OWNER = Symbol.for('rate-limiter-kit.fastify');

async function plugin(app: FastifyInstance, options: RateLimitOptions): Promise<void> {
  const ours = Object.fromEntries(
    Object.entries(options).filter(([name]) => !REGISTER_OPTIONS.includes(name)),
  );
  const httpLimiter = createHttpLimiter(fastify, ours, { hook: hookSchema, afterHooks: afterHooksSchema });
  const routes = new RouteLimiters(httpLimiter);
  const owns = (scope: FastifyInstance): boolean => scope.getDecorator(OWNER) === httpLimiter;

  if (!Object.hasOwn(app, OWNER))
    app.decorate(OWNER, httpLimiter).decorate('rateLimiter', httpLimiter.limiter);
  if (!app.hasRequestDecorator('rateLimit')) app.decorateRequest('rateLimit', undefined);
  // The server waits for open requests before `onClose`, so those in the queue are answered earlier.
  app.addHook('preClose', async () => httpLimiter.admission?.close());
  if (options.limiter === undefined) app.addHook('onClose', () => httpLimiter.limiter.close());

  function httpLimiterFor(
    scope: FastifyInstance,
    method: string,
    url: string,
    config: RouteOptions | undefined,
  ): HttpLimiter<FastifyRequest, FastifyReply> | undefined {
    if (config === undefined || config === null) return httpLimiter;
    if (config === false) return undefined;
    if (isPeerConfig(scope, config)) return httpLimiter;
    return owns(scope) ? routes.for(method, url, config) : undefined;
  }

  // Checks a route's rules at start-up. Routes declared before the plugin loaded are met at their first request.
  app.addHook('onRoute', function ({ method, url, config }) {
    if (!config?.rateLimit) return;
    for (const each of [method].flat()) httpLimiterFor(this, each, url, config.rateLimit);
  });

  function httpLimiterOf(request: FastifyRequest): HttpLimiter<FastifyRequest, FastifyReply> | undefined {
    const { config } = request.routeOptions;
    if (config?.rateLimit === undefined) return httpLimiter;
    const { server, method } = request;
    return httpLimiterFor(server, method, config.url ?? `${server.prefix}/*`, config.rateLimit);
  }

  const defer = createDeferrer();

  // A callback hook: not calling `done` is the one way to stop a request that works under every other hook.
  function decide(request: FastifyRequest, reply: FastifyReply, done: HookHandlerDoneFunction): void {
    closeIfUpgradeFails(request, reply);
    const mount = httpLimiterOf(request);
    if (mount === undefined) return done();
    const canDefer = routeHooksOf(request) !== undefined;
    goOnIf(canDefer ? passEarly(mount, request, reply, defer) : mount.pass(request, reply), done);
  }

  const stage = hookSchema.parse(options.hook) ?? 'onRequest';
  const last = forStage(stage, decide);

  function decideLast(request: FastifyRequest, reply: FastifyReply, done: HookHandlerDoneFunction): void {
    const route = routeHooksOf(request);
    if (route === undefined) return decide(request, reply, done);
    runLast(route, stage, last);
    done();
  }

  addHook(app, stage, options.afterHooks ? decideLast : decide);
}

/** Plugin for Fastify 5; any other version refuses to load it. It covers every route in the scope that registers it, and 404s. */
export const rateLimit: Plugin = fastifyPlugin(plugin, {
  name: 'rate-limiter-kit',
  fastify: '5.x',
});
