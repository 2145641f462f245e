import { setTimeout as sleep } from 'node:timers/promises';
import type { Timeout } from 'rate-limiter-core';
import { Deadline, TimeoutError, type WaitClock } from 'rate-limiter-store';
import type { ScriptCall } from './connection';
import type { Script } from './scripts';
import type { ShardedConnection } from './sharding';

export const CONNECT_POLL_MS = 5;
export const NOT_CONNECTED = 'The Redis client is not connected.';

/** Runs the scripts that are no decision. Their failure is no outage. */
export class ScriptRunner {
  constructor(
    private readonly connection: ShardedConnection,
    private readonly waitClockOf: (node: string) => WaitClock,
  ) {}

  /** Until a client is ready, it does not know its nodes, and would put calls in its offline queue. */
  async connected(timeout: Timeout): Promise<void> {
    const { connection } = this;
    await this.within(timeout, 0, async (clock, deadline) => {
      while (deadline.open && connection.state() === 'connecting') await sleep(CONNECT_POLL_MS);
      if (connection.state() !== 'ready') throw new Error(NOT_CONNECTED);
      await connection.survey(() => clock.noteReply());
    });
  }

  /** The call's keys are in one slot. `onSettled` hears when the client is done with it, which may be long after a timeout. */
  run(script: Script, call: ScriptCall, timeout: Timeout, onSettled?: () => void): Promise<unknown> {
    return this.within(timeout, this.connection.slotOf(call.keys[0]!), async (clock) => {
      const onResend = (): void => clock.noteReply();
      const reply = await this.connection.run(script, { ...call, onResend }).finally(onSettled);
      clock.noteReply();
      return reply;
    });
  }

  private within<T>(
    timeout: Timeout,
    slot: number,
    work: (clock: WaitClock, deadline: Deadline) => Promise<T>,
  ): Promise<T> {
    const { connection } = this;
    const node = connection.nodeOf(slot);
    const clock = this.waitClockOf(node);
    clock.isConnecting ??= (): boolean => connection.isConnecting(node);
    return new Promise((resolve, reject) => {
      const deadline = new Deadline(timeout, clock, (limitMs) => {
        clock.suspect();
        reject(new TimeoutError('Redis', limitMs));
      });
      work(clock, deadline)
        .then(resolve, reject)
        .finally(() => deadline.close());
    });
  }
}
