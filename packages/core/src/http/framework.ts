import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Reader } from '../keys/visit';
import type { Decision } from '../types';

/** All that an adapter tells the core about its framework. */
export interface Framework<Req, Res> extends Pick<Reader<Req>, 'paths'> {
  rawRequest(request: Req): IncomingMessage;
  rawResponse(response: Res): ServerResponse;
  /** The client's address by the framework's own proxy setting. */
  ip(request: Req): string | undefined;
  trustsEveryHop(request: Req): boolean;
  decisionOn(request: Req): Decision | null | undefined;
  attach(request: Req, decision: Decision): void;
  setHeader(response: Res, name: string, value: string): void;
  setStatus(response: Res, status: number): void;
  send(response: Res, contentType: string, body: string): void;
  /** What `onLimited` receives before the decision. */
  callbackArguments(request: Req, response: Res): unknown[];
}
