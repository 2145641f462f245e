import type { ServerResponse } from 'node:http';
import { countIfAnswered as onFastify, seemEnded } from 'rate-limiter-fastify/framework';
import type { DeferredRules } from 'rate-limiter-http';
import type { PlatformObject } from './options';

type Deferred = DeferredRules<PlatformObject, PlatformObject>;

/** Express has no hook before a response is sent, so this wraps `end` on the one response, as its middleware do. */
function onExpress(deferred: Deferred, response: ServerResponse): void {
  deferred.countAtEnd();
  const end = response.end.bind(response) as (...args: unknown[]) => ServerResponse;
  response.end = (...args: unknown[]): ServerResponse => {
    if (!deferred.isDue || response.headersSent) return end(...args);
    const send = (held: Awaited<typeof counted>): ServerResponse => {
      const refusal = held.release((name) => response.removeHeader(name));
      if (refusal === undefined) return end(...args);
      response.setHeader('content-length', Buffer.byteLength(refusal));
      return end(refusal, ...args.filter((arg) => typeof arg === 'function'));
    };
    const counted = deferred.countAnswered();
    if (!(counted instanceof Promise)) return send(counted);
    const restore = seemEnded(response);
    counted
      .then((held) => {
        restore();
        send(held);
      })
      .catch((error: Error) => response.destroy(error));
    return response;
  };
}

/** Counts a request that a later guard stops, in time to refuse it instead. */
export function countIfAnswered(deferred: Deferred, request: PlatformObject, response: PlatformObject): void {
  if (response.raw === undefined) onExpress(deferred, response);
  else onFastify(deferred, request);
}
