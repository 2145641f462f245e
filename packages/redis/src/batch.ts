import {
  type Amendment,
  type Answers,
  type Charge,
  type ChargeResult,
  type Mode,
  type Receipt,
  reconciles,
  type Target,
  type Timeout,
} from 'rate-limiter-core';
import { type CallBatch, type NotRun, type Recall, receiptsOf } from 'rate-limiter-store';
import { LONG_WINDOW_MS } from './eviction';
import { suffixesFor } from './layout';
import { OPCODES, RESULT_FLAGS } from './protocol';
import { overdraftText, quotaText, sameQuota } from './quota-text';

// Writes the request that lua/batch.lua describes, and reads the results that protocol.ts describes.

/** Holds Redis for well under a millisecond, and lets it work on one batch while the next is built. */
export const MOST_CHARGES = 64;

/**
 * An amendment, or a step of a delivery from another region: `replicate` is a forced charge that answers its time,
 * `blockOnce` leaves a running block alone, and `skip` answers -1.
 */
export interface Change {
  readonly action: Amendment['action'] | 'replicate' | 'blockOnce' | 'skip';
  readonly charge: Charge | Target;
  readonly amount: number;
  readonly receipt?: Receipt;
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
  skip: OPCODES.SKIP,
};
const OVERDRAFT_ACTIONS: Partial<typeof ACTIONS> = {
  refund: OPCODES.REFUND_OVERDRAFT,
  replicate: OPCODES.REPLICATE_OVERDRAFT,
};
const { SOFT, USED_FOLLOWS } = RESULT_FLAGS;
/** A block or a reset needs no quota but the algorithm. */
const NO_QUOTA = { limit: 0, capacity: 0, windowMs: 1, cost: 0 };

/** A class for the same reason as the core's `ChargeData`. */
class Deciding {
  constructor(
    readonly charges: readonly Charge[],
    readonly atMs: number | undefined,
    readonly done: (chargeResults: Answers, recall?: Recall) => void,
  ) {}
}

interface Amending {
  /** The injected clock, if there is one. */
  readonly clockMs: number | undefined;
  readonly done: (blockedMs: number | Error, recall?: Recall) => void;
}

type Step = Deciding | Amending;

/** Calls in a row that differ only in their keys. */
interface Run {
  readonly charges: readonly Charge[];
  readonly mode: Mode;
  readonly atMs: number | undefined;
  /** Where its number of calls stands. */
  readonly countAt: number;
  /** For each charge, what `suffixesFor` gives. */
  readonly suffixes: readonly (readonly string[])[];
}

function continues(run: Run, charges: readonly Charge[], mode: Mode, atMs: number | undefined): boolean {
  if (run.mode !== mode || run.atMs !== atMs || run.charges.length !== charges.length) return false;
  for (let i = 0; i < charges.length; i++) {
    const a = run.charges[i]!;
    const b = charges[i]!;
    if (a.rule !== b.rule || a.cost !== b.cost || !sameQuota(a, b)) return false;
  }
  return true;
}

/** Calls that go to Redis as one script call. Each key and each quota is sent once. */
export class Batch implements CallBatch {
  /** The first is the batch's own key, set when it is sent. */
  readonly keys: string[] = [''];
  /** How many charges and amendments it holds. */
  size = 0;
  notRun: NotRun | undefined;
  /** Whether it may change the count of a rule that reconciles, so that Redis must keep its reply. */
  recallable = false;
  /** The name of a rule in it whose counters are meant to last. */
  longRule: string | undefined;
  // In a Cluster most batches hold one charge, so the two maps are made only for a second one.
  private keyIndexes: Map<string, number> | undefined;
  private quotaIndexes: Map<string, number> | undefined;
  /** The JSON of the quotas, with commas between them. */
  private quotas = '';
  private readonly numbers: number[] = [];
  private readonly steps: Step[] = [];
  private run: Run | undefined;
  private clockIsInjected = false;

  constructor(
    readonly slot: number,
    readonly timeout: Timeout,
    /** For a batch that its sender may try again after its deadline: its name, and how long its reply is kept. */
    readonly retried?: { readonly name: string; readonly keepMs: number },
  ) {}

  /** `atMs` is the injected clock, if there is one. */
  decide(
    charges: readonly Charge[],
    keys: readonly string[],
    mode: Mode,
    atMs: number | undefined,
    done: (chargeResults: Answers, recall?: Recall) => void,
  ): void {
    const { numbers } = this;
    if (this.run === undefined || !continues(this.run, charges, mode, atMs)) {
      this.run = {
        charges,
        mode,
        atMs,
        countAt: numbers.push(MODES[mode], atMs ?? 0, charges.length, 0) - 1,
        suffixes: charges.map(({ rule }) => suffixesFor(rule, mode)),
      };
      for (const charge of charges) {
        numbers.push(this.quotaIndex(charge, atMs), charge.cost);
        if (reconciles(charge) && mode !== 'peek') this.recallable = true;
        if (charge.windowMs >= LONG_WINDOW_MS) this.longRule = charge.rule.name;
      }
    }
    numbers[this.run.countAt]!++;
    for (let i = 0; i < keys.length; i++) numbers.push(this.keyIndex(keys[i]!, this.run.suffixes[i]!));
    this.steps.push(new Deciding(charges, atMs, done));
  }

  amend(
    amendment: Change,
    key: string,
    atMs: number | undefined,
    done: (blockedMs: number | Error, recall?: Recall) => void,
  ): void {
    const receipt = amendment.receipt;
    const action = (receipt?.soft && OVERDRAFT_ACTIONS[amendment.action]) || ACTIONS[amendment.action];
    const quota = this.quotaIndex({ ...NO_QUOTA, ...amendment.charge }, atMs);
    this.numbers.push(
      action,
      atMs ?? 0,
      receipt?.chargedAt ?? 0,
      quota,
      amendment.amount,
      this.keyIndex(key, suffixesFor(amendment.charge.rule, amendment.action)),
    );
    this.run = undefined;
    if (receipt !== undefined && reconciles(amendment.charge) && !this.retried) this.recallable = true;
    this.steps.push({ clockMs: atMs, done });
  }

  encode(): string {
    return `[[${this.quotas}],${JSON.stringify(this.numbers)},${this.clockIsInjected}]`;
  }

  resolve(reply: readonly unknown[]): void {
    this.answer(this.steps, reply);
    // A batch that has reached old space would keep its calls alive until the next full collection.
    this.steps.length = 0;
  }

  /** `readReply` is given if the batch may have run. It answers an empty reply if it has not. */
  fail(error: Error, readReply?: () => Promise<unknown[]>): void {
    this.steps.forEach((step, i) => {
      const recall: Recall | undefined =
        readReply && (async (): ReturnType<Recall> => this.receiptsIn(await readReply())[i] ?? []);
      if ('atMs' in step)
        step.done(
          Array.from({ length: step.charges.length }, () => undefined),
          recall,
        );
      else step.done(error, recall);
    });
  }

  /** For each step, what a `Recall` answers. */
  private receiptsIn(reply: readonly unknown[]): (Receipt | undefined)[][] {
    const receipts: (Receipt | undefined)[][] = [];
    const collect = (step: Step): Step =>
      'atMs' in step
        ? new Deciding(step.charges, step.atMs, (results) => receipts.push(receiptsOf(step.charges, results)))
        : {
            ...step,
            done: () => receipts.push([{ soft: false, chargedAt: step.clockMs ?? Number(reply[0]) }]),
          };
    if (reply.length > 0) this.answer(this.steps.map(collect), reply);
    return receipts;
  }

  private answer(steps: readonly Step[], reply: readonly unknown[]): void {
    const serverMs = Number(reply[0]);
    let at = 2;
    const next = (): number => Number(reply[at++]);
    for (const step of steps) {
      if (!('atMs' in step)) {
        step.done(next());
        continue;
      }
      const decidedAt = step.atMs ?? serverMs;
      const chargeResults = new Array<ChargeResult>(step.charges.length);
      for (let i = 0; i < step.charges.length; i++) {
        const first = next();
        const long = first < 0;
        const remaining = long ? -1 - first : first;
        const second = next();
        const resetAfterMs = second < 0 ? -1 - second : second;
        const waitMs = long ? next() : 0;
        const delayMs = long ? next() : 0;
        const blockedMs = long ? next() : 0;
        const flags = long ? next() : 0;
        const chargedAt = long ? next() : decidedAt;
        chargeResults[i] = {
          allowed: waitMs === 0,
          soft: (flags & SOFT) !== 0,
          used: flags & USED_FOLLOWS ? next() : step.charges[i]!.capacity - remaining,
          remaining,
          retryAfterMs: waitMs < 0 ? Infinity : waitMs,
          resetAfterMs,
          refillAfterMs: second < 0 ? next() : resetAfterMs,
          delayMs,
          blockedMs,
          decidedAt,
          chargedAt,
        };
      }
      step.done(chargeResults);
    }
  }

  private keyIndex(key: string, suffixes: readonly string[]): number {
    const index = this.declare(key);
    for (const suffix of suffixes) this.declare(key + suffix);
    this.size++;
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
    this.clockIsInjected = atMs !== undefined;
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
