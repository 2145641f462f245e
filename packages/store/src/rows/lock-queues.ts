import { type Cancel, platform } from 'rate-limiter-core/platform';
import { isOpen } from '../remote/node';
import type { RowFlight } from './flight';
import { Lane } from './lane';

/** Each takes a connection. */
const MOST_QUEUES = 2;
const TICK_MS = 20;
const PAUSE_AFTER_FAILURE_MS = 1000;

/** A lane for the calls that need all of these rows. */
export interface LockQueue {
  /** The `targetId` of each row, sorted. */
  readonly keys: readonly string[];
  readonly lane: Lane;
}

interface QueueOwner {
  readonly mostCharges: number;
  readonly mostRows: number;
  transact(batches: RowFlight[], signal: AbortSignal, queue: LockQueue): Promise<void>;
  /** Takes back batches that got no queue, to see whether their rows are free by now. */
  retry(batches: RowFlight[]): void;
  /** Called many times a second while calls wait here. */
  onTick(): void;
}

/** The calls that wait for rows which others have locked, each in the database's own queue, while the rest go ahead. */
export class LockQueues {
  private readonly queues = new Map<string, LockQueue>();
  private parked: RowFlight[] = [];
  private pausedUntilMs = 0;
  private cancelTimer: Cancel | undefined;

  constructor(private readonly owner: QueueOwner) {}

  /** Takes the calls that need rows for which there is a queue, and leaves the others in `batches`. */
  divert(batches: RowFlight[]): void {
    if (this.queues.size === 0) return;
    const queues = [...this.queues.values()].sort((a, b) => b.keys.length - a.keys.length);
    const queueOf = (keys: readonly string[]): LockQueue | undefined =>
      queues.find((queue) => queue.keys.every((key) => keys.includes(key)));
    for (const [queue, part] of batches.splice(0).flatMap((flight) => flight.split(queueOf))) {
      if (queue === undefined) batches.push(part);
      else {
        part.noteLockedOut();
        queue.lane.add(part);
      }
    }
  }

  /** `rows` is a sorted list of keys, as JSON. */
  join(rows: string, batches: readonly RowFlight[]): void {
    const queue = this.queues.get(rows) ?? this.open(rows);
    if (queue === undefined) this.park(batches);
    else queue.lane.addFirst(batches);
  }

  /** A queue can fail on a healthy server, as when that has no further connection. The main lane will find out. */
  noteFailure(batches: readonly RowFlight[]): void {
    this.pausedUntilMs = platform.clock.nowMs() + PAUSE_AFTER_FAILURE_MS;
    this.park(batches);
  }

  abortIfUnwanted(): void {
    for (const { lane } of this.queues.values()) lane.abortIfUnwanted();
  }

  private open(rows: string): LockQueue | undefined {
    if (this.queues.size >= MOST_QUEUES || platform.clock.nowMs() < this.pausedUntilMs) return undefined;
    const lane = new Lane({
      mostCharges: this.owner.mostCharges,
      mostRows: this.owner.mostRows,
      transact: (batches, signal): Promise<void> => this.owner.transact(batches, signal, queue),
      onIdle: (): void => void this.queues.delete(rows),
    });
    const queue: LockQueue = { keys: JSON.parse(rows) as string[], lane };
    this.queues.set(rows, queue);
    this.startTicking();
    return queue;
  }

  private park(batches: readonly RowFlight[]): void {
    for (const flight of batches) this.parked.push(flight);
    this.startTicking();
  }

  private startTicking(): void {
    this.cancelTimer ??= platform.clock.every(TICK_MS, this.tick);
  }

  private readonly tick = (): void => {
    this.owner.retry(this.parked.filter(isOpen));
    this.parked = [];
    if (this.queues.size > 0) return this.owner.onTick();
    this.cancelTimer?.();
    this.cancelTimer = undefined;
  };
}
