import { type Amendment, counterOf, type MaybePromise } from 'rate-limiter-core';
import { platform } from 'rate-limiter-core/platform';
import { Line, type Sleeper } from './line';
import { type Ranked, RankedSet } from './priority';

/** Why a queue stops for now. */
export interface Pause extends Pick<Sleeper, 'ticket' | 'need'> {
  /** What has no room for its first waiter, by `counterId`. */
  readonly counter: string;
  /** When the front of that counter's line should try again. */
  readonly sleepMs: number;
  readonly first: Ranked;
}

/** The line that last held a queue up, and the rank of the queue's first waiter at that time. */
interface Claim extends Ranked {
  readonly line: Line;
}

/** Waiters that charge the same counters, in order of priority and then of arrival. */
export abstract class Queue<Waiter extends Ranked> {
  readonly waiters = new RankedSet<Waiter>();
  /** Ends the queue's sleep, if it sleeps. */
  wake: (() => void) | undefined;
  claim: Claim | undefined;

  constructor(readonly counters: readonly string[]) {}

  /**
   * Serves its first waiters. It is called again until none is left. `lostPlaceAt` is a counter in whose line it stood
   * for a higher priority than it has now, so it must line up again.
   */
  abstract step(lostPlaceAt?: string): MaybePromise<Pause | undefined>;

  /** When it must step again, whoever is ahead of it in the line. */
  get deadlineMs(): number {
    return Infinity;
  }

  /** Whether its last step left room for several more under the counter. */
  leftRoomIn(_counter: string): boolean {
    return false;
  }

  remove(waiter: Waiter): void {
    // The next may have a smaller cost, which fits.
    if (waiter === this.waiters.first) this.wake?.();
    this.waiters.delete(waiter);
  }
}

/** Runs every queue of one limiter, and lets each sleep in the line of the counter that holds it up. */
export class Scheduler {
  readonly queues = new Map<string, Queue<Ranked>>();
  private readonly lines = new Map<string, Line>();
  private tickets = 0;

  /** Lower tickets are called first. */
  takeTicket(): number {
    return this.tickets++;
  }

  /** The first of these counters whose room is kept for a higher priority. */
  keptFrom({ rank }: Ranked, counters: readonly string[]): string | undefined {
    return counters.find((counter) => this.lines.get(counter)?.outranks(rank));
  }

  /** Gives the queue of that name to `add`, and starts it if it is new. */
  join<Q extends Queue<Ranked>, T>(id: string, create: () => Q, add: (queue: Q) => T): T {
    const known = this.queues.get(id) as Q | undefined;
    if (known !== undefined) return add(known);
    const queue = create();
    this.queues.set(id, queue);
    const result = add(queue);
    for (const counter of queue.counters) this.use(counter);
    this.start(id, queue);
    return result;
  }

  wakeFor(amendments: readonly Amendment[]): void {
    if (this.lines.size === 0) return;
    for (const { action, charge } of amendments)
      if (action === 'refund' || action === 'forgive' || action === 'reset')
        this.lines.get(counterOf(charge))?.noteRoom();
  }

  /** What each queue has learnt from its last refusal no longer holds. */
  wakeAll(): void {
    for (const queue of this.queues.values()) queue.wake?.();
    for (const line of this.lines.values()) line.noteRoom();
  }

  /** Each waking starts anew, because on Workers a loop would die with the request that began it. */
  private start(id: string, queue: Queue<Ranked>, caller?: Line): void {
    void platform.outsideRequest(
      () => this.run(id, queue, caller),
      () => this.start(id, queue),
    );
  }

  /** Steps until the queue sleeps or is empty. `caller` is the line that woke it. */
  private async run(id: string, queue: Queue<Ranked>, caller: Line | undefined): Promise<void> {
    const { claim } = queue;
    while (queue.waiters.size > 0) {
      const hasLostRank = claim !== undefined && claim.rank < queue.waiters.first!.rank;
      const stepped = queue.step(hasLostRank ? claim.line.counter : undefined);
      // A wake-up between a step and its sleep would be lost.
      const step = stepped instanceof Promise ? await stepped : stepped;
      const pause = step?.first === queue.waiters.first ? step : undefined;
      if (caller?.counter !== pause?.counter) passOn(caller, queue);
      caller = undefined;
      if (pause === undefined) continue;
      queue.claim = this.claim(pause.counter, pause.first);
      sleepIn(queue.claim.line, queue, pause, (line) => this.start(id, queue, line));
      // This may call the line's front, so the queue has to be in its place first.
      return this.drop(claim);
    }
    passOn(caller, queue);
    this.drop(claim);
    for (const counter of queue.counters) this.release(this.lines.get(counter)!);
    this.queues.delete(id);
  }

  private claim(counter: string, { rank }: Ranked): Claim {
    const line = this.use(counter);
    line.claim(rank);
    return { line, rank };
  }

  private drop(claim: Claim | undefined): void {
    if (claim === undefined) return;
    claim.line.dropClaim(claim.rank);
    this.release(claim.line);
  }

  private use(counter: string): Line {
    const line = this.lines.get(counter) ?? new Line(counter);
    if (line.users++ === 0) this.lines.set(counter, line);
    return line;
  }

  private release(line: Line): void {
    if (--line.users === 0) this.lines.delete(line.counter);
  }
}

/** Calling two each time reaches many in few steps. */
function passOn(caller: Line | undefined, queue: Queue<Ranked>): void {
  caller?.callNext();
  if (caller !== undefined && queue.leftRoomIn(caller.counter)) caller.callNext();
}

/** `onWake` gets the line if that is what ended the sleep. It is called once the waker has finished. */
function sleepIn(
  line: Line,
  queue: Queue<Ranked>,
  { first: { rank }, ticket, need, sleepMs }: Pause,
  onWake: (caller: Line | undefined) => void,
): void {
  const { appClock } = platform;
  const wake = (caller?: Line): void => {
    queue.wake = undefined;
    cancel?.();
    line.remove(sleeper);
    void Promise.resolve(caller).then(onWake);
  };
  const sleeper = { rank, ticket, need, wake, turnIndex: 0, needIndex: 0 };
  const leftMs = Math.ceil(queue.deadlineMs - appClock.nowMs());
  const cancel = leftMs === Infinity ? undefined : appClock.after(Math.max(0, leftMs), wake);
  queue.wake = wake;
  line.add(sleeper, sleepMs);
}
