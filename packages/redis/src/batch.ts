import {
  type Amendment,
  type AmendResult,
  amendResult,
  type Charge,
  type ChargeRef,
  type ChargeResult,
  type Mode,
  type Target,
} from 'rate-limiter-core';
import type { AmendCall, BatchReply, DecideCall, StoreCall } from 'rate-limiter-store';
import { LONG_WINDOW_MS } from './eviction';
import { suffixesFor } from './layout';
import { OPCODES, RESULT_FLAGS } from './protocol';
import { overdraftText, quotaText, sameQuota } from './quota-text';

// Writes the request that lua/batch.lua describes, and reads the results that protocol.ts describes.

/** Holds Redis for well under a millisecond, and lets it work on one batch while the next is built. */
export const MOST_CHARGES = 64;

/**
 * An amendment, or a step of a delivery from another region: `replicate` is a forced charge that answers its time,
 * `blockOnce` leaves a running block alone, `extendBlock` one that ends later, and `skip` answers the time -1.
 * `refundFrom` refunds a charge that landed at an unknown time from its `chargedAt` on.
 */
export interface Change {
  readonly action: Amendment['action'] | 'replicate' | 'blockOnce' | 'extendBlock' | 'refundFrom' | 'skip';
  readonly charge: Charge | Target;
  readonly amount: number;
  readonly ref?: ChargeRef;
  readonly keepsLonger?: true;
}

const MODES: Record<Mode, number> = {
  consume: OPCODES.CONSUME,
  attempt: OPCODES.ATTEMPT,
  peek: OPCODES.PEEK,
};
const ACTIONS: Record<Change['action'], number> = {
  force: OPCODES.FORCE,
  renew: OPCODES.FORCE,
  refund: OPCODES.REFUND,
  forgive: OPCODES.FORGIVE,
  confirm: OPCODES.CONFIRM,
  block: OPCODES.BLOCK,
  reset: OPCODES.RESET,
  replicate: OPCODES.REPLICATE,
  blockOnce: OPCODES.BLOCK_ONCE,
  extendBlock: OPCODES.EXTEND_BLOCK,
  refundFrom: OPCODES.REFUND_FROM,
  skip: OPCODES.SKIP,
};
const OVERDRAFT_ACTIONS: Partial<typeof ACTIONS> = {
  refund: OPCODES.REFUND_OVERDRAFT,
  replicate: OPCODES.REPLICATE_OVERDRAFT,
};
const { SOFT, USED_FOLLOWS } = RESULT_FLAGS;
/** A block or a reset needs no quota but the algorithm. */
const NO_QUOTA = { limit: 0, capacity: 0, windowMs: 1, cost: 0 };

/** Calls in a row that differ only in their keys. */
interface Run {
  readonly first: DecideCall;
  /** Where its number of calls stands. */
  readonly countAt: number;
  /** For each charge, what `suffixesFor` gives. */
  readonly suffixes: readonly (readonly string[])[];
}

function continues({ first }: Run, { charges, mode, atMs }: DecideCall): boolean {
  if (first.mode !== mode || first.atMs !== atMs || first.charges.length !== charges.length) return false;
  for (let i = 0; i < charges.length; i++) {
    const a = first.charges[i]!;
    const b = charges[i]!;
    if (a.rule !== b.rule || a.cost !== b.cost || !sameQuota(a, b)) return false;
  }
  return true;
}

/** A batch's calls, as one script call. Each key and each quota is sent once. */
export class EncodedBatch {
  /** The first is the batch's own key, which the sender sets. */
  readonly keys: string[] = [''];
  readonly payload: string;
  /** The name of a rule in it whose counters are meant to last. */
  longRule: string | undefined;
  // In a Cluster most batches hold one charge, so the two maps are made only for a second one.
  private keyIndexes: Map<string, number> | undefined;
  private quotaIndexes: Map<string, number> | undefined;
  /** The JSON of the quotas, with commas between them. */
  private quotas = '';
  private readonly numbers: number[] = [];

  constructor(calls: readonly StoreCall[]) {
    let run: Run | undefined;
    for (const call of calls) {
      if ('charges' in call)
        this.addDecision(call, (run = run && continues(run, call) ? run : this.startRun(call)));
      else {
        this.addChange(call.amendment, call);
        run = undefined;
      }
    }
    this.payload = `[[${this.quotas}],${JSON.stringify(this.numbers)},${calls[0]?.atMs !== undefined}]`;
  }

  private startRun(first: DecideCall): Run {
    const { charges, mode, atMs } = first;
    const countAt = this.numbers.push(MODES[mode], atMs ?? 0, charges.length, 0) - 1;
    for (const charge of charges) {
      this.numbers.push(this.quotaIndex(charge, atMs), charge.cost);
      if (charge.windowMs >= LONG_WINDOW_MS) this.longRule = charge.rule.name;
    }
    return { first, countAt, suffixes: charges.map(({ rule }) => suffixesFor(rule, mode)) };
  }

  private addDecision({ keys }: DecideCall, { countAt, suffixes }: Run): void {
    this.numbers[countAt]!++;
    for (let i = 0; i < keys.length; i++) this.numbers.push(this.keyIndex(keys[i]!, suffixes[i]!));
  }

  private addChange(change: Change, { keys, atMs }: AmendCall): void {
    const { charge, amount, ref } = change;
    const action = change.keepsLonger ? 'extendBlock' : change.action;
    this.numbers.push(
      (ref?.soft && OVERDRAFT_ACTIONS[action]) || ACTIONS[action],
      atMs ?? 0,
      ref?.chargedAt ?? 0,
      this.quotaIndex({ ...NO_QUOTA, ...charge }, atMs),
      amount,
      this.keyIndex(keys[0], suffixesFor(charge.rule, action)),
    );
  }

  private keyIndex(key: string, suffixes: readonly string[]): number {
    const index = this.declare(key);
    for (const suffix of suffixes) this.declare(key + suffix);
    return index;
  }

  private declare(key: string): number {
    if (this.keys.length === 1) return this.keys.push(key);
    this.keyIndexes ??= new Map<string, number>().set(this.keys[1]!, 2);
    let index = this.keyIndexes.get(key);
    if (index === undefined) this.keyIndexes.set(key, (index = this.keys.push(key)));
    return index;
  }

  private quotaIndex(charge: Charge, atMs: number | undefined): number {
    const { overdraft } = charge.rule;
    return this.declareQuota(
      quotaText(charge, overdraft && this.declareQuota(overdraftText(overdraft)), atMs),
    );
  }

  private declareQuota(text: string): number {
    if (this.quotas === '') {
      this.quotas = text;
      return 1;
    }
    this.quotaIndexes ??= new Map<string, number>().set(this.quotas, 1);
    let index = this.quotaIndexes.get(text);
    if (index === undefined) {
      this.quotaIndexes.set(text, (index = this.quotaIndexes.size + 1));
      this.quotas += `,${text}`;
    }
    return index;
  }
}

export function decodeReply(calls: readonly StoreCall[], numbers: readonly unknown[]): BatchReply {
  const nowMs = Number(numbers[0]);
  let at = 2;
  const next = (): number => Number(numbers[at++]);
  const results = new Array<ChargeResult[] | AmendResult>(calls.length);
  for (let i = 0; i < calls.length; i++) {
    const call = calls[i]!;
    results[i] =
      'charges' in call
        ? decodeResults(call.charges, call.atMs ?? nowMs, next)
        : decodeAmended(call.amendment, next);
  }
  return { nowMs, results };
}

function decodeAmended({ action }: Change, next: () => number): AmendResult {
  const first = next();
  if (first < -1) return amendResult(-2 - first, next(), next(), next());
  return action === 'replicate' || action === 'skip' ? amendResult(0, 0, 0, first) : amendResult(first);
}

function decodeResults(charges: readonly Charge[], decidedAt: number, next: () => number): ChargeResult[] {
  const results = new Array<ChargeResult>(charges.length);
  for (let i = 0; i < charges.length; i++) {
    const first = next();
    const long = first < 0;
    const remaining = long ? -1 - first : first;
    const second = next();
    const waitMs = long ? next() : 0;
    const delayMs = long ? next() : 0;
    const blockedMs = long ? next() : 0;
    const flags = long ? next() : 0;
    const chargedAt = long ? next() : decidedAt;
    const used = flags & USED_FOLLOWS ? next() : charges[i]!.capacity - remaining;
    let resetAfterMs = second;
    let refillAfterMs = second;
    if (second === -1) {
      resetAfterMs = next();
      refillAfterMs = next();
    } else if (second < 0) {
      resetAfterMs = charges[i]!.windowMs;
      refillAfterMs = -1 - second;
    }
    results[i] = {
      allowed: waitMs === 0,
      soft: (flags & SOFT) !== 0,
      used,
      remaining,
      retryAfterMs: waitMs < 0 ? Infinity : waitMs,
      resetAfterMs,
      refillAfterMs,
      delayMs,
      blockedMs,
      decidedAt,
      chargedAt,
    };
  }
  return results;
}
