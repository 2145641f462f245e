import { onAbort } from './abort';
import { Round } from './round';

const MAX_WAITING = 10_000;

interface WaitOptions {
  /** The lowest goes first. */
  ticket: number;
  /** On the clock of `performance.now()`. */
  deadlineMs: number;
  /** A call with a response to return leaves as soon as its wait is known to be in vain. */
  hasResponse: boolean;
  signal: AbortSignal | undefined;
}

interface Waiter extends WaitOptions {
  leave(round?: Round): void;
}

function timerFor(timeMs: number, callback: () => void): ReturnType<typeof setTimeout> {
  return setTimeout(callback, Math.max(0, Math.ceil(timeMs - performance.now())));
}

/** Holds the calls to one origin after a refusal, and then sends them in growing rounds. */
export class RequestPacer {
  /** How many holds have followed one another with nothing admitted between. */
  streak = 0;
  private holdEndsAtMs = 0;
  private waiters: Waiter[] = [];
  private round: Round | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;

  /** `onIdle` is called when no hold is in force and no call is waiting or on trial. */
  constructor(private readonly onIdle: () => void) {}

  get hasWaiters(): boolean {
    return this.waiters.length > 0;
  }

  hold(waitMs: number): void {
    const nowMs = performance.now();
    if (nowMs >= this.holdEndsAtMs) this.streak++;
    this.round = undefined;
    if (nowMs + waitMs > this.holdEndsAtMs) {
      this.holdEndsAtMs = nowMs + waitMs;
      for (const waiter of this.waiters.filter((waiter) => this.isInVain(waiter))) waiter.leave();
    }
    this.schedule();
  }

  /** Resolves to the round that the call goes out in, or to undefined if it cannot wait that long or is aborted. */
  wait(options: WaitOptions): Promise<Round | undefined> {
    if (options.signal?.aborted || this.waiters.length >= MAX_WAITING || this.isInVain(options)) {
      return Promise.resolve(undefined);
    }
    return new Promise((resolve) => {
      const giveUp = (): void => {
        waiter.leave();
        this.schedule();
      };
      const expire = (): void => {
        // A timer can fire a little early, and a hold that ends right at the deadline still gives a turn.
        if (performance.now() < options.deadlineMs)
          return void (timer = timerFor(options.deadlineMs, expire));
        this.advance();
        if (this.waiters.includes(waiter)) giveUp();
      };
      let timer = timerFor(options.deadlineMs, expire);
      const unwatch = onAbort(options.signal, giveUp);
      const waiter: Waiter = {
        ...options,
        leave: (round) => {
          clearTimeout(timer);
          unwatch();
          this.waiters.splice(this.waiters.indexOf(waiter), 1);
          resolve(round);
        },
      };
      this.waiters.splice(this.waiters.findLastIndex(({ ticket }) => ticket < options.ticket) + 1, 0, waiter);
      this.advance();
    });
  }

  /** Releases the calls that may be sent now. */
  advance(): void {
    if (performance.now() >= this.holdEndsAtMs) {
      if (!this.round || this.round.isOver) {
        this.round = this.waiters.length === 0 ? undefined : (this.round?.next() ?? new Round());
      }
      if (!this.round) {
        clearTimeout(this.timer);
        return this.onIdle();
      }
      while (this.round.hasRoom && this.waiters.length > 0) {
        this.round.join();
        this.waiters[0]!.leave(this.round);
      }
    }
    this.schedule();
  }

  private isInVain({ hasResponse, deadlineMs }: WaitOptions): boolean {
    return hasResponse && deadlineMs < this.holdEndsAtMs;
  }

  private schedule(): void {
    clearTimeout(this.timer);
    this.timer = timerFor(this.round?.endsAtMs ?? this.holdEndsAtMs, () => this.advance());
    // A hold that nobody waits for must not keep Node running. A browser's timer is a number.
    if (this.waiters.length === 0) (this.timer as { unref?(): void }).unref?.();
  }
}
