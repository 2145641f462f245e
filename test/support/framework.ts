import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Server } from 'node:net';
import type { Decision, Limiter } from 'rate-limiter-kit';

/** Loose on purpose: one object goes to every adapter, and some tests pass wrong values. */
export type LimitOptions = Record<string, unknown>;

/** One request, seen the same way in every framework. */
export interface Exchange {
  req: IncomingMessage;
  res: ServerResponse;
  readonly decision: Decision | undefined;
  readonly body: unknown;
  setHeader(name: string, value: string): void;
  /** Without a status, the one already on the response stays. */
  send(text: string, status?: number): void;
}

/** The app that each framework builds: `before`, the limiters in order, then `handler` for every path. */
export interface Blueprint {
  http2: boolean;
  limits: LimitOptions[];
  /** Turns on the framework's own proxy setting, for every hop or for the nearest. */
  frameworkTrusts?: 'all' | 'nearest';
  /** Parses the JSON body before the limiters run instead of after. */
  parseBodyFirst?: boolean;
  before(exchange: Exchange): void;
  handler(exchange: Exchange): Promise<void>;
  /** Called from the app's own error handler, which then answers 500. */
  onError(error: unknown): void;
}

export interface Framework {
  build(blueprint: Blueprint): Promise<{ server: Server; limiters: Limiter[] }>;
  /** The headers of what callbacks receive as the request, where that has no `headers` object. */
  headersOf?(request: unknown): IncomingMessage['headers'];
  /** Gives a callback the signature that this framework's `onLimited` has. */
  onLimited(callback: (exchange: Exchange, decision: Decision) => unknown): unknown;
}
