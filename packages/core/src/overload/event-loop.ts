import { performance } from 'node:perf_hooks';
import { clearTimeout, setImmediate, setTimeout } from 'node:timers';
import { outsideRequest } from '../async-context';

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

// A test's fake timers replace the globals, and must not leave requests waiting forever.
export const realEventLoop: EventLoop = {
  nowMs: () => performance.now(),
  idleMs(): number {
    const { idle = 0, active = 0 } = performance.eventLoopUtilization?.() ?? {};
    return active > 0 ? idle : NaN;
  },
  afterInput: (callback) => void outsideRequest(() => setImmediate(callback)),
  after(delayMs, callback): () => void {
    const timer = outsideRequest(() => setTimeout(callback, delayMs));
    return () => clearTimeout(timer);
  },
};
