import { platform } from 'rate-limiter-core/platform';

/** All that the controller knows of time and of the process. A simulation brings its own. */
export interface EventLoop {
  nowMs(): number;
  /** The total time that it has waited with nothing to do. NaN where the runtime does not tell. */
  idleMs(): number;
  /** Calls back after the sockets have been read. Promises are settled between two such callbacks. */
  afterInput(callback: () => void): void;
  /** The result cancels the call. */
  after(delayMs: number, callback: () => void): () => void;
}

export const realEventLoop: EventLoop = {
  nowMs: () => platform.clock.nowMs(),
  idleMs: () => platform.idleMs(),
  afterInput: (callback) => platform.clock.nextTurn(callback),
  after: (delayMs, callback) => platform.clock.after(delayMs, callback),
};
