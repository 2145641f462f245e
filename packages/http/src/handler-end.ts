import type { ServerResponse } from 'node:http';
import type { Readable } from 'node:stream';
import { type Cancel, platform } from 'rate-limiter-core/platform';
import type { OnHandlerEnd } from './framework';

/** Calls `listener` after each call of the method, on this response alone. */
function afterCall(response: ServerResponse, name: 'end' | 'write', listener: () => void): void {
  const original = Reflect.get(response, name) as (...args: unknown[]) => unknown;
  Reflect.set(response, name, (...args: unknown[]): unknown => {
    try {
      return original.apply(response, args);
    } finally {
      listener();
    }
  });
}

function isEventStream(response: ServerResponse & { _header?: string }): boolean {
  // Headers that were all given to `writeHead` are kept only as text.
  const type = response.getHeader('content-type') ?? /^content-type:(.*)/im.exec(response._header ?? '')?.[1];
  return response.headersSent && /^\s*text\/event-stream/i.test(String(type));
}

/**
 * Learns when the app is done with a response whose client has left. Such a response emits neither `finish` nor `close`
 * again, and on a cancelled HTTP/2 stream `end()` leaves no trace at all. So this watches the call itself.
 */
export function whenAppEnds(
  response: ServerResponse,
  callback: OnHandlerEnd,
  longestMs: number,
  quietMs: number | undefined,
): void {
  if (response.writableEnded) return callback(true);
  let isOver = false;
  let cancelQuiet: Cancel | undefined;
  const stop = (ended: boolean): void => {
    if (isOver) return;
    isOver = true;
    cancelLimit();
    cancelQuiet?.();
    callback(ended);
  };
  const onEnd = (): void => stop(true);
  const cancelLimit = platform.clock.inBackground(longestMs, () => stop(false));

  afterCall(response, 'end', onEnd);
  // Middleware that defers the end has kept the original method.
  response.once('prefinish', onEnd);

  // Nothing reads a piped source any more. One that is being destroyed closes when its work has stopped.
  const onSource = (source: Readable): void =>
    platform.clock.nextTurn(() =>
      source.destroyed && source.closed === false ? source.once('close', onEnd) : onEnd(),
    );
  response.once('unpipe', onSource).once('pipe', onSource);

  // The handler of an event stream seldom ends it. It just stops writing.
  if (quietMs === undefined) return;
  const awaitQuiet = (): void => {
    cancelQuiet?.();
    if (!isOver && isEventStream(response)) cancelQuiet = platform.clock.inBackground(quietMs, onEnd);
  };
  afterCall(response, 'write', awaitQuiet);
  awaitQuiet();
}

/** For a framework whose handlers return a promise. Its adapter calls `notify` when that has settled. */
export class HandlerEndListeners {
  private readonly callbacks: OnHandlerEnd[] = [];

  add(callback: OnHandlerEnd): void {
    this.callbacks.push(callback);
  }

  readonly notify = (): void => {
    while (this.callbacks.length > 0) this.callbacks.pop()!(true);
  };
}
