import type { FastifyReply, FastifyRequest } from 'fastify';
import { countIfAnswered, type Deferred } from './answered';
import { goOnIf, type Hook, routeHooksOf, runLast } from './hooks';

/** Gives one plugin its way to decide deferred rules after all of a route's hooks. */
export function createDeferrer(): (deferred: Deferred, request: FastifyRequest, reply: FastifyReply) => void {
  const waiting = new WeakMap<FastifyRequest, Deferred>();
  const decide: Hook = (request, _reply, done) =>
    goOnIf(waiting.get(request)?.pass(request.is404 ? 'notFound' : 'late') ?? true, done);
  return (deferred, request) => {
    waiting.set(request, deferred);
    runLast(routeHooksOf(request)!, 'preHandler', decide);
    countIfAnswered(deferred, request);
  };
}
