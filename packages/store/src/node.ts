import { silenceMsOf, type Timeout } from 'rate-limiter-core';
import type { CallBatch } from './backend';
import { Breaker } from './breaker';
import type { Health } from './health';
import type { WaitClock } from './wait-clock';

/** What the nodes of one store have in common. */
export interface NodeContext {
  readonly health: Health;
  waitClockOf(node: string): WaitClock;
  /** A node that had failed is being called again. */
  onReachable(): void;
}

/** One server of a remote store. A subclass sends the batches, and tells this class how each one ended. */
export abstract class RemoteNode<Batch extends CallBatch> {
  readonly breaker: Breaker;
  readonly waitClock: WaitClock;
  protected readonly health: Health;
  /** That of the last batch that failed. A probe gets as long. */
  private timeout: Timeout = 0;

  constructor(
    protected readonly name: string,
    context: NodeContext,
  ) {
    this.health = context.health;
    this.waitClock = context.waitClockOf(name);
    this.breaker = new Breaker({
      probe: (): Promise<unknown> | undefined => this.probe(this.timeout),
      // A call can fail after the last limiter has closed.
      tick: (): void => (this.health.users.size === 0 ? this.breaker.endOutage() : this.review()),
      onDown: (error): void => this.health.down(this, error),
      onReachable: (): void => context.onReachable(),
      onUp: (): void => this.health.up(this),
    });
  }

  /** Each batch must get its answers, or fail, by a `Deadline`. */
  abstract send(batches: readonly Batch[]): void;

  /** Sends an empty batch that writes, if it can. The result settles when that is over. */
  protected abstract probe(timeout: Timeout): Promise<unknown> | undefined;

  /** Called several times a second during an outage. */
  protected review(): void {}

  protected noteAnswer({ size, timeout }: Batch, waitedMs: number, wrote: boolean): void {
    this.breaker.answered(waitedMs, silenceMsOf(timeout));
    if (size === 0) this.breaker.probeSucceeded();
    // A full or read-only server still answers reads.
    else if (wrote) this.breaker.forgive();
  }

  protected noteFailure({ size, timeout }: Batch, error: Error): void {
    this.waitClock.suspect();
    if (size === 0) return this.breaker.probeFailed();
    this.timeout = timeout;
    this.breaker.fail(error);
  }
}
