// On workerd a timer dies with the request that set it, and a request that has no timer or I/O of its own is killed as
// hung. So our timers belong to the isolate, and are run by the requests that hold on to this loop.
import { waitUntil } from 'cloudflare:workers';
import { IndexedHeap } from '../../indexed-heap';
import { LinkedSet } from '../../linked-set';
import type { Cancel } from '../types';

/** Each hold has a timer of its own, which fires at least this often. */
const HEARTBEAT_MS = 1000;
/** A driver that is this late has probably died. */
const LATE_MS = 100;
const LOST_MS = 5 * HEARTBEAT_MS;

interface Timer {
  readonly dueMs: number;
  readonly order: number;
  readonly keepsAlive: boolean;
  readonly callback: () => void;
  isPending: boolean;
  heapIndex: number;
}

interface Hold {
  readonly onLost: (() => void) | undefined;
  seenMs: number;
  /** When its own timer fires. */
  dueMs: number;
  /** Makes it look again at what it has to do. Any request may call this. */
  wake(): void;
}

/** One failure must not stop the callbacks of other requests. */
function call(callback: (() => void) | undefined): void {
  try {
    callback?.();
  } catch (error) {
    console.error(error);
  }
}

export class IsolateLoop {
  private readonly timers = new IndexedHeap<'heapIndex', Timer>('heapIndex', (a, b) =>
    a.dueMs === b.dueMs ? a.order < b.order : a.dueMs < b.dueMs,
  );
  private readonly byAge = new LinkedSet<Hold>();
  private readonly byHeartbeat = new LinkedSet<Hold>();
  /** The one that wakes for the next timer. It is the newest hold, whose request has the longest to live. */
  private driver: Hold | undefined;
  private timersSet = 0;
  private keepingAlive = 0;
  private latestMs = 0;
  private isCheckingHolds = false;

  nowMs(): number {
    return (this.latestMs = Math.max(this.latestMs, Date.now()));
  }

  /** A timer that keeps nothing alive, or was set at the top level, waits for the next request if there is none now. */
  after(delayMs: number, callback: () => void, keepsAlive: boolean): Cancel {
    const dueMs = this.nowMs() + Math.max(0, delayMs);
    const timer = { dueMs, order: this.timersSet++, keepsAlive, callback, isPending: true, heapIndex: 0 };
    this.timers.add(timer);
    if (keepsAlive) this.keepingAlive++;
    if (this.driver === undefined) {
      if (keepsAlive) this.hold()();
    } else if (dueMs < this.driver.dueMs) this.driver.wake();
    return () => this.remove(timer);
  }

  /** Lets the present request run the timers that are due. */
  catchUp(): void {
    if (this.lateMs() >= (this.driver === undefined ? 0 : LATE_MS)) this.after(0, this.hold(), true);
  }

  /** Keeps the present request alive until the result is called. */
  hold(onLost?: () => void): Cancel {
    const hold: Hold = { onLost, seenMs: this.nowMs(), dueMs: Infinity, wake() {} };
    let finish!: () => void;
    try {
      waitUntil(new Promise<void>((resolve) => (finish = resolve)));
    } catch {
      // There is no request at the top level, and only trying tells.
      return () => undefined;
    }
    this.byAge.add(hold);
    this.byHeartbeat.add(hold);
    this.makeDriver(hold);
    void this.serve(hold).then(finish);
    return () => {
      if (!this.byAge.has(hold)) return;
      this.forget(hold);
      hold.wake();
    };
  }

  /** Runs in the hold's own request. The last driver stays for as long as Node's process would. */
  private async serve(hold: Hold): Promise<void> {
    const { byAge, byHeartbeat } = this;
    while (byAge.has(hold) || (hold === this.driver && (this.keepingAlive > 0 || this.lateMs() >= 0))) {
      if (!(await this.sleep(hold))) continue;
      if (byAge.has(hold)) {
        hold.seenMs = this.nowMs();
        byHeartbeat.delete(hold);
        byHeartbeat.add(hold);
        if (this.lateMs() >= LATE_MS) this.makeDriver(hold);
      }
      this.runTimers();
      this.checkHolds();
    }
    if (hold === this.driver) this.driver = undefined;
  }

  /** Answers false if it was woken early. */
  private async sleep(hold: Hold): Promise<boolean> {
    const untilTimerMs = hold === this.driver ? Math.max(0, Math.ceil(-this.lateMs())) : Infinity;
    const delayMs = Math.min(untilTimerMs, HEARTBEAT_MS);
    hold.dueMs = this.nowMs() + delayMs;
    let timeout: ReturnType<typeof setTimeout> | undefined;
    const isDue = await new Promise<boolean>((resolve) => {
      hold.wake = (): void => resolve(false);
      // A wake from another request arrives late, and a timer that had ended by then would leave this one looking hung.
      timeout = setInterval(() => resolve(true), delayMs);
    });
    // Only the request that set a timer can clear it.
    clearInterval(timeout);
    return isDue;
  }

  /** Those that a callback sets wait for the next turn. */
  private runTimers(): void {
    const [nowMs, endOrder] = [this.nowMs(), this.timersSet];
    for (let timer; (timer = this.timers.top) && timer.dueMs <= nowMs && timer.order < endOrder;) {
      this.remove(timer);
      call(timer.callback);
    }
  }

  private remove(timer: Timer): void {
    if (!timer.isPending) return;
    timer.isPending = false;
    this.timers.remove(timer);
    if (timer.keepsAlive && --this.keepingAlive === 0 && this.byAge.size === 0) this.driver?.wake();
  }

  /** How long the next timer has been due. */
  private lateMs(): number {
    return this.nowMs() - (this.timers.top?.dueMs ?? Infinity);
  }

  private makeDriver(hold: Hold): void {
    const old = this.driver;
    this.driver = hold;
    if (old !== undefined && !this.byAge.has(old)) old.wake();
    if (this.lateMs() > this.nowMs() - hold.dueMs) hold.wake();
  }

  private forget(hold: Hold): void {
    this.byAge.delete(hold);
    this.byHeartbeat.delete(hold);
    if (hold === this.driver && this.byAge.last !== undefined) this.makeDriver(this.byAge.last);
  }

  /** workerd ends a request without a word, at the latest 30 s after its response or after its client has left. */
  private checkHolds(): void {
    const cutoffMs = this.nowMs() - LOST_MS;
    const silent = (): Hold | undefined => {
      const { first } = this.byHeartbeat;
      return first !== undefined && first.seenMs < cutoffMs ? first : undefined;
    };
    if (this.isCheckingHolds || silent() === undefined) return;
    this.isCheckingHolds = true;
    // After a stall of the whole isolate, the living get the time to show it.
    const dropSilent = (): void => {
      this.isCheckingHolds = false;
      for (let hold; (hold = silent());) {
        this.forget(hold);
        call(hold.onLost);
      }
    };
    this.after(HEARTBEAT_MS, dropSilent, true);
  }
}
