import { performance } from 'node:perf_hooks';
import { clearTimeout, setTimeout } from 'node:timers';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { UNLIMITED } from '../algorithms/algorithm';
import type { Usage } from '../algorithms/equivalent-charge';
import { outsideRequest } from '../async-context';
import { MemoryStore } from '../memory/store';
import {
  type Amendment,
  type Charge,
  type ChargeResult,
  type LostReply,
  type Notify,
  type Receipt,
  type StoreContract,
  type Target,
  targetId,
} from '../store';
import type { Timeout } from '../timeout';
import { clear, measure } from './restore';
import type { Thresholds } from './thresholds';
import { WriteBack } from './write-back';

const MOST_PENDING = 100_000;
/** Requests share the store, which has only just come back. */
const MOST_AT_ONCE = 100;
const RETRY_MS = 100;
/** Long enough for a probe to find that the store is back. */
const CLOSE_PATIENCE_MS = 1000;

/** One key's usage that the store has not been told of. */
interface Unwritten {
  /** The latest one, whose limit and attributes are the newest. */
  charge: Charge;
  /** The part that counts toward a block or a lockout. */
  confirmed: number;
  /** When its amount was fixed, or it was dropped. */
  sealedAtMs?: number;
  /** The store's answer to the write-back, which a refund must quote. */
  written?: Receipt;
  /** Refunds that came while the write-back was on its way. */
  lateRefund: number;
}

/** A call that was sent to the store and got no answer. */
interface Unanswered {
  readonly charge: Charge;
  /** After this it is no longer worth asking about. */
  readonly endMs: number;
  /** Gets a receipt if the store ran the call. */
  readonly onKnown: (receipt: Receipt | undefined) => void;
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
  /** With the usage that it charges. A refund has none. */
  private readonly writes = new Map<WriteBack, Unwritten | undefined>();
  /** The charge among `writes` of each key. Its further usage waits, or a failing store would get ever more writes. */
  private readonly writing = new Map<string, WriteBack>();
  private readonly unanswered = new Map<LostReply, Unanswered>();
  /** By the fallback's result: where its charge went. */
  private readonly origins = new WeakMap<object, { usage: Unwritten; receipt: ChargeResult }>();
  /** Settlements that the store has yet to answer. */
  private readonly sending = new Set<Promise<unknown>>();
  private timer: NodeJS.Timeout | undefined;
  private running: Promise<void> | undefined;
  private closing: Promise<void> | undefined;
  private closed = false;
  private warnedOfBound = false;

  constructor(
    private readonly store: StoreContract,
    private readonly timeout: Timeout,
    private readonly thresholds: Thresholds,
    private readonly notify: Notify,
  ) {
    this.counts = new MemoryStore(MOST_PENDING * 2, store.clock);
  }

  /** `admission` is the fallback's result, which a later refund quotes. */
  add(charge: Charge, amount: number, admission?: ChargeResult): void {
    const id = targetId(charge);
    if (amount === 0 || (!this.unwritten.has(id) && !this.hasRoom())) return;
    const usage = this.unwritten.get(id) ?? { charge, confirmed: 0, lateRefund: 0 };
    this.unwritten.set(id, Object.assign(usage, { charge }));
    const receipt = this.counts.decideAt(
      { ...unlimited(charge), cost: amount },
      'attempt',
      this.counts.now(),
    );
    if (admission !== undefined) this.origins.set(admission, { usage, receipt });
    this.schedule();
  }

  /** Takes the settlement of a charge that the fallback admitted. */
  amend(amendment: Amendment): void {
    if (!('receipt' in amendment)) return;
    const { action, charge, amount, receipt } = amendment;
    if (action === 'force') return this.add(charge, amount);
    if (action === 'confirm') return this.confirm(charge, amount, receipt);
    const origin = this.origins.get(receipt);
    if (origin === undefined) return;
    const { usage } = origin;
    if (usage.sealedAtMs === undefined) {
      if (action === 'forgive') usage.confirmed = 0;
      const local = { action, charge: unlimited(charge), amount, receipt: origin.receipt };
      return this.counts.amendAt(local, this.counts.now());
    }
    // The charge had expired by then, so it was never written.
    if (origin.receipt.chargedAt + origin.receipt.resetAfterMs <= usage.sealedAtMs) return;
    if (usage.written === undefined) usage.lateRefund += amount;
    else this.refundInStore(charge, amount, usage.written);
  }

  /** Sends an amendment to the store, and keeps a charge or a refund that fails. Answers as `amend` of a store does. */
  async sendOrKeep(amendment: Amendment): Promise<number> {
    const own = amendment.action === 'force' ? { ...amendment, keptOnFailure: true } : amendment;
    const sent = Promise.resolve(this.store.amend([own], this.timeout));
    this.sending.add(sent);
    try {
      return (await sent)[0]!;
    } catch (error) {
      this.keep(own);
      throw error;
    } finally {
      this.sending.delete(sent);
    }
  }

  /** For a charge that got no answer. The fallback's decision is the one that counts, so the store must give it back. */
  undoIfTaken(charge: Charge, amount: number = charge.cost, sent: Charge | Amendment = charge): void {
    this.askLater(sent, charge, (receipt) => {
      if (receipt?.soft === false) this.refundInStore(charge, amount, receipt);
    });
  }

  /** For a key that is being reset. A write-back that is on its way reaches the store before the reset does. */
  forget(target: Target): void {
    const id = targetId(target);
    this.seal(id);
    this.writes.delete(this.writing.get(id)!);
    this.writing.delete(id);
  }

  forgetAll(): void {
    for (const pending of [this.unwritten, this.writes, this.writing, this.unanswered, this.counts])
      pending.clear();
  }

  /** Writes what the store takes, and says what is lost. */
  close(): Promise<void> {
    this.closed = true;
    clearTimeout(this.timer);
    return (this.closing ??= this.flush());
  }

  private get size(): number {
    return this.unwritten.size + this.writes.size + this.unanswered.size;
  }

  private async flush(): Promise<void> {
    await Promise.allSettled([...this.sending, this.running]);
    const endMs = performance.now() + CLOSE_PATIENCE_MS;
    await this.run();
    while (this.size > 0 && performance.now() < endMs) await sleep(RETRY_MS).then(() => this.run());
    this.closing = undefined;
    if (this.size === 0) return;
    const message = `The limiter was closed while its store was out, so up to ${this.size} of its counts lack the usage or the refunds of the outage.`;
    this.forgetAll();
    this.notify('warning', { code: 'USAGE_LOST', message });
  }

  private keep(failed: Amendment): void {
    if (!('receipt' in failed)) return;
    const { action, charge, amount, receipt } = failed;
    if (action === 'force') {
      this.add(charge, amount);
      return this.undoIfTaken(charge, amount, failed);
    }
    if ((action !== 'refund' && action !== 'forgive') || receipt.soft) return;
    // A copy of the receipt leads to no other region. Those have already been sent this refund.
    const refund = (): void => this.refundInStore(charge, amount, { ...receipt });
    if (!this.askLater(failed, charge, (ran) => void (ran ?? refund()))) refund();
  }

  /** Answers false if there is nothing to ask, because the call cannot have run. */
  private askLater(sent: Charge | Amendment, charge: Charge, onKnown: Unanswered['onKnown']): boolean {
    const lostReply = this.store.takeLostReply?.(sent);
    if (lostReply === undefined || !this.hasRoom()) return false;
    this.unanswered.set(lostReply, { charge, onKnown, endMs: this.counts.now() + 2 * charge.windowMs });
    this.schedule();
    return true;
  }

  private async ask(lostReply: LostReply, { charge, endMs, onKnown }: Unanswered): Promise<boolean> {
    if (endMs <= this.counts.now()) return this.unanswered.delete(lostReply);
    if (!(await this.reaches(charge))) return false;
    const [answer] = await Promise.allSettled([lostReply()]);
    if (answer.status === 'rejected' || !this.unanswered.delete(lostReply)) return false;
    onKnown(answer.value);
    return true;
  }

  /** It goes through the store's breaker, so a frozen server is not sent ever more calls. */
  private async reaches(charge: Charge): Promise<boolean> {
    const [answer] = await this.store.decide([{ ...charge, cost: 0 }], 'peek', this.timeout);
    return answer !== undefined;
  }

  private hasRoom(): boolean {
    if (this.size < MOST_PENDING) return true;
    const message =
      `The usage of ${MOST_PENDING.toLocaleString('en-US')} keys is waiting for the store, which is the most that is kept. ` +
      "Further keys are still limited, but their usage will not be written back. Use 'reconcile' only on rules that need it.";
    if (!this.warnedOfBound) this.notify('warning', { code: 'USAGE_LOST', message });
    this.warnedOfBound = true;
    return false;
  }

  /** The store must hear of it after the charge, because a lockout clears the charges that it finds. */
  private confirm(charge: Charge, amount: number, receipt: Receipt): void {
    const id = targetId(charge);
    const unsealed = this.unwritten.get(id);
    if (unsealed !== undefined)
      this.counts.amendAt(
        { action: 'confirm', charge: unlimited(charge), amount, receipt },
        this.counts.now(),
      );
    const usage = unsealed ?? this.writes.get(this.writing.get(id)!);
    if (usage !== undefined) usage.confirmed += amount;
    else if (this.origins.get(receipt)?.usage.written) void this.confirmInStore(charge, amount, receipt);
  }

  /** It is tried once. If that fails, the charges still count toward the limit, but toward no block. */
  private async confirmInStore(charge: Charge, amount: number, receipt: Receipt): Promise<void> {
    if (amount === 0) return;
    await Promise.allSettled([
      this.store.amend([{ action: 'confirm', charge, amount, receipt }], this.timeout),
    ]);
  }

  private refundInStore(charge: Charge, amount: number, receipt: Receipt): void {
    if (amount === 0 || !this.hasRoom()) return;
    const nowMs = this.counts.now();
    // A month is longer than its usual length, and the store itself ignores a refund that comes too late.
    this.writes.set(new WriteBack(charge, amount, nowMs + 2 * charge.windowMs, nowMs, receipt), undefined);
    this.schedule();
  }

  private schedule(): void {
    // A request that was in flight at `close` can still be settled.
    if (this.closed) return void this.close();
    if (this.timer !== undefined) return;
    const tick = async (): Promise<void> => {
      await (this.running = this.run());
      this.timer = undefined;
      if (this.size > 0) this.schedule();
      else this.warnedOfBound = false;
    };
    this.timer = outsideRequest(() => setTimeout(() => void tick(), RETRY_MS).unref());
  }

  /** Goes on for as long as anything is written or dropped. */
  private async run(): Promise<void> {
    while (this.size > 0) {
      // These go first, so that no notice fires for units that are about to be given back.
      const asked = await Promise.all(nextOf(this.unanswered).map((entry) => this.ask(...entry)));
      const steps = [
        ...nextOf(this.writes).map(([write]) => this.send(write)),
        ...nextOf(this.unwritten).map(([id, usage]) => this.start(id, usage)),
      ];
      if (![...asked, ...(await Promise.all(steps))].includes(true)) return;
      // Dropping what has expired takes no I/O, and must not hold up requests.
      await nextTurn();
    }
  }

  /** The amount is fixed only once the store answers, because until then some of it may expire. */
  private async start(id: string, usage: Unwritten): Promise<boolean> {
    if (this.writing.has(id)) return false;
    const left = (): Usage => measure(this.counts, unlimited(usage.charge), this.counts.now());
    // In a long outage, usage that has expired makes room for other keys.
    if (left().used > 0 && (!(await this.reaches(usage.charge)) || this.unwritten.get(id) !== usage))
      return false;
    const { used, seenAtMs, endsAtMs } = left();
    this.seal(id, seenAtMs);
    if (used === 0) return true;
    usage.confirmed = Math.min(usage.confirmed, used);
    const write = new WriteBack(usage.charge, used, endsAtMs, seenAtMs);
    this.writes.set(write, usage);
    this.writing.set(id, write);
    return this.send(write);
  }

  /** Takes a key's usage out of the unwritten counts. */
  private seal(id: string, nowMs: number = this.counts.now()): void {
    const usage = this.unwritten.get(id);
    if (usage === undefined) return;
    this.unwritten.delete(id);
    clear(this.counts, usage.charge, nowMs);
    usage.sealedAtMs = nowMs;
  }

  private async send(write: WriteBack): Promise<boolean> {
    const { store, timeout } = this;
    const { charge } = write;
    const expired = write.endMs <= this.counts.now();
    const result = expired ? undefined : await write.send(store, timeout);
    if (result === undefined && !expired) return false;
    const usage = this.writes.get(write);
    this.writes.delete(write);
    if (usage !== undefined) this.writing.delete(targetId(charge));
    if (result === undefined) return true;
    const rest = [write.deleteMarker(store, timeout)];
    if (usage !== undefined) {
      this.refundInStore(charge, usage.lateRefund, (usage.written = result));
      rest.push(
        this.confirmInStore(charge, usage.confirmed, result),
        ...this.thresholds.check(charge, result, 0),
      );
    }
    await Promise.all(rest);
    return true;
  }
}
