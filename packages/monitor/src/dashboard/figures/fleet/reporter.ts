import { toError } from 'rate-limiter-core';
import { type Cancel, platform, sleep } from 'rate-limiter-core/platform';
import type { Admin } from 'rate-limiter-limiter/admin';
import { History } from '../history';
import { trimSlice } from '../slice';
import type { NumberedBatch, Publisher } from './publisher';
import { OPEN_BOUNDS } from './slice-format';

/** Routes are registered first, so that the limiter is known by all of its rules. */
const FIRST_REPORT_MS = 250;
const MOST_FILED_IN_BATCH = 4;
const MOST_CONFLICTS = 8;
/** A whole fleet may close at once, and each process gets no later chance. */
const MOST_CONFLICTS_AT_CLOSE = 80;
const LONGEST_BACKOFF_MS = 250;
export const FAILURES_BEFORE_WARNING = 5;

/** Sends this process's figures to the store every few seconds, and keeps what could not be sent. */
export class Reporter {
  /** It holds a day, and what is older is in no period. */
  readonly unsent = new History();
  /** Why the last report failed, if it did. */
  fault: string | undefined;
  private batch: NumberedBatch | undefined;
  private batches = 0;
  private failures = 0;
  private closed = false;
  private cancelTimer: Cancel | undefined;
  private running = Promise.resolve();

  /** `collect` moves what has been counted into `unsent`. */
  constructor(
    private readonly publisher: Publisher,
    private readonly admin: Admin,
    private readonly collect: () => void,
  ) {
    this.schedule(FIRST_REPORT_MS);
  }

  /** Reports all that has been counted, after any report that is under way. It never rejects. */
  report(): Promise<void> {
    return (this.running = this.running.then(() => this.reportOrWarn()));
  }

  async close(): Promise<void> {
    this.closed = true;
    this.cancelTimer?.();
    await this.report();
    const { batch, fault, unsent } = this;
    if (fault === undefined || (unsent.isEmpty && !batch?.open.length && !batch?.filed.length)) return;
    this.admin.warnOnce(
      'FLEET_FIGURES_LOST',
      `The limiter was closed before its last figures reached the store, so the fleet's totals lack them. ${fault}`,
    );
  }

  private schedule(delayMs: number): void {
    if (this.closed) return;
    const run = (): void => void this.report().then(() => this.schedule(this.publisher.intervalMs));
    // Processes that start together must not keep colliding.
    this.cancelTimer = platform.clock.inBackground(
      0.75 * delayMs + platform.randomInt(Math.ceil(delayMs / 2)),
      run,
    );
  }

  private async reportOrWarn(): Promise<void> {
    try {
      await this.send();
      this.failures = 0;
      this.fault = undefined;
    } catch (error) {
      this.fault = toError(error).message.replace(/\.?$/, '.');
      if (++this.failures < FAILURES_BEFORE_WARNING) return;
      this.admin.warnOnce(
        'FLEET_REPORT_FAILED',
        `This process cannot add its figures to the fleet's. It keeps them and tries again. ${this.fault} ` +
          "If the store is up, check that the limiter's user may read and write the fleet's documents.",
      );
    }
  }

  private async send(): Promise<void> {
    this.collect();
    // The first answer sets the clock, which can still date the figures anew.
    if (this.publisher.limiterId === undefined) {
      if (this.closed && this.unsent.isEmpty) return;
      await this.untilWritten(() => this.publisher.register());
    }
    if (this.batch !== undefined) await this.sendBatch(this.batch, false);
    // What is counted meanwhile waits for the next report, so that this one ends.
    for (let isMore = true; isMore;) {
      const { open, filed } = this.unsent.take(MOST_FILED_IN_BATCH);
      isMore = !this.unsent.isEmpty;
      // Trimming first shortens the time in which another process can get in the way.
      const trimmed = open.map((slice) => trimSlice(slice, OPEN_BOUNDS.most));
      await this.sendBatch({ open: trimmed, filed, number: ++this.batches }, this.closed && !isMore);
    }
  }

  private async sendBatch(batch: NumberedBatch, isLast: boolean): Promise<void> {
    this.batch = batch;
    await this.untilWritten(() => this.publisher.publish(batch, isLast));
    this.batch = undefined;
  }

  private async untilWritten(write: () => Promise<boolean>): Promise<void> {
    for (let conflicts = 1; !(await write()); conflicts++) {
      if (conflicts >= (this.closed ? MOST_CONFLICTS_AT_CLOSE : MOST_CONFLICTS))
        throw new Error('Other processes kept writing first.');
      // This timer holds the process, because `close` may be waiting for it.
      await sleep(platform.randomInt(Math.min(LONGEST_BACKOFF_MS, 10 * 2 ** conflicts)));
    }
  }
}
