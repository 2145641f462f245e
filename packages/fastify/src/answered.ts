import type { FastifyReply, FastifyRequest } from 'fastify';
import type { DeferredRules } from 'rate-limiter-http';
import { type OnSend, routeHooksOf } from './hooks';
import { seemEnded } from './seem-ended';

export type Deferred = DeferredRules<FastifyRequest, FastifyReply>;

const watched = new WeakMap<FastifyRequest, Deferred[]>();

const onSend: OnSend = (request, reply, payload, done) => {
  const deferred = watched.get(request)?.find(({ isDue }) => isDue);
  if (deferred === undefined) return done(null, payload);
  const send = (held: Awaited<typeof counted>): void => {
    const refusal = held.release((name) => reply.removeHeader(name));
    if (refusal !== undefined) (payload as { destroy?: () => void } | null | undefined)?.destroy?.();
    onSend(request, reply, refusal ?? payload, done);
  };
  const counted = deferred.countAnswered();
  if (!(counted instanceof Promise)) return send(counted);
  const restore = seemEnded(reply.raw);
  void counted.then((held) => {
    restore();
    send(held);
  });
};

/** Counts a request that is answered before its deferred rules are due, in time to refuse it instead. */
export function countIfAnswered(deferred: Deferred, request: FastifyRequest): void {
  deferred.countAtEnd();
  const route = routeHooksOf(request);
  if (route === undefined) return;
  watched.set(request, [...(watched.get(request) ?? []), deferred]);
  // First, so that a hook that compresses gets the refusal. A new list, because other replies are part-way through the old.
  if (route.onSend?.includes(onSend) !== true) route.onSend = [onSend, ...(route.onSend ?? [])];
}
