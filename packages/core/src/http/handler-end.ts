import type { ServerResponse } from 'node:http';
import type { Http2ServerResponse, ServerHttp2Stream } from 'node:http2';
import { clearTimeout, setTimeout } from 'node:timers';
import { outsideRequest } from '../async-context';
import type { OnHandlerEnd } from './framework';

const FIRST_POLL_MS = 5;
const LONGEST_POLL_MS = 1000;
const POLL_GROWTH = 1.5;

const END_WATCHERS = Symbol.for('rate-limiter-kit.endWatchers');

/**
 * Once an HTTP/2 stream is cancelled, `end()` on its response emits nothing and leaves `writableEnded` false. All that it
 * does is to read the stream's `headRequest`, so this watches that field on the one dead stream, and keeps its value.
 * If a later Node stops reading it, the caller's time limit still applies. The result stops the watching.
 */
function watchCancelledStream(
  stream: ServerHttp2Stream & { headRequest?: boolean; [END_WATCHERS]?: Set<() => void> },
  onEnd: () => void,
): () => void {
  if (stream[END_WATCHERS] === undefined) {
    const { headRequest } = stream;
    const watchers = (stream[END_WATCHERS] = new Set<() => void>());
    const get = (): boolean | undefined => {
      watchers.forEach((watcher) => watcher());
      return headRequest;
    };
    Object.defineProperty(stream, 'headRequest', { configurable: true, get });
  }
  stream[END_WATCHERS].add(onEnd);
  return () => void stream[END_WATCHERS]!.delete(onEnd);
}

/** Learns when the app ends a response whose client has left. Such a response emits neither `finish` nor `close` again. */
export function whenAppEnds(response: ServerResponse, callback: OnHandlerEnd, longestMs: number): void {
  if (response.writableEnded) return callback(true);
  let timer: NodeJS.Timeout | undefined;
  const stop = (ended: boolean): void => {
    clearTimeout(timer);
    response.off('prefinish', onEnd);
    unwatch?.();
    callback(ended);
  };
  const onEnd = (): void => stop(true);
  const { stream } = response as Partial<Pick<Http2ServerResponse, 'stream'>>;
  const unwatch = stream && watchCancelledStream(stream, onEnd);
  const poll = (waitedMs: number, delayMs: number): void => {
    if (response.writableEnded || waitedMs >= longestMs) return stop(response.writableEnded);
    const nextMs = Math.min(delayMs * POLL_GROWTH, LONGEST_POLL_MS);
    const sleepMs = Math.min(delayMs, longestMs - waitedMs);
    timer = setTimeout(poll, sleepMs, waitedMs + sleepMs, nextMs).unref();
  };
  // `end()` emits this at once, unless the response is pipelined behind another.
  response.on('prefinish', onEnd);
  outsideRequest(() => poll(0, FIRST_POLL_MS));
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
