import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Context } from 'hono';
import { type Framework, overNodeHttp, overWeb, type PendingResponse } from 'rate-limiter-core/internal';

interface NodeBindings {
  incoming: IncomingMessage;
  outgoing: ServerResponse;
}

/** What each runtime's server gives Hono as `c.env`. An app that has bindings of its own passes it as `server`. */
interface Bindings extends Partial<NodeBindings> {
  server?: Bindings;
  requestIP?(request: Request): { address: string } | null;
  remoteAddr?: { hostname?: string };
}

function serverOf(c: Context): Bindings | undefined {
  const env = c.env as Bindings | undefined;
  return env?.server ?? env;
}

/** A WebSocket handshake has `incoming` alone. */
function nodeBindingsOf(c: Context): NodeBindings | undefined {
  const server = serverOf(c);
  return server?.incoming && server.outgoing ? (server as NodeBindings) : undefined;
}

const node = overNodeHttp<NodeBindings, NodeBindings>(
  ({ incoming }) => incoming,
  ({ outgoing }) => outgoing,
);

/**
 * What Hono's server knows about the connection. On Node the request's signal is not enough: it does not fire for a
 * pipelined request that is still queued, so that request would run for nobody and its body would keep its slot.
 */
export const connection: Pick<
  Framework<Context, PendingResponse>,
  'peer' | 'isConnected' | 'hasLeft' | 'onEnd' | 'waitsForClient'
> = {
  peer(c) {
    const server = serverOf(c);
    return (
      server?.incoming?.socket?.remoteAddress ??
      server?.requestIP?.(c.req.raw)?.address ??
      server?.remoteAddr?.hostname
    );
  },
  isConnected: (c) => serverOf(c)?.incoming?.socket?.destroyed !== true,
  hasLeft(c, pending) {
    const bindings = nodeBindingsOf(c);
    return overWeb.hasLeft(c, pending) || (bindings !== undefined && node.hasLeft(bindings, bindings));
  },
  waitsForClient(c) {
    const bindings = nodeBindingsOf(c);
    return bindings !== undefined && node.waitsForClient(bindings, bindings);
  },
  onEnd(c, pending, callback, holdsSlots) {
    overWeb.onEnd(c, pending, callback, holdsSlots);
    const bindings = nodeBindingsOf(c);
    if (bindings !== undefined) node.onEnd(bindings, bindings, (status) => pending.end(status), holdsSlots);
  },
};
