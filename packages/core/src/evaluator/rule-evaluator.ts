import { CEILING, type Quota, UNLIMITED } from '../algorithms/algorithm';
import { CONCURRENCY_HINT_MS } from '../algorithms/concurrency';
import {
  type Amendment,
  type AmendResult,
  amendResult,
  type Charge,
  type ChargeRef,
  type ChargeResult,
  type Mode,
} from '../store';
import { CounterState } from './counter-state';
import { type BlockStorage, type CounterStorage, PARTS } from './storage';

/** A lockout that starts within this time of the last one's end is the next in the row. */
export const LOCKOUT_MEMORY_MS = 86_400_000;

/** The wait of a request that only unconfirmed charges keep out, since those may be refunded at any moment. */
export const IN_FLIGHT_HINT_MS = 2000;
/** A charge that is still unconfirmed after this long is likely to stay. */
export const IN_FLIGHT_FOR_MS = 30_000;

/** The number of lockouts in a row is kept as a fixed window's count. */
function lockoutQuota(windowMs: number): Quota {
  return { limit: 1, capacity: 1, windowMs };
}

/**
 * Decides requests over any storage: blocks, overdrafts, shadow rules, and charging every rule or none.
 * The Redis store does the same in Lua.
 */
export class RuleEvaluator {
  private readonly blocks: BlockStorage;
  /** Making a state costs more than deciding with it, so there is one for each position in a request, used again. */
  private readonly states: CounterState[] = [];
  /** For an overdraft or confirmed charges, which are needed only for a moment. */
  private readonly spare: CounterState;

  constructor(private readonly storage: CounterStorage) {
    this.blocks = storage.blocks;
    this.spare = new CounterState(storage.createCursor());
  }

  decide(charges: readonly Charge[], mode: Mode, now: number): ChargeResult[] {
    const results = new Array<ChargeResult>(charges.length);
    let admitted = true;
    for (let i = 0; i < charges.length; i++) {
      const charge = charges[i]!;
      const result = (results[i] = this.evaluate(charge, this.openMain(charge, now, i), mode, now));
      if (!result.allowed && !charge.rule.shadow) admitted = false;
    }
    for (let i = 0; i < charges.length; i++) {
      const charge = charges[i]!;
      const result = results[i]!;
      const state = this.states[i]!;
      let resetAfterMs = 0;
      let refillAfterMs = 0;
      if (admitted && result.allowed && charge.cost > 0) {
        if (mode === 'peek') {
          if (!result.soft) resetAfterMs = state.preview(charge.cost);
        } else {
          const charged = result.soft ? this.openOverdraft(charge, now) : state;
          if (charge.refundOf === undefined) charged.charge(charge.cost);
          else charged.refund(charge.cost, charge.refundOf);
          const drainMs = charged.save();
          if (charged === state) resetAfterMs = drainMs;
          if (!charge.rule.traits.holdsSlots)
            refillAfterMs = state.drainMs(Math.max(0, Math.min(state.inUse, charge.capacity) - 1));
          result.chargedAt = charged.now;
        }
      }
      if (!admitted) {
        result.delayMs = 0;
        result.soft = false;
      }
      result.used = state.inUse;
      result.remaining = result.blockedMs > 0 ? 0 : Math.max(0, charge.capacity - state.inUse);
      result.resetAfterMs = Math.max(result.blockedMs, resetAfterMs || state.drainMs(0));
      result.refillAfterMs = refillAfterMs || result.resetAfterMs;
    }
    return results;
  }

  amend(amendment: Amendment, now: number): AmendResult {
    const { charge, amount } = amendment;
    switch (amendment.action) {
      case 'block':
        if (!amendment.keepsLonger || this.blocks.leftMs(charge, now) < amount)
          this.blocks.impose(charge, amount, now);
        break;
      case 'reset':
        for (const part of PARTS) this.spare.delete(charge, part, now);
        this.blocks.lift(charge, now);
        break;
      case 'force':
      case 'renew':
        return this.force(amendment.charge, amount, now);
      case 'refund':
        return this.refund(amendment.charge, amount, amendment.ref, now);
      case 'forgive':
        this.forgive(amendment.charge, amount, amendment.ref.chargedAt, now);
        break;
      case 'confirm':
        this.confirm(amendment.charge, amount, now);
    }
    return amendResult(this.blocks.leftMs(charge, now));
  }

  /** With an amount of 0, it only reads the usage. */
  private force(charge: Charge, amount: number, now: number): AmendResult {
    const state = this.openMain(charge, now);
    state.charge(amount);
    if (amount > 0) state.save();
    return amendResult(this.blocks.leftMs(charge, now), state.inUse, 0, state.now);
  }

  private refund(charge: Charge, amount: number, { soft, chargedAt }: ChargeRef, now: number): AmendResult {
    const main = this.openMain(charge, now);
    const state = soft ? this.openOverdraft(charge, now) : main;
    const { inUse } = state;
    if (charge.rule.resetsOnSuccess && !soft) state.refundMoved(amount, chargedAt);
    else state.refund(amount, chargedAt);
    state.save();
    return amendResult(this.blocks.leftMs(charge, now), main.inUse, inUse - state.inUse, main.now);
  }

  /** Whether the rule would admit the charge. `decide` fills in the counts once it knows about the other rules. */
  private evaluate(charge: Charge, state: CounterState, mode: Mode, now: number): ChargeResult {
    const { rule, cost } = charge;
    let waitMs = state.waitMs(cost);
    let delayMs = 0;
    let soft = false;
    if (charge.capacity === UNLIMITED) {
      waitMs = 0;
    } else if (rule.traits.delays) {
      delayMs = state.drainMs(0);
      waitMs = Math.max(waitMs, delayMs - rule.maxWaitMs);
    } else if (waitMs > 0 && rule.overdraft !== undefined && charge.capacity > 0) {
      const overdraft = this.openOverdraft(charge, now);
      waitMs = Math.min(waitMs, overdraft.waitMs(cost));
      soft = waitMs === 0;
      if (!soft && mode !== 'peek') overdraft.pin();
    } else if (rule.traits.holdsSlots && waitMs !== Infinity) {
      waitMs = Math.min(waitMs, CONCURRENCY_HINT_MS);
    }

    if (waitMs > IN_FLIGHT_HINT_MS && rule.confirms && now - state.stamp < IN_FLIGHT_FOR_MS) {
      const fitsConfirmed = this.spare.open(charge, 'confirmed', charge, now).waitMs(cost) === 0;
      if (fitsConfirmed && !rule.traits.delays) waitMs = IN_FLIGHT_HINT_MS;
    }

    let blockedMs = rule.ignoresBlocks ? 0 : this.blocks.leftMs(charge, now);
    if (waitMs > 0 && blockedMs === 0 && rule.blockMs > 0 && !rule.confirms && mode !== 'attempt') {
      blockedMs = rule.blockMs;
      if (mode === 'consume') this.blocks.start(charge, blockedMs, now);
    }
    if (waitMs > 0 && mode !== 'peek') state.pin();

    const retryAfterMs = Math.max(waitMs, blockedMs);
    const allowed = retryAfterMs === 0;
    return {
      allowed,
      soft: allowed && soft,
      used: 0,
      remaining: 0,
      retryAfterMs,
      resetAfterMs: 0,
      refillAfterMs: 0,
      delayMs: allowed ? delayMs : 0,
      blockedMs,
      decidedAt: now,
      chargedAt: state.now,
    };
  }

  private confirm(charge: Charge, amount: number, now: number): void {
    const { blockMs, lockoutsMs } = charge.rule;
    const blocked = this.blocks.leftMs(charge, now) > 0;
    // The key starts from zero when its block ends.
    if (blocked && lockoutsMs !== undefined) return this.deleteCounts(charge, now);
    const state = this.spare.open(charge, 'confirmed', charge, now);
    state.charge(amount);
    state.save();
    if (blocked || state.inUse < charge.capacity) return;
    if (lockoutsMs !== undefined) this.lockOut(charge, lockoutsMs, now);
    else if (blockMs > 0) this.blocks.start(charge, blockMs, now);
  }

  private lockOut(charge: Charge, lockoutsMs: readonly number[], now: number): void {
    const earlier = this.spare.open(charge, 'lockouts', lockoutQuota(CEILING), now).inUse;
    const durationMs = lockoutsMs[Math.min(earlier, lockoutsMs.length - 1)]!;
    // Without room for the block, the counts must go on refusing.
    this.blocks.start(charge, durationMs, now);
    if (this.blocks.leftMs(charge, now) === 0) return;
    this.deleteCounts(charge, now);
    this.spare.delete(charge, 'lockouts', now);
    const lockouts = this.spare.open(charge, 'lockouts', lockoutQuota(durationMs + LOCKOUT_MEMORY_MS), now);
    lockouts.charge(earlier + 1);
    lockouts.save();
  }

  private deleteCounts(charge: Charge, now: number): void {
    for (const part of PARTS) if (part !== 'lockouts') this.spare.delete(charge, part, now);
  }

  /** What is charged and not confirmed belongs to requests in flight, and stays. */
  private forgive(charge: Charge, amount: number, chargedAt: number, now: number): void {
    const confirmed = this.spare.open(charge, 'confirmed', charge, now).inUse;
    this.spare.delete(charge, 'confirmed', now);
    this.spare.delete(charge, 'lockouts', now);
    const state = this.openMain(charge, now);
    state.refundMoved(amount, chargedAt);
    state.keepOnly(state.inUse - confirmed);
    state.save();
  }

  private openMain(charge: Charge, now: number, position = 0): CounterState {
    const state = (this.states[position] ??= new CounterState(this.storage.createCursor()));
    return state.open(charge, 'main', charge, now);
  }

  private openOverdraft(charge: Charge, now: number): CounterState {
    return this.spare.open(charge, 'overdraft', charge.rule.overdraft!, now);
  }
}
