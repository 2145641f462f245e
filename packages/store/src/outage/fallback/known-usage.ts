import {
  type Amendment,
  type Charge,
  type ChargeRef,
  type ChargeResult,
  type Mode,
  reconciles,
  type StoreRule,
  type Target,
} from 'rate-limiter-core';
import { type AlgorithmName, hasEquivalentCharge, UNLIMITED, type Usage } from 'rate-limiter-core/algorithms';
import { MemoryStore } from 'rate-limiter-core/memory';
import { clear, confirm, measure, refund, restore, type Restored, restoreOverdraft } from './restore';
import { SeenUsage, UsageTable } from './usage-table';

/** More than a slow reply can move the end of a key's usage. */
const LATENCY_MARGIN_MS = 1000;
/** A key is remembered from this share of its limit on, because remembering slows each decision. */
const LEAST_SHARE = 0.5;
/** Under a rule that reconciles, what the fallback admits on top of forgotten usage stays in the store. */
const LEAST_QUOTA_SHARE = 0.01;

/**
 * Lets the fallback continue from what the remote store last said. While the store is healthy this only notes a few
 * numbers for the keys that matter. The first degraded decision for such a key loads them into the fallback.
 *
 * Concurrency is different: the fallback holds a copy of each slot of this process. It knows nothing of other
 * processes' slots, because it would never hear of their release.
 */
export class KnownUsage {
  private tables: Partial<Record<AlgorithmName, Map<string, UsageTable>>> = {};
  /** Holds one key for the length of one call, so that the algorithm itself works out what a change leaves. */
  private readonly scratch = new MemoryStore();

  constructor(private readonly fallback: MemoryStore) {}

  /** `admitted` is true if no rule refused the request. */
  note(charge: Charge, chargeResult: ChargeResult, admitted: boolean, mode: Mode): void {
    const { rule, key, cost, capacity } = charge;
    const paid = admitted && chargeResult.allowed ? cost : 0;
    if (!hasEquivalentCharge(rule.algorithm)) {
      if (paid > 0 && mode !== 'peek')
        this.fallback.amend([{ action: 'renew', charge, amount: paid, ref: chargeResult }]);
      return;
    }
    const { blockedMs, retryAfterMs, remaining } = chargeResult;
    const waitsForQuota = retryAfterMs > blockedMs && retryAfterMs !== Infinity;
    // The key starts from zero when its lockout ends.
    if (blockedMs > 0 && rule.lockoutsMs !== undefined) return this.forget(charge);
    if (capacity === UNLIMITED) return;
    // These show nothing remaining, whatever the usage. A wait that outlasts a block shows that the cost did not fit.
    if ((blockedMs > 0 && !waitsForQuota) || capacity === 0) return;
    let used =
      blockedMs > 0
        ? capacity - cost + 1
        : capacity - remaining - (mode === 'peek' && !chargeResult.soft ? paid : 0);
    const overdrawn = rule.overdraft !== undefined && (chargeResult.soft || !chargeResult.allowed);
    const matters = overdrawn || used >= capacity * (reconciles(charge) ? LEAST_QUOTA_SHARE : LEAST_SHARE);
    const table = this.tableOf(rule);
    const known = table.get(key);
    if (known === undefined && !matters) return;

    const now = this.fallback.now();
    const entry = known ?? new SeenUsage();
    // This result gives only the least that is in use. More may be known, as from a higher limit.
    if (remaining === 0 && (chargeResult.soft || !chargeResult.allowed) && entry.used > used)
      used = Math.max(used, this.simulate(charge, entry, now).used);
    // A refusal tells when the oldest hit expires.
    if (waitsForQuota && !overdrawn) entry.watchFrom(now + retryAfterMs - charge.windowMs, 0);
    else if (entry.endsAtMs <= now || used <= paid)
      entry.watchFrom(now + chargeResult.resetAfterMs - charge.windowMs, used - paid);
    if (paid > 0 && mode !== 'peek') entry.admissions++;
    // Usage that is gone before its time was reset by somebody else, and that reset is meant for the fallback too.
    const wasReset = used <= (mode === 'peek' ? 0 : paid) && now < entry.endsAtMs - LATENCY_MARGIN_MS;
    if (wasReset && entry.loaded !== undefined) {
      clear(this.fallback, charge, now);
      entry.loaded = undefined;
    }
    record(entry, charge, used, now, chargeResult.resetAfterMs);
    if (overdrawn) noteOverdraft(entry, charge, chargeResult.soft, mode === 'peek' ? 0 : paid, now);
    // Somebody else has refunded some of the usage, or it has run out.
    if (entry.loaded !== undefined && used < entry.loaded.used)
      this.refundLoaded(entry, entry.loaded.used - used);
    if (known === undefined) table.add(key, entry, now);
    else if (!matters && entry.overdraftEndsAtMs <= now && !entry.loaded?.used) table.delete(key);
  }

  /** Follows a change that was sent to the remote store. */
  amend(amendment: Amendment): void {
    const { action, charge, amount } = amendment;
    if (action === 'block' || action === 'confirm') return;
    if (action === 'forgive') {
      this.tableOf(charge.rule).delete(charge.key);
      // The fallback never took this request's own charge, so it only clears the failures.
      return void this.fallback.amend([{ ...amendment, amount: 0 }]);
    }
    if (action === 'reset') this.tableOf(charge.rule).delete(charge.key);
    if (action === 'reset' || !hasEquivalentCharge(charge.rule.algorithm)) this.fallback.amend([amendment]);
    // A settlement quotes the whole result of its decision.
    else if (action === 'force') this.addCharge(amendment.charge, amount, amendment.ref as ChargeResult);
    else if (action === 'refund') this.addRefund(amendment.charge, amount, amendment.ref);
  }

  /** For a key whose usage the store has cleared. */
  forget(target: Target): void {
    this.tableOf(target.rule).delete(target.key);
    clear(this.fallback, target, this.fallback.now());
  }

  forgetAll(): void {
    this.tables = {};
  }

  /** Call it before the fallback decides `charge`. `isStandIn` is true for a charge of `fallbackRules`. */
  load(charge: Charge, isStandIn: boolean): void {
    const { fallback } = this;
    const entry = this.tableOf(charge.rule).get(charge.key);
    const now = fallback.now();
    if (!entry?.pending || entry.weight(now) === 0 || charge.capacity === 0) return;
    if (isStandIn && charge.windowMs !== entry.windowMs) return;
    // A smaller stand-in is this process's share of the limit, so it gets the same share of the usage.
    const scale = isStandIn ? Math.min(1, charge.capacity / entry.capacity) : 1;
    const usage = { ...entry, spanMs: entry.spanMs, used: Math.floor(entry.used * scale + 1e-6) };

    // The choice below is made once, because a later one would erase what this outage has admitted.
    entry.pending = false;
    // The fallback may have counts from an earlier outage. The usage that is higher for longer stands, so that a store
    // that comes and goes hands out no new quota.
    const weigh = ({ used, endsAtMs }: Usage): number => used * (endsAtMs - now);
    const own = weigh(measure(fallback, charge, now));
    const seen = weigh(this.simulate(charge, usage, now));
    const overdraftUsed = entry.overdraftEndsAtMs > now ? entry.overdraftUsed : 0;
    const overdraftSpent = overdraftUsed >= (charge.rule.overdraft?.capacity ?? Infinity);
    if (own > seen || (own === seen && seen > 0 && !overdraftSpent)) {
      entry.loaded ??= { charge, restored: [], used: 0, scale };
      return;
    }

    clear(fallback, charge, now);
    if (overdraftUsed > 0) restoreOverdraft(fallback, charge, overdraftUsed, entry.overdraftEndsAtMs, now);
    entry.loaded = { charge, restored: restore(fallback, charge, usage, now), used: entry.used, scale };
    // Otherwise these would pass for requests in flight, which start no lockout and which no success clears.
    if (charge.rule.confirms && (charge.rule.blockMs === 0 || charge.rule.resetsOnSuccess))
      confirm(fallback, charge, entry.loaded.restored);
  }

  private addCharge(charge: Charge, amount: number, chargeResult: ChargeResult): void {
    const table = this.tableOf(charge.rule);
    const known = table.get(charge.key);
    const now = this.fallback.now();
    const entry = known ?? new SeenUsage();
    // Even a key below half is kept, because several settlements may take it past that before its next decision.
    if (known === undefined) {
      const used = charge.capacity - chargeResult.remaining;
      record(entry, charge, used, Math.min(now, chargeResult.chargedAt), chargeResult.resetAfterMs);
      entry.watchFrom(now, used);
    }
    const { loaded, pending } = entry;
    const { used, endsAtMs } = this.simulate(charge, entry, now, () =>
      this.scratch.amendAt({ action: 'force', charge, amount, ref: chargeResult }, now),
    );
    record(entry, charge, used, now, endsAtMs - now);
    if (known === undefined) table.add(charge.key, entry, now);
    if (pending || loaded === undefined) return;
    this.fallback.amend([
      {
        action: 'force',
        charge: loaded.charge,
        ref: chargeResult,
        amount: Math.ceil(amount * loaded.scale),
      },
    ]);
    loaded.used += amount;
    entry.pending = false;
  }

  private addRefund(charge: Charge, amount: number, ref: ChargeRef): void {
    const entry = this.tableOf(charge.rule).get(charge.key);
    if (entry === undefined) return;
    if (ref.soft) return void (entry.overdraftUsed = Math.max(0, entry.overdraftUsed - amount));
    const now = this.fallback.now();
    // The window that was charged has ended.
    if (ref.chargedAt + (ref.resetAfterMs ?? charge.windowMs) <= now) return;
    const { pending } = entry;
    const { used, endsAtMs } = this.simulate(charge, entry, now, (restored) =>
      refund(this.scratch, charge, restored, amount, now),
    );
    record(entry, charge, used, now, endsAtMs - now);
    entry.pending = pending;
    if (!pending) this.refundLoaded(entry, amount);
  }

  private refundLoaded({ loaded }: SeenUsage, amount: number): void {
    if (loaded === undefined) return;
    const refunded = Math.min(amount, loaded.used);
    loaded.used -= refunded;
    refund(
      this.fallback,
      loaded.charge,
      loaded.restored,
      Math.floor(refunded * loaded.scale),
      this.fallback.now(),
    );
  }

  /** What is left of `usage` now, after `change` if there is one. */
  private simulate(
    charge: Charge,
    usage: Usage,
    now: number,
    change?: (restored: Restored[]) => void,
  ): Usage {
    const restored = restore(this.scratch, charge, usage, now);
    change?.(restored);
    const result = measure(this.scratch, charge, now);
    clear(this.scratch, charge, now);
    return result;
  }

  private tableOf({ algorithm, name }: StoreRule): UsageTable {
    const byName = (this.tables[algorithm] ??= new Map<string, UsageTable>());
    return byName.get(name) ?? byName.set(name, new UsageTable()).get(name)!;
  }
}

function record(entry: SeenUsage, charge: Charge, used: number, atMs: number, resetAfterMs: number): void {
  entry.used = used;
  entry.seenAtMs = atMs;
  entry.endsAtMs = atMs + resetAfterMs;
  entry.capacity = charge.capacity;
  entry.windowMs = charge.windowMs;
  entry.pending = true;
}

/** No result gives an overdraft's usage. This adds up soft admissions, and a refusal shows that its cost did not fit. */
function noteOverdraft(
  entry: SeenUsage,
  { rule, cost }: Charge,
  soft: boolean,
  paid: number,
  now: number,
): void {
  const { capacity, windowMs } = rule.overdraft!;
  const before = entry.overdraftEndsAtMs > now ? entry.overdraftUsed : 0;
  entry.overdraftUsed = soft ? before + paid : Math.max(before, capacity - cost + 1);
  if (before === 0 && entry.overdraftUsed > 0) entry.overdraftEndsAtMs = now + windowMs;
}
