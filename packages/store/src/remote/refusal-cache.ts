import type { Charge, ChargeResult } from 'rate-limiter-core';
import { platform } from 'rate-limiter-core/platform';

const MOST_KEYS = 10_000;
const MOST_PER_KEY = 8;
/** How long a reset or a refund made elsewhere may go unnoticed. */
const LONGEST_MS = 900;
/** A concurrency slot can come free at any moment. */
const LONGEST_CONCURRENCY_MS = 25;

interface Refusal {
  readonly charges: readonly Charge[];
  readonly chargeResults: readonly ChargeResult[];
  readonly receivedMs: number;
  readonly untilMs: number;
  readonly moment: string | undefined;
}

function same(a: Charge, b: Charge | undefined): boolean {
  return (
    a.rule === b?.rule &&
    a.key === b.key &&
    a.cost === b.cost &&
    a.limit === b.limit &&
    a.capacity === b.capacity &&
    a.windowMs === b.windowMs &&
    a.calendar === b.calendar
  );
}

/** The index of the first rule that refused the request, or -1. */
function firstRefusal(
  charges: readonly Charge[],
  chargeResults: readonly (ChargeResult | undefined)[],
): number {
  for (let i = 0; i < charges.length; i++)
    if (chargeResults[i]?.allowed === false && !charges[i]!.rule.shadow) return i;
  return -1;
}

/** Answers a request that the store has just refused, so that a flood stays in this process. */
export class RefusalCache {
  /** By the store's key of the rule that refused. */
  private readonly byKey = new Map<string, Refusal[]>();
  private lastUntilMs = 0;
  private changes = 0;

  constructor(private readonly clock: (() => number) | undefined) {}

  recall(charges: readonly Charge[], keys: readonly string[]): ChargeResult[] | undefined {
    // V8 allocates the variables of `search`'s closures on every call of it, so this check stays outside.
    return this.byKey.size === 0 ? undefined : this.search(charges, keys);
  }

  private search(charges: readonly Charge[], keys: readonly string[]): ChargeResult[] | undefined {
    const nowMs = platform.clock.nowMs();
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

  /** `askedMs` and `askedAt` are the local time and the injected clock when the call was made. Only a `consume` has the first. */
  note(
    charges: readonly Charge[],
    keys: readonly string[],
    chargeResults: readonly (ChargeResult | undefined)[],
    askedMs: number | undefined,
    askedAt: number | undefined,
  ): void {
    const refusing = firstRefusal(charges, chargeResults);
    if (refusing < 0) return this.forget(keys);
    if (askedMs === undefined || chargeResults.includes(undefined)) return;
    let lifeMs = charges[refusing]!.rule.traits.holdsSlots ? LONGEST_CONCURRENCY_MS : LONGEST_MS;
    for (const { retryAfterMs, blockedMs } of chargeResults as ChargeResult[])
      lifeMs = Math.min(lifeMs, retryAfterMs || lifeMs, blockedMs || lifeMs);
    // The server's millisecond may have been nearly over.
    const untilMs = askedMs + lifeMs - 1;
    const refusal = {
      charges,
      chargeResults: chargeResults as ChargeResult[],
      receivedMs: platform.clock.nowMs(),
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

  clear(): void {
    this.byKey.clear();
  }

  /** Tests and replays expect exact answers, so under an injected clock a refusal holds only while nothing moves. */
  private moment(atMs = this.clock?.()): string | undefined {
    return atMs === undefined ? undefined : `${Math.floor(atMs)} ${this.changes}`;
  }
}

function aged({ charges, chargeResults }: Refusal, ageMs: number): ChargeResult[] {
  return chargeResults.map((chargeResult, i) => ({
    ...chargeResult,
    retryAfterMs: Math.max(0, chargeResult.retryAfterMs - (charges[i]!.rule.traits.holdsSlots ? 0 : ageMs)),
    decidedAt: chargeResult.decidedAt + ageMs,
    resetAfterMs: Math.max(0, chargeResult.resetAfterMs - ageMs),
    blockedMs: Math.max(0, chargeResult.blockedMs - ageMs),
  }));
}
