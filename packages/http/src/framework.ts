import type { Decision } from 'rate-limiter-core';
import type { Reader } from 'rate-limiter-core/keys';

/** How to read a framework's request. */
export interface RequestAccess<Req> extends Omit<Reader<Req>, 'address'> {
  /** Whether a subject that was given to the limiter is this framework's request. */
  isRequest(subject: object): boolean;
  /** An object that stands for the request at every mount. The rules applied so far are noted on it. */
  identity(request: Req): object;
  /** Whether V8 sees a new layout in each request, which makes its properties slow to read and to add. */
  readonly hasOwnLayouts?: boolean;
  /** The address of the connection's other end. */
  peer(request: Req): string | undefined;
  /** False once the connection has closed, when it may have forgotten that address. */
  isConnected(request: Req): boolean;
  /** The client's address by the framework's own setting. `forwarded` says whether a proxy's header is there. */
  ip(request: Req, peer: string | undefined, forwarded: boolean): string | undefined;
  /** Whether `ip` is the leftmost entry of the proxy's header, whoever sent it. Not so if the app has set its own. */
  trustsEveryHop(request: Req): boolean;
  /** The header that the framework's setting reads, in lower case, where that may be other than X-Forwarded-For. */
  proxyHeader?(request: Req): string | undefined;
  /** Puts the decision where the app's handlers find it. */
  attach(request: Req, decision: Decision): void;
}

/** How to write a framework's response. */
export interface ResponseAccess<Req, Res> {
  headersSent(response: Res): boolean;
  setHeader(response: Res, name: string, value: string): void;
  setStatus(response: Res, status: number): void;
  send(response: Res, contentType: string, body: string): void;
  /** Where `onLimited` returns the response instead of writing it: takes what it returned. */
  sendResult?(response: Res, result: unknown): void;
  /** Whether the app has given an answer, where that is sent only later. Otherwise `headersSent` tells. */
  hasAnswer?(response: Res): boolean;
  /** Makes an answer that comes too late do nothing, where it would throw. */
  ignoreWrites?(response: Res): void;
  /** Ends a response whose headers have been sent. */
  end(response: Res): void;
  /** What `onLimited` receives before the decision. */
  callbackArguments(request: Req, response: Res): unknown[];
}

/**
 * `ended` is false if the handler has not been seen to end, and is no longer waited for. `wasDelivered` says that the
 * response is over, and that its client stayed for it. `hasLeft` cannot tell that any more.
 */
export type OnHandlerEnd = (ended: boolean, wasDelivered?: boolean) => void;

/** How to learn that a response is over. */
export interface ResponseLifecycle<Req, Res> {
  /** Whether the app has ended the response. */
  hasEnded(response: Res): boolean;
  hasLeft(request: Req, response: Res): boolean;
  /**
   * Calls back once: with the status when the response has ended, or with none when the client left first.
   * The callback's promise resolves once the store has been told, and never rejects.
   * Unless `followsBody` is set, the status is all that it needs, and the body may still be on its way.
   */
  onEnd(
    request: Req,
    response: Res,
    callback: (status?: number) => Promise<unknown>,
    followsBody: boolean,
  ): void;
  /**
   * Call it just before the handler runs. It calls back when the handler is done, which may be long after its client has
   * left. Where the framework gives no promise for the handler, it waits `afterLeavingMs` at most once the client has left.
   * With `quietMs`, an event stream whose client has left is done there once it has written nothing for that long.
   */
  onHandlerEnd(
    request: Req,
    response: Res,
    callback: OnHandlerEnd,
    afterLeavingMs: number,
    quietMs?: number,
  ): void;
  /** Whether the response has begun or the request's body is still coming, so that the client sets the pace. */
  waitsForClient(request: Req, response: Res): boolean;
}

/** All that an adapter tells the core about its framework. Nothing in it needs Node's request and response. */
export type Framework<Req, Res> = RequestAccess<Req> & ResponseAccess<Req, Res> & ResponseLifecycle<Req, Res>;
