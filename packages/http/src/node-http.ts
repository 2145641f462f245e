import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Http2ServerResponse } from 'node:http2';
import type { Framework, OnHandlerEnd, ResponseLifecycle } from './framework';
import { whenAppEnds } from './handler-end';

type NodeParts<Req, Res> = ResponseLifecycle<Req, Res> &
  Pick<
    Framework<Req, Res>,
    'identity' | 'method' | 'header' | 'peer' | 'isConnected' | 'headersSent' | 'end' | 'ignoreWrites'
  >;

/** What is the same in every framework that wraps Node's own request and response. */
export function overNodeHttp<Req, Res>(
  rawRequest: (request: Req) => IncomingMessage,
  rawResponse: (response: Res) => ServerResponse,
): NodeParts<Req, Res> {
  return {
    identity: rawRequest,
    method: (request) => rawRequest(request).method ?? '',
    header: (request, name) => rawRequest(request).headers[name],
    peer: (request) => rawRequest(request).socket?.remoteAddress,
    isConnected: (request) => rawRequest(request).socket?.destroyed === false,
    headersSent: (response) => rawResponse(response).headersSent,
    end: (response) => void rawResponse(response).end(),
    ignoreWrites: (response) => ignoreWrites(rawResponse(response)),
    hasEnded: (response) => rawResponse(response).writableEnded,
    hasLeft: (request, response) => hasLeft(rawRequest(request), rawResponse(response)),
    onEnd: (request, response, callback) =>
      onEnd(rawRequest(request), rawResponse(response), (status) => void callback(status)),
    onHandlerEnd: (request, response, callback, afterLeavingMs, quietMs) =>
      onHandlerEnd(rawRequest(request), rawResponse(response), callback, afterLeavingMs, quietMs),
    waitsForClient: (request, response) => waitsForClient(rawRequest(request), rawResponse(response)),
  };
}

/** One `close` listener for each socket, however many requests are pipelined on it. */
const watchers = new WeakMap<object, Set<() => void>>();

function streamOf(response: ServerResponse): Http2ServerResponse['stream'] | undefined {
  return (response as Partial<Pick<Http2ServerResponse, 'stream'>>).stream;
}

/** The request's own `close` says nothing: it also fires when the body has been read. */
function hasLeft(request: IncomingMessage, response: ServerResponse): boolean {
  return streamOf(response)?.destroyed ?? (response.destroyed || request.socket?.destroyed === true);
}

function onEnd(
  request: IncomingMessage,
  response: ServerResponse,
  callback: (status?: number) => void,
): void {
  if (hasLeft(request, response)) return callback();
  const isHttp2 = streamOf(response) !== undefined;
  // A pipelined response that is still queued hears nothing of its connection's end.
  // On a serverless host the socket may be a plain object, which never closes.
  const siblings =
    !isHttp2 && typeof request.socket?.once === 'function' ? watchersOf(request.socket) : undefined;
  const end = (completed: boolean): void => {
    response.off('finish', onFinish).off('close', onClose);
    if (siblings?.delete(onClose) !== false) callback(completed ? response.statusCode : undefined);
  };
  // HTTP/2 also emits `finish` for a cancelled stream. Serverless hosts emit it before `writableEnded` is true.
  const onFinish = (): void => end(!isHttp2 || response.writableEnded);
  const onClose = (): void => end(response.writableEnded);
  siblings?.add(onClose);
  response.on('finish', onFinish).on('close', onClose);
}

function onHandlerEnd(
  request: IncomingMessage,
  response: ServerResponse,
  callback: OnHandlerEnd,
  afterLeavingMs: number,
  quietMs: number | undefined,
): void {
  const onClose = (): void => {
    // Whoever takes an upgrade never ends its response, and is done when the connection closes.
    if (Reflect.get(response, 'writableEnded') || isUpgrade(request)) callback(true, true);
    else whenAppEnds(response, callback, afterLeavingMs, quietMs);
  };
  // Under "overload" every request comes here, so one listener must do where it can. See the Express adapter on `Reflect`.
  const hasOpenSocket = Reflect.get(response, 'socket')?.destroyed === false;
  // A cancelled HTTP/2 stream emits `finish` first, and a piped source is let go at that.
  if (hasOpenSocket && Reflect.get(response, 'stream') === undefined)
    Reflect.get(response, 'on').call(response, 'close', onClose);
  else onEnd(request, response, (status) => (status === undefined ? onClose() : callback(true, true)));
}

const WRITERS = ['setHeader', 'setHeaders', 'appendHeader', 'removeHeader', 'writeHead', 'write', 'end'];

function ignoreWrites(response: ServerResponse): void {
  for (const name of WRITERS) Reflect.set(response, name, () => response);
}

function isUpgrade(request: IncomingMessage & { upgrade?: boolean }): boolean {
  return request.upgrade === true;
}

function waitsForClient(request: IncomingMessage, response: ServerResponse): boolean {
  if (response.headersSent || isUpgrade(request)) return true;
  const stream = streamOf(response);
  // An HTTP/2 request is `complete` only once the app has read it.
  return stream === undefined ? request.complete === false : stream.state.remoteClose === 0;
}

function watchersOf(socket: IncomingMessage['socket']): Set<() => void> {
  let callbacks = watchers.get(socket);
  if (callbacks === undefined) {
    watchers.set(socket, (callbacks = new Set()));
    socket.once('close', () => callbacks!.forEach((callback) => callback()));
  }
  return callbacks;
}
