import { type Cancel, platform } from 'rate-limiter-core/platform';
import type { Batch } from 'rate-limiter-store';
import { MOST_CHARGES } from '../batch';
import type { RedisStore } from '../store';
import { Backlog } from './backlog';
import { Delivery } from './delivery';
import type { MergedUpdate, Update } from './update';

const MOST_UNDER_WAY = 10_000;
/** The longest wait for a backlog that did not fit under way. */
const CATCH_UP_MS = 100;
/** Each round looks at the whole backlog, which is long in an outage. */
const OUTAGE_INTERVAL_MS = 500;
const LONGEST_FLUSH_MS = 5000;

/** Takes this region's news to one other region. A key has one delivery under way at most, which keeps its order. */
export class Replicator {
  private readonly backlog: Backlog;
  /** With the try that is under way, if any, which tells whether it made progress. */
  private readonly unconfirmed = new Map<Delivery, Promise<boolean> | undefined>();
  private readonly busyKeys = new Set<string>();
  private cancelTimer: Cancel | undefined;
  private behind = false;

  constructor(
    readonly remote: RedisStore,
    private readonly intervalMs: number,
    private readonly now: () => number,
    /** Answers whether any limiter is still open. */
    private readonly report: (lagMs: number, dropped: number) => boolean,
  ) {
    this.backlog = new Backlog(intervalMs);
  }

  post(update: Update, credited?: MergedUpdate): MergedUpdate | undefined {
    this.schedule();
    if (credited === undefined || credited.sealed)
      return this.backlog.add(this.remote.layout.keyOf(update.charge), update, credited);
    credited.amount -= update.amount;
    return undefined;
  }

  /** Delivers what is held now, or stops trying when the region takes none of it. */
  async flush(): Promise<void> {
    const startMs = platform.clock.nowMs();
    while (this.round() <= startMs && platform.clock.nowMs() - startMs < LONGEST_FLUSH_MS) {
      const confirmed = await Promise.all(
        [...this.unconfirmed.values()].filter((each) => each !== undefined),
      );
      if (!confirmed.includes(true)) return;
    }
  }

  /** Gives up all that is held. */
  abandon(): void {
    for (const key of this.backlog.lines.keys()) this.backlog.drop(this.backlog.take(key, Infinity));
    for (const delivery of this.unconfirmed.keys()) this.end(delivery, delivery.updates);
    this.tell(Infinity);
  }

  private schedule(): void {
    if (this.cancelTimer !== undefined) return;
    const dueMs = Math.min(this.intervalMs, this.behind ? CATCH_UP_MS : Infinity);
    const waitMs = Math.max(dueMs, this.remote.health.healthy ? 0 : OUTAGE_INTERVAL_MS);
    this.cancelTimer = platform.clock.inBackground(waitMs, this.tick);
  }

  private readonly tick = (): void => {
    this.cancelTimer = undefined;
    const sinceMs = this.round();
    // What comes in after the last limiter has closed gets one try.
    if (this.tell(sinceMs) && sinceMs !== Infinity) this.schedule();
  };

  private tell(sinceMs: number): boolean {
    const { dropped } = this.backlog;
    this.backlog.dropped = 0;
    return this.report(Math.max(0, Math.ceil(platform.clock.nowMs() - sinceMs)), dropped);
  }

  /** Sends what can be sent. Answers since when the oldest unconfirmed news has been held. */
  private round(): number {
    const nowMs = this.now();
    let sinceMs = this.pack(nowMs);
    const batches: Batch[] = [];
    for (const [delivery, underWay] of this.unconfirmed) {
      if (underWay === undefined && delivery.endMs <= nowMs) {
        this.end(delivery, delivery.updates);
        continue;
      }
      sinceMs = Math.min(sinceMs, ...delivery.updates.map((merged) => merged.sinceMs));
      if (underWay === undefined && this.remote.dispatcher.reaches(delivery.hashSlot))
        batches.push(this.attempt(delivery, nowMs));
    }
    this.remote.dispatcher.send(batches);
    return sinceMs;
  }

  /** Moves merged updates from the backlog into deliveries. Answers since when the oldest of the rest has been held. */
  private pack(nowMs: number): number {
    const { backlog, busyKeys } = this;
    const { shards, dispatcher } = this.remote;
    const filling = new Map<number, Delivery>();
    // What waits for a dead node of a Cluster must not hold up the others.
    let room = MOST_UNDER_WAY;
    for (const { hashSlot, updates } of this.unconfirmed.keys())
      if (dispatcher.reaches(hashSlot)) room -= updates.length;
    let sinceMs = Infinity;
    for (const key of backlog.lines.keys()) {
      backlog.expire(key, nowMs);
      const hashSlot = shards.hashSlotOf(key);
      if (room > 0 && !busyKeys.has(key) && dispatcher.reaches(hashSlot)) {
        // All of a charge may have been refunded while it waited.
        const updates = backlog
          .take(key, MOST_CHARGES)
          .filter(({ update, amount }) => amount > 0 || !update.amount);
        if (updates.length > 0) {
          let delivery = filling.get(hashSlot);
          if (delivery === undefined || delivery.updates.length + updates.length > MOST_CHARGES) {
            filling.set(hashSlot, (delivery = new Delivery(hashSlot)));
            this.unconfirmed.set(delivery, undefined);
          }
          for (const merged of updates) delivery.add(key, merged);
          busyKeys.add(key);
          room -= updates.length;
        }
      }
      sinceMs = Math.min(sinceMs, backlog.lines.get(key)?.[0]!.sinceMs ?? Infinity);
    }
    this.behind = room <= 0;
    return sinceMs;
  }

  private attempt(delivery: Delivery, nowMs: number): Batch {
    let settle!: (confirmed: boolean) => void;
    this.unconfirmed.set(delivery, new Promise((resolve) => (settle = resolve)));
    return delivery.attempt(this.remote, nowMs, (outcome) => {
      const landed = Array.isArray(outcome);
      const mixed = !landed && outcome.notRun === 'mixed';
      if (mixed) this.sendByHashSlot(delivery);
      else if (landed) this.end(delivery, outcome);
      else if (this.unconfirmed.has(delivery)) this.unconfirmed.set(delivery, undefined);
      settle(mixed || landed);
    });
  }

  /** The region has turned out to be sharded, and refused the delivery for mixing hash slots. */
  private sendByHashSlot(delivery: Delivery): void {
    if (!this.unconfirmed.delete(delivery)) return;
    const { shards, dispatcher } = this.remote;
    dispatcher.send(
      delivery.split((key) => shards.hashSlotOf(key)).map((part) => this.attempt(part, this.now())),
    );
  }

  private end(delivery: Delivery, lost: readonly MergedUpdate[]): void {
    if (!this.unconfirmed.delete(delivery)) return;
    this.backlog.drop(lost);
    for (const key of delivery.keys) this.busyKeys.delete(key);
  }
}
