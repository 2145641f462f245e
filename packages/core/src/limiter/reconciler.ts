import { clearTimeout, setTimeout } from 'node:timers';
import { UNLIMITED } from '../algorithms/algorithm';
import { outsideRequest } from '../async-context';
import { MemoryStore } from '../memory/store';
import {
  type Amendment,
  type Charge,
  type ChargeResult,
  type Notify,
  type StoreContract,
  type Target,
  targetId,
} from '../store';
import { clear, measure } from './restore';
import type { Thresholds } from './thresholds';
import { WriteBack } from './write-back';

const MOST_PENDING = 100_000;
const MOST_AT_ONCE = 250;
const RETRY_MS = 100;

/** One key's usage that the store has not been told of. */
interface Unwritten {
  /** The latest one, whose limit and attributes are the newest. */
  charge: Charge;
  /** When its amount was fixed and handed to a write-back. */
  sealedAtMs?: number;
  /** The store's time of the write-back, which a refund must quote. */
  writtenAt?: number;
  /** Refunds that came while the write-back was on its way. */
  lateRefund: number;
}

function unlimited(charge: Charge): Charge {
  return { ...charge, capacity: UNLIMITED };
}

/** Moves the first entries to the back, so that those of an unreachable shard hold up no others. */
function nextOf<Key, Value>(entries: Map<Key, Value>): [Key, Value][] {
  const taken: [Key, Value][] = [];
  for (const entry of entries) if (taken.push(entry) === MOST_AT_ONCE) break;
  for (const [key, value] of taken) if (entries.delete(key)) entries.set(key, value);
  return taken;
}

/** `onStoreError: 'reconcile'`: keeps what was used during an outage, and adds it to the store when that is back. */
export class Reconciler {
  /** Counts the unwritten usage by each rule's own algorithm, so that what has expired is not written. */
  private readonly counts: MemoryStore;
  /** By `targetId`. */
  private readonly unwritten = new Map<string, Unwritten>();
  private readonly writes = new Map<WriteBack, Unwritten | undefined>();
  /** The keys with a charge among `writes`. Their further usage waits, or a failing store would get ever more writes. */
  private readonly writing = new Set<string>();
  /** By the fallback's result: where its charge went. */
  private readonly origins = new WeakMap<object, { usage: Unwritten; receipt: ChargeResult }>();
  private timer: NodeJS.Timeout | undefined;
  private running: Promise<void> | undefined;
  private closed = false;
  private warnedOfLoss = false;

  constructor(
    private readonly store: StoreContract,
    private readonly timeoutMs: number,
    private readonly thresholds: Thresholds,
    private readonly notify: Notify,
  ) {
    this.counts = new MemoryStore(MOST_PENDING * 2, store.clock);
  }

  /** `admission` is the fallback's result, which a later refund quotes. */
  add(charge: Charge, amount: number, admission?: ChargeResult): void {
    const id = targetId(charge);
    if (amount === 0 || (!this.unwritten.has(id) && !this.hasRoom())) return;
    const usage = this.unwritten.get(id) ?? { charge, lateRefund: 0 };
    this.unwritten.set(id, Object.assign(usage, { charge }));
    const receipt = this.counts.decideAt(
      { ...unlimited(charge), cost: amount },
      'attempt',
      this.counts.now(),
    );
    if (admission !== undefined) this.origins.set(admission, { usage, receipt });
    this.schedule();
  }

  /** Takes a settlement of a charge that the fallback admitted, or one that failed to reach the store. */
  amend(amendment: Amendment, admittedBy: 'fallback' | 'store'): void {
    if (amendment.action === 'force') return this.add(amendment.charge, amendment.amount);
    if ((amendment.action !== 'refund' && amendment.action !== 'forgive') || amendment.receipt.soft) return;
    const { charge, amount } = amendment;
    if (admittedBy === 'store') return this.refundInStore(charge, amount, amendment.receipt.chargedAt);
    const origin = this.origins.get(amendment.receipt);
    if (origin === undefined) return;
    const { usage, receipt } = origin;
    if (usage.sealedAtMs === undefined)
      return this.counts.amendAt(
        { action: 'refund', charge: unlimited(charge), amount, receipt },
        this.counts.now(),
      );
    // The charge had expired by then, so it was never written.
    if (receipt.chargedAt + receipt.resetAfterMs <= usage.sealedAtMs) return;
    if (usage.writtenAt === undefined) usage.lateRefund += amount;
    else this.refundInStore(charge, amount, usage.writtenAt);
  }

  /** A write-back that is already fixed is not taken back. */
  forget(target: Target): void {
    if (this.unwritten.delete(targetId(target))) clear(this.counts, target, this.counts.now());
  }

  forgetAll(): void {
    for (const pending of [this.unwritten, this.writes, this.writing, this.counts]) pending.clear();
  }

  /** Tries once more, and says what is lost. */
  async close(): Promise<void> {
    this.closed = true;
    clearTimeout(this.timer);
    await this.running;
    await this.run();
    if (this.size === 0) return;
    const message = `The limiter was closed while its store was out, so ${this.size} of its counts lack the usage of the outage.`;
    this.notify('warning', { code: 'USAGE_LOST', message });
    this.forgetAll();
  }

  private get size(): number {
    return this.unwritten.size + this.writes.size;
  }

  private hasRoom(): boolean {
    if (this.size < MOST_PENDING) return true;
    const message =
      `The usage of ${MOST_PENDING.toLocaleString('en-US')} keys is waiting for the store, which is the most that is kept. ` +
      "Further keys are still limited, but their usage will not be written back. Use 'reconcile' only on rules that need it.";
    if (!this.warnedOfLoss) this.notify('warning', { code: 'USAGE_LOST', message });
    this.warnedOfLoss = true;
    return false;
  }

  private refundInStore(charge: Charge, amount: number, chargedAt: number): void {
    if (amount === 0 || !this.hasRoom()) return;
    const nowMs = this.counts.now();
    // A month is longer than its usual length, and the store itself ignores a refund that comes too late.
    this.writes.set(new WriteBack(charge, amount, nowMs + 2 * charge.windowMs, nowMs, chargedAt), undefined);
    this.schedule();
  }

  private schedule(): void {
    if (this.timer !== undefined || this.closed) return;
    const tick = async (): Promise<void> => {
      await (this.running = this.run());
      this.timer = undefined;
      if (this.size > 0) this.schedule();
      else this.warnedOfLoss = false;
    };
    this.timer = outsideRequest(() => setTimeout(() => void tick(), RETRY_MS).unref());
  }

  /** Goes on for as long as the store takes anything. */
  private async run(): Promise<void> {
    while (this.size > 0) {
      const steps = [
        ...nextOf(this.writes).map(([write]) => this.send(write)),
        ...nextOf(this.unwritten).map(([id, usage]) => this.seal(id, usage)),
      ];
      if (!(await Promise.all(steps)).includes(true)) return;
    }
  }

  /** The amount is fixed only once the store answers, because until then some of it may expire. */
  private async seal(id: string, usage: Unwritten): Promise<boolean> {
    if (this.writing.has(id)) return false;
    const [answer] = await this.store.decide([{ ...usage.charge, cost: 0 }], 'peek', this.timeoutMs);
    if (answer === undefined || this.unwritten.get(id) !== usage) return false;
    const { charge } = usage;
    const { used, seenAtMs, endsAtMs } = measure(this.counts, unlimited(charge), this.counts.now());
    this.forget(charge);
    usage.sealedAtMs = seenAtMs;
    if (used === 0) return true;
    const write = new WriteBack(charge, used, endsAtMs, seenAtMs);
    this.writes.set(write, usage);
    this.writing.add(id);
    return this.send(write);
  }

  private async send(write: WriteBack): Promise<boolean> {
    const { store, timeoutMs } = this;
    const { charge } = write;
    const expired = write.endMs <= this.counts.now();
    const result = expired ? undefined : await write.send(store, timeoutMs);
    if (result === undefined && !expired) return false;
    const usage = this.writes.get(write);
    this.writes.delete(write);
    if (usage !== undefined) this.writing.delete(targetId(charge));
    if (result === undefined) return true;
    if (usage !== undefined)
      this.refundInStore(charge, usage.lateRefund, (usage.writtenAt = result.chargedAt));
    await Promise.all([write.deleteMarker(store, timeoutMs), ...this.thresholds.check(charge, result, 0)]);
    return true;
  }
}
