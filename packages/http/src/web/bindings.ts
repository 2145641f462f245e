import type { IncomingMessage, ServerResponse } from 'node:http';
import { platform } from 'rate-limiter-core/platform';

export interface NodeBindings {
  incoming: IncomingMessage;
  outgoing: ServerResponse;
}

/** What a server passes beside the request: `@hono/node-server`'s bindings, Bun's server or Deno's info. */
export interface Bindings extends Partial<NodeBindings> {
  server?: Bindings;
  requestIP?(request: Request): { address: string } | null;
  url?: URL;
  remoteAddr?: { hostname?: string };
}

/** An app that has bindings of its own passes the server's as `server`. Those of a Worker are all the app's own. */
export function bindingsOf(env: unknown): Bindings | undefined {
  if (platform.worker) return undefined;
  return (env as Bindings | undefined)?.server ?? (env as Bindings | undefined);
}

/** A WebSocket handshake has `incoming` alone. */
export function nodeBindingsOf(env: unknown): NodeBindings | undefined {
  const bindings = bindingsOf(env);
  return bindings?.incoming && bindings.outgoing ? (bindings as NodeBindings) : undefined;
}
