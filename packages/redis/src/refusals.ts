import { performance } from 'node:perf_hooks';
import type { Charge, Verdict } from 'rate-limiter-core/internal';

const MOST_KEYS = 10_000;
const MOST_PER_KEY = 8;
/** How long a reset or a give-back made elsewhere may go unnoticed. */
const LONGEST_MS = 900;
/** A concurrency place can come free at any moment. */
const LONGEST_CONCURRENCY_MS = 25;

interface Refusal {
  readonly charges: readonly Charge[];
  readonly verdicts: readonly Verdict[];
  readonly receivedMs: number;
  readonly untilMs: number;
  readonly moment: string | undefined;
}

function same(a: Charge, b: Charge | undefined): boolean {
  return (
    a.counter === b?.counter &&
    a.key === b.key &&
    a.cost === b.cost &&
    a.limit === b.limit &&
    a.capacity === b.capacity &&
    a.windowMs === b.windowMs
  );
}

/** Answers a request that Redis has just refused, so that a flood stays in this process. */
export class Refusals {
  /** By the Redis key of the rule that refused. */
  private readonly byKey = new Map<string, Refusal[]>();
  private lastUntilMs = 0;
  private changes = 0;

  constructor(private readonly clock: (() => number) | undefined) {}

  recall(charges: readonly Charge[], keys: readonly string[]): Verdict[] | undefined {
    if (this.byKey.size === 0) return undefined;
    const nowMs = performance.now();
    if (nowMs >= this.lastUntilMs) return void this.byKey.clear();
    const moment = this.moment();
    const fits = (refusal: Refusal): boolean =>
      nowMs < refusal.untilMs &&
      refusal.moment === moment &&
      refusal.charges.length === charges.length &&
      charges.every((charge, i) => same(charge, refusal.charges[i]));
    for (const key of keys) {
      const refusal = this.byKey.get(key)?.find(fits);
      if (refusal !== undefined)
        return aged(refusal, moment === undefined ? Math.floor(nowMs - refusal.receivedMs) : 0);
    }
    return undefined;
  }

  /** `askedMs` and `askedAt` are the local time and the injected clock when the call was made. */
  note(
    charges: readonly Charge[],
    keys: readonly string[],
    verdicts: readonly (Verdict | undefined)[],
    askedMs: number,
    askedAt: number | undefined,
  ): void {
    const refusing = verdicts.findIndex(
      (verdict, i) => verdict?.allowed === false && !charges[i]!.counter.shadow,
    );
    if (refusing < 0) return this.forget(keys);
    if (askedMs === 0 || verdicts.includes(undefined)) return;
    let lifeMs = charges[refusing]!.counter.algorithm === 'concurrency' ? LONGEST_CONCURRENCY_MS : LONGEST_MS;
    for (const { retryAfterMs, blockedMs } of verdicts as Verdict[])
      lifeMs = Math.min(lifeMs, retryAfterMs || lifeMs, blockedMs || lifeMs);
    // Redis's millisecond may have been nearly over.
    const untilMs = askedMs + lifeMs - 1;
    const refusal = {
      charges,
      verdicts: verdicts as Verdict[],
      receivedMs: performance.now(),
      untilMs,
      moment: this.moment(askedAt),
    };
    if (this.byKey.size >= MOST_KEYS) this.byKey.clear();
    this.byKey.set(keys[refusing]!, [
      refusal,
      ...(this.byKey.get(keys[refusing]!) ?? []).slice(0, MOST_PER_KEY - 1),
    ]);
    this.lastUntilMs = Math.max(this.lastUntilMs, untilMs);
  }

  /** For keys whose counts this process has changed. */
  forget(keys: readonly string[]): void {
    if (this.byKey.size === 0) return;
    this.changes++;
    for (const key of keys) this.byKey.delete(key);
  }

  /** Tests and replays expect exact answers, so under an injected clock a refusal holds only while nothing moves. */
  private moment(atMs = this.clock?.()): string | undefined {
    return atMs === undefined ? undefined : `${Math.floor(atMs)} ${this.changes}`;
  }
}

function aged({ charges, verdicts }: Refusal, ageMs: number): Verdict[] {
  return verdicts.map((verdict, i) => ({
    ...verdict,
    retryAfterMs: Math.max(
      0,
      verdict.retryAfterMs - (charges[i]!.counter.algorithm === 'concurrency' ? 0 : ageMs),
    ),
    resetAfterMs: Math.max(0, verdict.resetAfterMs - ageMs),
    blockedMs: Math.max(0, verdict.blockedMs - ageMs),
  }));
}
