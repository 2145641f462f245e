import { type AlgorithmName, CEILING, type Quota } from './algorithm';

/** What a result tells of one key's state. */
export interface Usage {
  used: number;
  seenAtMs: number;
  /** When nothing is in use any more. */
  endsAtMs: number;
  /** The time from the oldest hit to the latest, which only a sliding window needs. */
  spanMs?: number;
}

export interface PastCharge {
  readonly amount: number;
  readonly atMs: number;
}

/** Enough for a steady client at 95% of its limit to find room as the older charges expire. */
const MOST_CHARGES = 32;

type Estimate = (usage: Usage, quota: Quota) => PastCharge;

/** At a fixed window's opening, or at the latest hit in a sliding one. */
const oneWindowBeforeEnd: Estimate = ({ used, endsAtMs }, { windowMs }) => ({
  amount: used,
  atMs: endsAtMs - windowMs,
});

/** The middle of the period is inside it even if two clocks disagree on where it ends. */
const withinPeriod: Estimate = ({ used, endsAtMs }, { windowMs }) => ({
  amount: used,
  atMs: endsAtMs - Math.ceil(windowMs / 2),
});

const bucket: Estimate = ({ used, seenAtMs, endsAtMs }, { limit, windowMs, capacity }) => {
  if (limit === 0) return { amount: used, atMs: seenAtMs };
  // A result shows no more than the capacity in use, so only the time to refill tells of a debt.
  const owed = Math.ceil(((endsAtMs - seenAtMs - 1) * limit) / windowMs);
  const amount = used < capacity ? used : Math.max(used, owed);
  return { amount, atMs: endsAtMs - Math.ceil((amount * windowMs) / limit) };
};

const slidingCounter: Estimate = ({ used, seenAtMs, endsAtMs }, { windowMs }) => {
  const leftMs = endsAtMs - seenAtMs;
  if (leftMs > windowMs) return { amount: used, atMs: seenAtMs };
  // All of it is the previous window's count, which weighs by the time that is left.
  return { amount: Math.floor((used * windowMs) / leftMs), atMs: seenAtMs - windowMs };
};

const ESTIMATES: Record<AlgorithmName, Estimate | undefined> = {
  'sliding-window': oneWindowBeforeEnd,
  'sliding-log': oneWindowBeforeEnd,
  'sliding-counter': slidingCounter,
  'fixed-window': (usage, quota) => (quota.aligned ? withinPeriod : oneWindowBeforeEnd)(usage, quota),
  'token-bucket': bucket,
  'leaky-bucket': bucket,
  'calendar-window': withinPeriod,
  // Each slot ends at its own release, so no single charge can stand for them.
  concurrency: undefined,
};

export function hasEquivalentCharge(algorithm: AlgorithmName): boolean {
  return ESTIMATES[algorithm] !== undefined;
}

/** Each hit expires by itself, one window after it was made. */
export function keepsHits(algorithm: AlgorithmName): boolean {
  return algorithm === 'sliding-window' || algorithm === 'sliding-log';
}

/** The charges, oldest first, that leave a new key with this usage. */
export function equivalentCharges(algorithm: AlgorithmName, usage: Usage, quota: Quota): PastCharge[] {
  const estimate = ESTIMATES[algorithm]!(usage, quota);
  const total = Math.min(estimate.amount, CEILING);
  const latestMs = Math.min(estimate.atMs, usage.seenAtMs);
  // Every hit was still inside the window when the usage was seen.
  const spanMs = Math.min(usage.spanMs ?? 0, usage.endsAtMs - usage.seenAtMs);
  const count = keepsHits(algorithm) && spanMs > 0 ? Math.min(total, MOST_CHARGES) : 1;
  return Array.from({ length: count }, (_, i) => ({
    amount: Math.floor(total * ((i + 1) / count)) - Math.floor(total * (i / count)),
    atMs: latestMs - Math.floor((spanMs * (count - 1 - i)) / count),
  }));
}
