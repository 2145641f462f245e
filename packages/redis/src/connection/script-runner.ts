import type { Timeout } from 'rate-limiter-core';
import { sleep } from 'rate-limiter-core/platform';
import { Deadline, TimeoutError, type WaitClock } from 'rate-limiter-store';
import type { ScriptCall } from '../clients/client';
import type { Script } from '../scripts';
import type { Connection } from './connection';
import type { Shards } from './shards';

export const CONNECT_POLL_MS = 5;
export const NOT_CONNECTED = 'The Redis client is not connected.';

/** Runs the scripts that are no decision. Their failure is no outage. */
export class ScriptRunner {
  constructor(
    private readonly connection: Connection,
    private readonly shards: Shards,
    private readonly waitClockOf: (hashSlot: number) => WaitClock,
  ) {}

  /** Until a client is ready, it does not know its nodes, and would put calls in its offline queue. */
  async connected(timeout: Timeout): Promise<void> {
    const { connection } = this;
    await this.within(timeout, 0, async (clock, deadline) => {
      while (deadline.open && connection.client.state() === 'connecting') await sleep(CONNECT_POLL_MS);
      if (connection.client.state() !== 'ready') throw new Error(NOT_CONNECTED);
      await this.shards.survey(() => clock.noteReply());
    });
  }

  /** The call's keys are in one hash slot. `onSettled` hears when the client is done with it, which may be long after a timeout. */
  run(script: Script, call: ScriptCall, timeout: Timeout, onSettled?: () => void): Promise<unknown> {
    return this.within(timeout, this.shards.hashSlotOf(call.keys[0]!), async (clock) => {
      const onResend = (): void => clock.noteReply();
      const reply = await this.connection.client.run(script, { ...call, onResend }).finally(onSettled);
      clock.noteReply();
      return reply;
    });
  }

  private within<T>(
    timeout: Timeout,
    hashSlot: number,
    work: (clock: WaitClock, deadline: Deadline) => Promise<T>,
  ): Promise<T> {
    const clock = this.waitClockOf(hashSlot);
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
