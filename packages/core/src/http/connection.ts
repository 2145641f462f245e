import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Http2ServerResponse } from 'node:http2';

/** One `close` listener for each socket, however many requests are pipelined on it. */
const watchers = new WeakMap<object, Set<() => void>>();

function streamOf(response: ServerResponse): Http2ServerResponse['stream'] | undefined {
  return (response as Partial<Pick<Http2ServerResponse, 'stream'>>).stream;
}

/** The request's own `close` says nothing: it also fires when the body has been read. */
export function hasLeft(request: IncomingMessage, response: ServerResponse): boolean {
  return streamOf(response)?.destroyed ?? (response.destroyed || request.socket?.destroyed === true);
}

/** Calls back once: with the status when the response has ended, or with none when the client left first. */
export function onEnd(
  request: IncomingMessage,
  response: ServerResponse,
  callback: (status?: number) => void,
): void {
  if (hasLeft(request, response)) return callback();
  // A pipelined response that is still queued hears nothing of its connection's end.
  const siblings = streamOf(response) === undefined ? watchersOf(request.socket) : undefined;
  const end = (): void => {
    response.off('finish', end).off('close', end);
    if (siblings?.delete(end) !== false) callback(response.writableEnded ? response.statusCode : undefined);
  };
  siblings?.add(end);
  response.on('finish', end).on('close', end);
}

function watchersOf(socket: IncomingMessage['socket']): Set<() => void> {
  let callbacks = watchers.get(socket);
  if (callbacks === undefined) {
    watchers.set(socket, (callbacks = new Set()));
    socket.once('close', () => callbacks!.forEach((callback) => callback()));
  }
  return callbacks;
}
