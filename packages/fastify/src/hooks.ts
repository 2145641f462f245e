import type { FastifyInstance, FastifyReply, FastifyRequest, HookHandlerDoneFunction } from 'fastify';

export const STAGES = ['onRequest', 'preParsing', 'preValidation', 'preHandler'] as const;
type Stage = (typeof STAGES)[number];
type Hook = (request: FastifyRequest, reply: FastifyReply, done: HookHandlerDoneFunction) => void;

/** A `preParsing` hook gets the payload before `done`. Fastify calls the other stages alike. */
function forStage(stage: Stage, hook: Hook): Hook {
  if (stage !== 'preParsing') return hook;
  const withPayload = (
    request: FastifyRequest,
    reply: FastifyReply,
    _payload: unknown,
    done: HookHandlerDoneFunction,
  ): void => hook(request, reply, done);
  return withPayload as unknown as Hook;
}

/** Runs `hook` for every request of the scope, after the hooks that were added before it. */
export function addHook(app: FastifyInstance, stage: Stage, hook: Hook): void {
  app.addHook(stage as 'onRequest', forStage(stage, hook));
}

/**
 * Runs `hook` after every other hook of a route. Fastify shows a plugin neither the 404 handlers nor the routes that
 * were declared before it loaded, so `fallback` runs for those, where `addHook` would put it.
 */
export function addLastHook(app: FastifyInstance, stage: Stage, hook: Hook, fallback: Hook): void {
  const hasHook = Symbol('rate-limiter-kit.afterHooks');
  const last = forStage(stage, hook);

  app.addHook('onRoute', function (route) {
    const hooks = route as Partial<Record<Stage, Hook | Hook[]>>;
    // A new list, because routes may share the one that the app gave.
    const putLast = (): void => {
      hooks[stage] = [...[hooks[stage] ?? []].flat().filter((other) => other !== last), last];
    };
    route.config = { ...route.config, [hasHook]: true } as typeof route.config;
    putLast();
    // The `onRoute` hooks of later plugins may add to the list, or replace it.
    void this.after(putLast);
  });

  addHook(app, stage, (request, reply, done) => {
    if (hasHook in (request.routeOptions.config ?? {})) done();
    else fallback(request, reply, done);
  });
}
