import type { Amendment, Charge, Counter, Mode, Verdict } from 'rate-limiter-core/internal';

// The wire format of lua/batch.lua.

const MODES: Record<Mode, number> = { consume: 1, attempt: 2, peek: 3 };
const ACTIONS: Record<Amendment['action'], number> = {
  force: 4,
  renew: 4,
  giveBack: 5,
  confirm: 7,
  block: 8,
  reset: 9,
};
const GIVE_BACK_SOFT = 6;
/** A block or a reset needs no quota but the algorithm. */
const NO_QUOTA = { limit: 0, capacity: 0, windowMs: 1, cost: 0 };
export const STATUS = { late: 0, read: 1, wrote: 2, repaired: 3 };

type Step =
  | {
      readonly size: number;
      readonly atMs: number | undefined;
      readonly done: (verdicts: Verdict[] | undefined) => void;
    }
  | { readonly size: 0; readonly done: (blockedMs: number | Error) => void };

function sameQuota(a: Charge, b: Charge): boolean {
  return (
    a.limit === b.limit &&
    a.capacity === b.capacity &&
    a.windowMs === b.windowMs &&
    a.holder === b.holder &&
    a.calendar === b.calendar
  );
}

function quotaOf(
  { counter, limit, capacity, windowMs, aligned, calendar, holder }: Charge,
  nowMs: number,
): object {
  const { algorithm, shadow, blockMs, confirms, maxWaitMs, overdraft } = counter;
  return {
    algorithm,
    limit,
    capacity,
    windowMs,
    blockMs,
    // JSON leaves out what is undefined.
    aligned: aligned || undefined,
    shadow: shadow || undefined,
    confirms: confirms || undefined,
    holder: holder || undefined,
    maxWaitMs: maxWaitMs === Infinity ? undefined : maxWaitMs,
    overdraft: overdraft && { ...overdraft, algorithm: 'sliding-window' },
    boundaries: calendar?.boundariesAround(nowMs),
  };
}

/** Calls that go to Redis as one script call. Each key and each quota is sent once. */
export class Batch {
  /** The first is the batch's own key, set when it is sent. */
  readonly keys: string[] = [''];
  /** How many charges and amendments it holds. */
  size = 0;
  private readonly keyIndexes = new Map<string, number>();
  private readonly quotas: object[] = [];
  private readonly lastQuotas = new Map<Counter, { charge: Charge; index: number }>();
  private readonly numbers: number[] = [];
  private readonly steps: Step[] = [];
  private ownClock = false;

  constructor(
    readonly slot: number,
    readonly timeoutMs: number,
  ) {}

  /** `atMs` is the injected clock, if there is one. */
  decide(
    charges: readonly Charge[],
    keys: readonly string[],
    mode: Mode,
    atMs: number | undefined,
    done: (verdicts: Verdict[] | undefined) => void,
  ): void {
    this.numbers.push(MODES[mode], atMs ?? 0, charges.length);
    for (let i = 0; i < charges.length; i++) this.add(charges[i]!, keys[i]!, charges[i]!.cost, atMs);
    this.steps.push({ size: charges.length, atMs, done });
  }

  amend(
    amendment: Amendment,
    key: string,
    atMs: number | undefined,
    done: (blockedMs: number | Error) => void,
  ): void {
    const receipt = 'verdict' in amendment ? amendment.verdict : undefined;
    const action =
      amendment.action === 'giveBack' && receipt?.soft ? GIVE_BACK_SOFT : ACTIONS[amendment.action];
    this.numbers.push(action, atMs ?? 0, receipt?.chargedAt ?? 0);
    this.add({ ...NO_QUOTA, ...amendment.charge }, key, amendment.amount, atMs);
    this.steps.push({ size: 0, done });
  }

  encode(): string {
    return JSON.stringify({ quotas: this.quotas, steps: this.numbers, ownClock: this.ownClock });
  }

  resolve(reply: readonly unknown[]): void {
    const serverMs = Number(reply[0]);
    let at = 2;
    const next = (): number => Number(reply[at++]);
    for (const step of this.steps) {
      if (!('atMs' in step)) {
        step.done(next());
        continue;
      }
      const verdicts = new Array<Verdict>(step.size);
      for (let i = 0; i < step.size; i++) {
        const remaining = next();
        const long = remaining < 0;
        const resetAfterMs = next();
        const waitMs = long ? next() : 0;
        verdicts[i] = {
          allowed: waitMs === 0,
          remaining: long ? -1 - remaining : remaining,
          retryAfterMs: waitMs < 0 ? Infinity : waitMs,
          resetAfterMs,
          delayMs: long ? next() : 0,
          blockedMs: long ? next() : 0,
          soft: long && next() === 1,
          chargedAt: long ? next() : (step.atMs ?? serverMs),
        };
      }
      step.done(verdicts);
    }
  }

  fail(error: Error): void {
    for (const step of this.steps) {
      if ('atMs' in step) step.done(undefined);
      else step.done(error);
    }
  }

  private add(charge: Charge, key: string, amount: number, atMs: number | undefined): void {
    let keyIndex = this.keyIndexes.get(key);
    if (keyIndex === undefined) this.keyIndexes.set(key, (keyIndex = this.keys.push(key)));
    let quota = this.lastQuotas.get(charge.counter);
    if (quota === undefined || charge.calendar !== undefined || !sameQuota(quota.charge, charge)) {
      quota = { charge, index: this.quotas.push(quotaOf(charge, atMs ?? Date.now())) };
      this.lastQuotas.set(charge.counter, quota);
    }
    this.numbers.push(keyIndex, quota.index, amount);
    this.ownClock = atMs !== undefined;
    this.size++;
  }
}
