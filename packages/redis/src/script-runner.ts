import { performance } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { Deadline, type Timeout, TimeoutError, totalMsOf, type WaitClock } from 'rate-limiter-core/internal';
import type { Connection, ScriptCall } from './connection';
import type { Script } from './scripts';

const CONNECT_POLL_MS = 5;

/** Runs the scripts that are no decision. Their failure is no outage. */
export class ScriptRunner {
  constructor(
    private readonly connection: Connection,
    private readonly waitClockOf: (node: string) => WaitClock,
  ) {}

  /** Until a client is ready, it does not know its nodes, and would put calls in its offline queue. */
  async connected(timeout: Timeout): Promise<void> {
    const endMs = performance.now() + totalMsOf(timeout);
    while (this.connection.state() !== 'ready') {
      if (performance.now() >= endMs) throw new Error('The Redis client is not connected.');
      await sleep(CONNECT_POLL_MS);
    }
  }

  /** The call's keys are in one slot. `onSettled` hears when the client is done with it, which may be long after a timeout. */
  run(script: Script, call: ScriptCall, timeout: Timeout, onSettled?: () => void): Promise<unknown> {
    const { connection } = this;
    const clock = this.waitClockOf(connection.nodeOf(connection.slotOf(call.keys[0]!)));
    return new Promise((resolve, reject) => {
      const deadline = new Deadline(timeout, clock, (limitMs) => reject(new TimeoutError('Redis', limitMs)));
      connection
        .run(script, call)
        .then((reply) => {
          clock.noteReply();
          resolve(reply);
        }, reject)
        .finally(() => {
          deadline.close();
          onSettled?.();
        });
    });
  }
}
