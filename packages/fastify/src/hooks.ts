import type { FastifyInstance, FastifyReply, FastifyRequest, HookHandlerDoneFunction } from 'fastify';

export const STAGES = ['onRequest', 'preParsing', 'preValidation', 'preHandler'] as const;
type Stage = (typeof STAGES)[number];
export type Hook = (request: FastifyRequest, reply: FastifyReply, done: HookHandlerDoneFunction) => void;
export type OnSend = (
  request: FastifyRequest,
  reply: FastifyReply,
  payload: unknown,
  done: (error: null, payload?: unknown) => void,
) => void;

/** The hooks that Fastify runs for one route, or for one 404 handler. */
export type RouteHooks = Record<Stage, Hook[] | null> & { onSend: OnSend[] | null };

/** A `preParsing` hook gets the payload before `done`. Fastify calls the other stages alike. */
export function forStage(stage: Stage, hook: Hook): Hook {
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

let routeField: symbol | undefined;

/**
 * Reads a private field, so a later Fastify may give nothing. `onRoute` would miss the 404 handlers and the routes that
 * were declared before the plugin loaded, and would add hooks to routes that never need them.
 */
export function routeHooksOf(request: FastifyRequest): RouteHooks | undefined {
  routeField ??= Object.getOwnPropertySymbols(request).find(
    ({ description }) => description === 'fastify.context',
  );
  return routeField && (Reflect.get(request, routeField) as RouteHooks | undefined);
}

/** Makes `hook` follow a route's other hooks from now on, also for a request that is already at that stage. */
export function runLast(route: RouteHooks, stage: Stage, hook: Hook): void {
  const hooks = (route[stage] ??= []);
  if (!hooks.includes(hook)) hooks.push(hook);
}

export function goOnIf(passed: boolean | Promise<boolean>, done: HookHandlerDoneFunction): void {
  if (passed === true) done();
  else if (passed !== false) goOnLater(passed, done);
}

function goOnLater(passed: Promise<boolean>, done: HookHandlerDoneFunction): void {
  passed.then((goOn) => goOn && done(), done);
}
