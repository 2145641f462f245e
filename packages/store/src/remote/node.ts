import { silenceMsOf, type Timeout } from 'rate-limiter-core';
import { platform } from 'rate-limiter-core/platform';
import { Breaker } from '../health/breaker';
import type { Health } from '../health/health';
import type { Deadline } from '../time/deadline';
import { StoreClock } from '../time/store-clock';
import type { WaitClock } from '../time/wait-clock';
import type { Batch, BatchReply, FindReply } from './batch';
import { ContentionError } from './errors';

export interface NodeContext {
  /** Empty for a store on one server. */
  readonly name: string;
  readonly health: Health;
  readonly waitClock: WaitClock;
  /** The node had failed, and is being called again. */
  readonly onReachable: () => void;
}

/** A batch from the time that it is sent until it is answered or has failed. */
export interface Flight {
  readonly batch: Batch;
  readonly deadline: Deadline;
  /** Whether the server may have run it. */
  mayHaveRun: boolean;
  /** How to find out, for a batch that is `recallable`. */
  findReply: FindReply | undefined;
}

/** A node that keeps time by itself has no `Deadline` to close. */
type EndedFlight = Omit<Flight, 'deadline'> & { readonly deadline?: Deadline };

/** Whether a call is still wanted. */
export function isOpen({ deadline }: Pick<Flight, 'deadline'>): boolean {
  return deadline.open;
}

/** One server of a remote store. A subclass sends the batches, and ends each with `answer` or `fail`. */
export abstract class RemoteNode {
  readonly breaker: Breaker;
  readonly waitClock: WaitClock;
  protected readonly name: string;
  protected readonly health: Health;
  /** Tells the server each deadline in its own time. */
  protected readonly clock = new StoreClock(() => platform.clock.nowMs());
  /** That of the last batch that failed. A probe gets as long. */
  private timeout: Timeout = 0;

  constructor({ name, health, waitClock, onReachable }: NodeContext) {
    [this.name, this.health, this.waitClock] = [name, health, waitClock];
    this.breaker = new Breaker({
      probe: (): Promise<unknown> | undefined => this.probe(this.timeout),
      // A call can fail after the last limiter has closed.
      tick: (): void => (health.users.size === 0 ? this.breaker.endOutage() : this.review()),
      onDown: (error): void => health.down(this, error),
      onReachable,
      onUp: (): void => health.up(this),
    });
  }

  abstract send(batches: readonly Batch[]): void;

  /** Sends an empty batch that writes, if it can. The result settles when that is over. */
  protected abstract probe(timeout: Timeout): Promise<unknown> | undefined;

  /** Called several times a second during an outage. */
  protected review(): void {}

  protected answer(
    { batch, deadline }: Pick<EndedFlight, 'batch' | 'deadline'>,
    reply: BatchReply,
    waitedMs: number,
    wrote: boolean,
  ): void {
    deadline?.close();
    this.breaker.answered(waitedMs, silenceMsOf(batch.timeout));
    if (batch.size === 0) this.breaker.probeSucceeded();
    // A full or read-only server still answers reads.
    else if (wrote) this.breaker.forgive();
    batch.resolve(reply);
  }

  protected fail({ batch, deadline, mayHaveRun, findReply }: EndedFlight, error: Error): void {
    deadline?.close();
    // Contention is an answer of a healthy server.
    if (!(error instanceof ContentionError)) this.noteFailure(batch, error);
    else if (batch.size === 0) this.breaker.probeSucceeded();
    if (mayHaveRun) batch.fail(error, undefined, findReply);
    else batch.fail(error, 'unsent');
  }

  private noteFailure({ size, timeout }: Batch, error: Error): void {
    this.waitClock.suspect();
    if (size === 0) return this.breaker.probeFailed();
    this.timeout = timeout;
    this.breaker.fail(error);
  }
}
