import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Http2ServerRequest, Http2ServerResponse } from 'node:http2';
import type { Duplex } from 'node:stream';
import type { AttrName, Attrs, Decision, Limiter } from 'rate-limiter-core';
import { createHttpLimiter, type HttpOptions } from 'rate-limiter-limiter';
import { node } from './framework';
import { passUpgrade } from './upgrade';

declare module 'http' {
  interface IncomingMessage {
    /** The decision on this request, once a limiter has seen it. */
    rateLimit?: Decision;
  }
}

declare module 'http2' {
  interface Http2ServerRequest {
    /** The decision on this request, once a limiter has seen it. */
    rateLimit?: Decision;
  }
}

/** Under HTTP/2, functions receive `Http2ServerRequest` and `Http2ServerResponse`, which have nearly the same members. */
export type RateLimitOptions<A = Attrs, R = unknown, N extends string = never> = HttpOptions<
  IncomingMessage,
  (req: IncomingMessage, res: ServerResponse, decision: Decision<A & Attrs>) => unknown,
  A,
  R,
  N
>;

type Limit<A> = {
  /** Resolves to whether the request may go on. If not, it has been answered, or its client has left. */
  (req: IncomingMessage | Http2ServerRequest, res: ServerResponse | Http2ServerResponse): Promise<boolean>;
  /** The same for a server's `'upgrade'` event. A refused socket is answered and closed. */
  upgrade(req: IncomingMessage, socket: Duplex): Promise<boolean>;
  limiter: Limiter<IncomingMessage, A>;
};

/** A limiter for a plain `node:http` or `node:http2` server. */
export function rateLimit<A extends object = Attrs, R = unknown, N extends AttrName<R> = never>(
  options: RateLimitOptions<A, R, N>,
): Limit<A & Attrs> {
  const httpLimiter = createHttpLimiter(node, options);
  const limit = async (req: unknown, res: unknown): Promise<boolean> =>
    httpLimiter.pass(req as IncomingMessage, res as ServerResponse);

  const upgrade = (req: IncomingMessage, socket: Duplex): Promise<boolean> =>
    passUpgrade(httpLimiter, req, socket);

  return Object.assign(limit, { upgrade, limiter: httpLimiter.limiter }) as Limit<A & Attrs>;
}
