import type { CanActivate, ExecutionContext, Type } from '@nestjs/common';
import type { MaybePromise } from 'rate-limiter-core';
import { GUARDS, guardsOf, handlerOf, isHandler, methodsOf } from './discovery';

type Decide = () => MaybePromise<boolean>;

/** What each module's guard has left to decide, by the list of arguments that all the guards of a call share. */
const waiting = new WeakMap<object, Map<object, Decide>>();
const guarded = new WeakSet<object>();

async function decideAll(decisions: Iterable<Decide>): Promise<boolean> {
  for (const decide of decisions) if (!(await decide())) return false;
  return true;
}

/** An interceptor would come at the same time, but it slows every handler, and this costs one look-up. */
const lastGuard: CanActivate = {
  canActivate(context) {
    const decisions = waiting.get(context.getArgs());
    return decisions === undefined || decideAll(decisions.values());
  },
};

/** A handler's own guards run after all others. Call this before Nest reads them. */
export function addLastGuard(type: Type): void {
  for (const handler of methodsOf(type).map((method) => handlerOf(type, method))) {
    if (!isHandler(handler)) continue;
    const others = guardsOf(handler).filter((guard) => guard !== lastGuard);
    Reflect.defineMetadata(GUARDS, [...others, lastGuard], handler);
    guarded.add(handler);
  }
}

/** A handler that its constructor has bound has no guards of its own. */
export function hasLastGuard(context: ExecutionContext): boolean {
  return guarded.has(context.getHandler());
}

export function decideLast(context: ExecutionContext, owner: object, decide: Decide): void {
  const args = context.getArgs();
  waiting.set(args, (waiting.get(args) ?? new Map<object, Decide>()).set(owner, decide));
}

/** Takes back what `owner` left for the last guard. */
export function takeDeferred(context: ExecutionContext, owner: object): Decide | undefined {
  const decisions = waiting.get(context.getArgs());
  const decide = decisions?.get(owner);
  decisions?.delete(owner);
  return decide;
}
