// Slow, obvious models. Each keeps every charge for ever and only says how much is in use at a given time,
// in BigInt. Durations are found by search, so no formula is shared with the code under test.

export const ALGORITHMS = [
  'sliding-window',
  'sliding-log',
  'sliding-counter',
  'fixed-window',
  'token-bucket',
  'leaky-bucket',
] as const;

export type Algorithm = (typeof ALGORITHMS)[number];

export interface ModelRule {
  algorithm: Algorithm;
  limit: number;
  window: number;
  align?: 'clock';
  burst?: number;
  queue?: number;
  maxWait?: number;
}

interface Charge {
  at: bigint;
  cost: bigint;
}

export const LONGEST_MS = 1e15;

const total = (charges: Charge[]) => charges.reduce((sum, { cost }) => sum + cost, 0n);
const atLeastZero = (value: bigint) => (value < 0n ? 0n : value);

function bucketLevel(charges: Charge[], now: bigint, rule: ModelRule) {
  let level = 0n;
  let since = 0n;
  for (const { at, cost } of [...charges, { at: now, cost: 0n }]) {
    level = atLeastZero(level - (at - since) * BigInt(rule.limit)) + cost * BigInt(rule.window);
    since = at;
  }
  return level;
}

/** Units in use, times the window, so that fractions stay whole. */
function scaledUse(charges: Charge[], now: bigint, rule: ModelRule): bigint {
  const window = BigInt(rule.window);
  const inWindow = (index: bigint) => total(charges.filter(({ at }) => at / window === index));
  switch (rule.algorithm) {
    case 'sliding-log':
      return total(charges.filter(({ at }) => now < at + window)) * window;
    case 'sliding-window': {
      const slice = (window + 59n) / 60n;
      const stamps = new Map(charges.map(({ at }) => [at / slice, at]));
      return total(charges.filter(({ at }) => now < stamps.get(at / slice)! + window)) * window;
    }
    case 'sliding-counter':
      return inWindow(now / window - 1n) * (window - (now % window)) + inWindow(now / window) * window;
    case 'fixed-window': {
      if (rule.align === 'clock') return inWindow(now / window) * window;
      let opened = -window;
      for (const { at } of charges) if (at >= opened + window) opened = at;
      return now < opened + window ? total(charges.filter(({ at }) => at >= opened)) * window : 0n;
    }
    case 'token-bucket':
    case 'leaky-bucket':
      return bucketLevel(charges, now, rule);
  }
}

/** The largest cost that can ever be admitted. */
export function capacityOf(rule: ModelRule) {
  if (rule.algorithm === 'token-bucket') return rule.burst ?? rule.limit;
  if (rule.algorithm === 'leaky-bucket') return (rule.queue ?? rule.limit) + 1;
  return rule.limit;
}

function leastWaitMs(nowMs: number, holds: (at: bigint) => boolean) {
  let low = 0n;
  let high = BigInt(LONGEST_MS);
  while (low < high) {
    const middle = (low + high) / 2n;
    if (holds(BigInt(nowMs) + middle)) high = middle;
    else low = middle + 1n;
  }
  return Number(low);
}

/** One key under one rule. */
export class Model {
  private readonly charges: Charge[] = [];

  constructor(private readonly rule: ModelRule) {}

  fits(nowMs: number, cost: number) {
    return this.fitsAt(BigInt(nowMs), cost);
  }

  /** `commit` is false when another rule refuses the same request. */
  consume(nowMs: number, cost: number, commit = true) {
    const { rule } = this;
    this.followClockBack(BigInt(nowMs));
    const leaky = rule.algorithm === 'leaky-bucket';
    const allowed = this.fits(nowMs, cost);
    const never = rule.limit === 0 || cost > capacityOf(rule);
    const retryAfterMs = never ? Infinity : leastWaitMs(nowMs, (at) => this.fitsAt(at, cost));
    const delayMs = leaky && allowed ? this.emptyAfterMs(nowMs) : 0;
    if (allowed && commit && cost > 0)
      this.charges.push({ at: this.judgedAt(BigInt(nowMs)), cost: BigInt(cost) });

    const window = BigInt(rule.window);
    const left = Number((BigInt(capacityOf(rule)) * window - this.useAt(BigInt(nowMs))) / window);
    const limit = leaky ? rule.limit : capacityOf(rule);
    const resetAfterMs = this.emptyAfterMs(nowMs);
    return { allowed, limit, remaining: Math.min(limit, left), retryAfterMs, resetAfterMs, delayMs };
  }

  /** After a step back of more than a window, what was in use counts as one charge made now. */
  private followClockBack(now: bigint) {
    const window = BigInt(this.rule.window);
    if (this.judgedAt(now) - now <= window) return;
    const cost = (this.useAt(now) + window - 1n) / window;
    this.charges.splice(0, Infinity, { at: now, cost });
  }

  private judgedAt(now: bigint) {
    const last = this.charges.at(-1)?.at ?? now;
    return last > now ? last : now;
  }

  private useAt(now: bigint) {
    return scaledUse(this.charges, this.judgedAt(now), this.rule);
  }

  private emptyAfterMs(nowMs: number) {
    return leastWaitMs(nowMs, (at) => this.useAt(at) === 0n);
  }

  private fitsAt(now: bigint, cost: number) {
    const { limit, window, maxWait } = this.rule;
    const used = this.useAt(now);
    if (limit === 0) return false;
    if (maxWait !== undefined && used > BigInt(maxWait) * BigInt(limit)) return false;
    return used + BigInt(cost) * BigInt(window) <= BigInt(capacityOf(this.rule)) * BigInt(window);
  }
}
