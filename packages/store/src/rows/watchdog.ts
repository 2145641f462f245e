import { platform } from 'rate-limiter-core/platform';
import type { Progress } from './extended-backend';

/** Beyond this many calls that never ended, each further one has to wait twice as long. */
const MOST_HUNG = 8;
const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 30_000;

/**
 * Watches the calls of a backend that does not report its progress. Such a call may be connecting or waiting for a lock,
 * so its silence is no sign of an outage. It may also ignore its signal, and never end.
 */
export class Watchdog {
  /** Calls that were given up on, and have not ended. Any answer in time shows that they no longer matter. */
  private readonly hung = new Set<object>();
  private nextCallMs = 0;

  constructor(
    private readonly name: string,
    private readonly progress: Progress,
  ) {}

  /** Rejects as soon as the signal aborts. */
  async watch<T>(signal: AbortSignal, call: () => Promise<T>): Promise<T> {
    if (this.hung.size >= MOST_HUNG && platform.clock.nowMs() < this.nextCallMs)
      throw new Error(
        `${this.name} has left ${this.hung.size} calls unanswered, so it is called less often.`,
      );
    const endExcuse = this.progress.excuseSilence();
    const end = (): void => void this.hung.delete(end);
    try {
      const result = await new Promise<T>((resolve, reject) => {
        const giveUp = (): void => {
          this.noteHung(end);
          reject(signal.reason as Error);
        };
        const running = call();
        signal.addEventListener('abort', giveUp);
        void running.then(resolve, reject).then(() => {
          signal.removeEventListener('abort', giveUp);
          end();
        });
      });
      this.hung.clear();
      this.progress.noteReply();
      return result;
    } finally {
      endExcuse();
    }
  }

  private noteHung(call: object): void {
    const waitMs = FIRST_WAIT_MS * 2 ** (this.hung.add(call).size - MOST_HUNG);
    this.nextCallMs = platform.clock.nowMs() + Math.min(waitMs, LONGEST_WAIT_MS);
  }
}
