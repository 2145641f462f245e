import type { ServerResponse } from 'node:http';
import { clearTimeout, setTimeout } from 'node:timers';
import { outsideRequest } from '../async-context';
import type { OnHandlerEnd } from './framework';

const FIRST_POLL_MS = 5;
const LONGEST_POLL_MS = 1000;
const POLL_GROWTH = 1.5;

/**
 * Learns when the app ends a response whose client has left. Such a response emits neither `finish` nor `close` again.
 * On a cancelled HTTP/2 stream `end()` leaves no trace at all, so there only the time limit applies.
 */
export function whenAppEnds(response: ServerResponse, callback: OnHandlerEnd, longestMs: number): void {
  if (response.writableEnded) return callback(true);
  let timer: NodeJS.Timeout | undefined;
  const stop = (ended: boolean): void => {
    clearTimeout(timer);
    response.off('prefinish', onEnd);
    callback(ended);
  };
  const onEnd = (): void => stop(true);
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
