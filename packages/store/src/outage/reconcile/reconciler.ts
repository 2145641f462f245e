import {
  type AmendResult,
  type Charge,
  type ChargeAmendment,
  type ChargeRef,
  type ChargeResult,
  type Notify,
  type StoreContract,
  type Target,
  targetId,
  type Timeout,
} from 'rate-limiter-core';
import { UNLIMITED, type Usage } from 'rate-limiter-core/algorithms';
import { MemoryStore } from 'rate-limiter-core/memory';
import { type Cancel, held, nextTurn, platform, sleep } from 'rate-limiter-core/platform';
import { clear, measure } from '../fallback/restore';
import { Corrections } from './corrections';
import { nextOf } from './in-turns';
import { peekAt, WriteBack } from './write-back';

const MOST_PENDING = 100_000;
const RETRY_MS = 100;
/** Long enough for a probe to find that the store is back. */
const CLOSE_PATIENCE_MS = 1000;

/** Hears of usage that the store has taken late, with the store's answer. */
export type AfterWriteBack = (charge: Charge, result: ChargeResult) => Promise<unknown>;

/** One key's usage that the store has not been told of. */
interface Unwritten {
  /** The latest one, whose limit and attributes are the newest. */
  charge: Charge;
  /** The part that counts toward a block or a lockout. */
  confirmed: number;
  /** When its amount was fixed, or it was dropped. */
  sealedAtMs?: number;
  /** The store's answer to the write-back, which a refund must quote. */
  written?: ChargeRef;
  /** Refunds that came while the write-back was on its way. */
  lateRefund: number;
}

/** Where a charge of the fallback's went, and its result in the unwritten counts. */
interface Origin {
  readonly usage: Unwritten;
  readonly ref: ChargeResult;
}

function unlimited(charge: Charge): Charge {
  return { ...charge, capacity: UNLIMITED };
}

/**
 * Keeps what one rule used during an outage, and adds it to the store when that is back. Each rule has its own, so that
 * a flood on one rule pushes out no other's usage.
 */
export class Reconciler {
  readonly corrections: Corrections;
  /** Counts the unwritten usage by each rule's own algorithm, so that what has expired is not written. */
  private readonly counts: MemoryStore;
  /** By `targetId`. */
  private readonly unwritten = new Map<string, Unwritten>();
  /** By `targetId`. A key's further usage waits for its write, or a failing store would get ever more writes. */
  private readonly writes = new Map<string, { readonly write: WriteBack; readonly usage: Unwritten }>();
  /** By the fallback's result. */
  private readonly origins = new WeakMap<object, Origin>();
  /** Settlements that the store has yet to answer. */
  private readonly sending = new Set<Promise<unknown>>();
  private cancelTimer: Cancel | undefined;
  private running: Promise<void> | undefined;
  private closing: Promise<void> | undefined;
  private closed = false;
  private warnedOfBound = false;

  constructor(
    private readonly ruleName: string,
    private readonly store: StoreContract,
    private readonly timeout: Timeout,
    private readonly afterWriteBack: AfterWriteBack,
    private readonly notify: Notify,
  ) {
    this.counts = new MemoryStore(MOST_PENDING * 2, store.clock);
    this.corrections = new Corrections(store, timeout, {
      now: (): number => this.counts.now(),
      admit: (): boolean => this.admit(),
    });
  }

  /** `admission` is the fallback's result, which a later refund quotes. */
  add(charge: Charge, amount: number, admission?: ChargeRef): void {
    const id = targetId(charge);
    if (amount === 0 || (!this.unwritten.has(id) && !this.admit())) return;
    const usage = this.unwritten.get(id) ?? { charge, confirmed: 0, lateRefund: 0 };
    this.unwritten.set(id, Object.assign(usage, { charge }));
    const ref = this.counts.decideAt({ ...unlimited(charge), cost: amount }, 'attempt', this.counts.now());
    if (admission !== undefined) this.origins.set(admission, { usage, ref });
  }

  /**
   * Takes the settlement of a charge that the fallback admitted. A later refund of a `force` quotes `result`. It sets
   * `result.refunded` to what the store will be spared, since the fallback may have replaced its own count meanwhile.
   */
  amend(amendment: ChargeAmendment, result: AmendResult): void {
    const { action, charge, amount, ref } = amendment;
    if (action === 'force') return this.add(charge, amount, result);
    if (action === 'confirm') return this.confirm(charge, amount, ref);
    // The store may hold failures from before the outage.
    if (action === 'forgive') this.corrections.send({ ...amendment, amount: 0 });
    const origin = this.origins.get(ref);
    if (origin !== undefined) result.refunded = this.refund(amendment, origin);
  }

  /** Sends an amendment to the store. If that fails it is kept, and the answer is that of `onFailure`. */
  async sendOrKeep(
    amendment: ChargeAmendment,
    onFailure: (error: unknown) => AmendResult,
  ): Promise<AmendResult> {
    const own = { ...amendment, keptOnFailure: true };
    const sent = Promise.resolve(this.store.amend([own], this.timeout));
    this.sending.add(sent);
    try {
      return (await sent)[0]!;
    } catch (error) {
      const result = onFailure(error);
      this.keep(own, result);
      return result;
    } finally {
      this.sending.delete(sent);
    }
  }

  /** For a key that is being reset. A write-back that is on its way reaches the store before the reset does. */
  forget(target: Target): void {
    const id = targetId(target);
    this.seal(id);
    this.writes.delete(id);
  }

  forgetAll(): void {
    for (const pending of [this.unwritten, this.writes, this.corrections, this.counts]) pending.clear();
  }

  /** Writes what the store takes, and says what is lost. */
  close(): Promise<void> {
    this.closed = true;
    this.cancelTimer?.();
    return (this.closing ??= this.flush());
  }

  private get size(): number {
    return this.unwritten.size + this.writes.size + this.corrections.size;
  }

  private async flush(): Promise<void> {
    await Promise.allSettled([...this.sending, this.running]);
    const endMs = platform.clock.nowMs() + CLOSE_PATIENCE_MS;
    await this.run();
    while (this.size > 0 && platform.clock.nowMs() < endMs) await sleep(RETRY_MS).then(() => this.run());
    this.closing = undefined;
    if (this.size === 0) return;
    const message = `The limiter was closed while its store was out, so up to ${this.size} counts of rule ${JSON.stringify(this.ruleName)} lack the usage or the refunds of the outage.`;
    this.forgetAll();
    this.notify('warning', { code: 'USAGE_LOST', message });
  }

  /** Answers by how much the store's count will be lower for it. */
  private refund({ action, charge, amount }: ChargeAmendment, { usage, ref }: Origin): number {
    if (usage.sealedAtMs === undefined) {
      if (action === 'forgive') usage.confirmed = 0;
      return this.counts.amendAt({ action, charge: unlimited(charge), amount, ref }, this.counts.now())
        .refunded;
    }
    // The charge had expired by then, so it was never written.
    if (ref.chargedAt + ref.resetAfterMs <= usage.sealedAtMs) return 0;
    if (usage.written === undefined) usage.lateRefund += amount;
    else this.corrections.refund(charge, amount, usage.written);
    return amount;
  }

  private keep(failed: ChargeAmendment, result: ChargeRef): void {
    if (failed.action !== 'force') return this.corrections.repeat(failed);
    this.add(failed.charge, failed.amount, result);
    this.corrections.undoIfTaken(failed, failed.charge, failed.amount);
  }

  /** Answers whether one more key or correction may wait, and sees to it that it is sent. */
  private admit(): boolean {
    if (this.size < MOST_PENDING) {
      this.schedule();
      return true;
    }
    const message =
      `The usage of ${MOST_PENDING.toLocaleString('en-US')} keys of rule ${JSON.stringify(this.ruleName)} is waiting for the store, ` +
      'which is the most that is kept. Further keys are still limited, but their usage will not be written back.';
    if (!this.warnedOfBound) this.notify('warning', { code: 'USAGE_LOST', message });
    this.warnedOfBound = true;
    return false;
  }

  /** The store must hear of it after the charge, because a lockout clears the charges that it finds. */
  private confirm(charge: Charge, amount: number, ref: ChargeRef): void {
    const id = targetId(charge);
    const unsealed = this.unwritten.get(id);
    if (unsealed !== undefined)
      this.counts.amendAt({ action: 'confirm', charge: unlimited(charge), amount, ref }, this.counts.now());
    const usage = unsealed ?? this.writes.get(id)?.usage;
    if (usage !== undefined) usage.confirmed += amount;
    else if (this.origins.get(ref)?.usage.written) this.confirmInStore(charge, amount, ref);
  }

  private confirmInStore(charge: Charge, amount: number, ref: ChargeRef): void {
    if (amount > 0) this.corrections.send({ action: 'confirm', charge, amount, ref, keptOnFailure: true });
  }

  private schedule(): void {
    // A request that was in flight at `close` can still be settled.
    if (this.closed) return void this.close();
    if (this.cancelTimer !== undefined) return;
    const afterRun = (): void => {
      this.cancelTimer = this.running = undefined;
      if (this.size > 0) this.schedule();
      else this.warnedOfBound = false;
    };
    const tick = (): void => void held((this.running = this.run()).then(afterRun), afterRun);
    this.cancelTimer = platform.clock.inBackground(RETRY_MS, tick);
  }

  /** Goes on for as long as anything is written or dropped. */
  private async run(): Promise<void> {
    while (this.size > 0) {
      // Corrections go first, so that no notice fires for units that are about to be given back.
      if (!(await this.corrections.run())) {
        const steps = [
          ...nextOf(this.writes).map(([id]) => this.send(id)),
          ...nextOf(this.unwritten).map(([id, usage]) => this.start(id, usage)),
        ];
        if (!(await Promise.all(steps)).includes(true)) return;
      }
      // Dropping what has expired takes no I/O, and must not hold up requests.
      await nextTurn();
    }
  }

  /** The amount is fixed only once the store answers, because until then some of it may expire. */
  private async start(id: string, usage: Unwritten): Promise<boolean> {
    if (this.writes.has(id)) return false;
    const left = (): Usage => measure(this.counts, unlimited(usage.charge), this.counts.now());
    // In a long outage, usage that has expired makes room for other keys.
    const isLeft = left().used > 0;
    const before = isLeft ? await peekAt(this.store, usage.charge, this.timeout) : undefined;
    if (isLeft && (before === undefined || this.unwritten.get(id) !== usage)) return false;
    const { used, seenAtMs, endsAtMs } = left();
    this.seal(id, seenAtMs);
    if (before === undefined || used === 0) return true;
    usage.confirmed = Math.min(usage.confirmed, used);
    const write = new WriteBack(usage.charge, used, endsAtMs, seenAtMs);
    write.keyTimeMs = before.chargedAt;
    this.writes.set(id, { write, usage });
    return this.send(id);
  }

  /** Takes a key's usage out of the unwritten counts. */
  private seal(id: string, nowMs: number = this.counts.now()): void {
    const usage = this.unwritten.get(id);
    if (usage === undefined) return;
    this.unwritten.delete(id);
    clear(this.counts, usage.charge, nowMs);
    usage.sealedAtMs = nowMs;
  }

  private async send(id: string): Promise<boolean> {
    const { store, timeout } = this;
    const { write, usage } = this.writes.get(id)!;
    const { charge } = write;
    if (write.endMs <= this.counts.now()) return this.writes.delete(id);
    const result = await write.send(store, timeout);
    if (result === undefined) return false;
    const rest: Promise<unknown>[] = [write.deleteMarker(store, timeout)];
    // A reset may have dropped it meanwhile.
    if (this.writes.delete(id)) {
      this.corrections.refund(charge, usage.lateRefund, (usage.written = result));
      this.confirmInStore(charge, usage.confirmed, result);
      rest.push(this.afterWriteBack(charge, result));
    }
    await Promise.all(rest);
    return true;
  }
}
