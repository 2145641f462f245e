import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Reader } from '../keys/request-context';
import type { Decision } from '../types';

/** All that an adapter tells the core about its framework. */
export interface Framework<Req, Res> extends Pick<Reader<Req>, 'paths'> {
  /** Whether a subject that was given to the limiter is this framework's request. */
  isRequest(subject: object): boolean;
  rawRequest(request: Req): IncomingMessage;
  rawResponse(response: Res): ServerResponse;
  headers(request: Req): IncomingMessage['headers'];
  /** The socket's address. */
  peer(request: Req): string | undefined;
  /** The client's address by the framework's own setting. `forwarded` says whether a proxy's header is there. */
  ip(request: Req, peer: string | undefined, forwarded: boolean): string | undefined;
  trustsEveryHop(request: Req): boolean;
  attach(request: Req, decision: Decision): void;
  headersSent(response: Res): boolean;
  setHeader(response: Res, name: string, value: string): void;
  setStatus(response: Res, status: number): void;
  send(response: Res, contentType: string, body: string): void;
  /** What `onLimited` receives before the decision. */
  callbackArguments(request: Req, response: Res): unknown[];
}
