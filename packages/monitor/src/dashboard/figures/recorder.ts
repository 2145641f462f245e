import type { Charge, RuleResult } from 'rate-limiter-core';
import type { Outcome } from 'rate-limiter-core/kernel';
import { compileKey } from 'rate-limiter-core/keys';
import type { Parts } from 'rate-limiter-limiter';
import { claimOf } from 'rate-limiter-overload';
import type { Sighting } from './frequent-keys';
import type { LabelReader } from './labels';
import { floorTo, type Slice } from './slice';
import { refusalGroup, Tally } from './tally';
import { PERIODS, type Reason } from './types';

const STEP_MS = PERIODS['5m'].stepMs;
/** For each tally: this many for admitted requests, and as many for refused ones. */
export const MOST_LABELS = 1000;
/** Past that bound, a client is still labelled at this request of its own, so a flood hides no heavy client's name. */
const LABELLED_AT_COUNT = 8;
/** The key of a shed request for which `overload.key` failed. */
const UNKNOWN_CLIENT = '~unknown';

function hasOnlyKeysOf(charges: readonly Charge[], earlier: readonly Charge[]): boolean {
  for (let i = 0; i < charges.length; i++) {
    const { key } = charges[i]!;
    if (key !== earlier[i]?.key && !earlier.some((other) => other.key === key)) return false;
  }
  return true;
}

/** Counts a limiter's decisions, and hands them on as slices. It keeps no request and no attributes. */
export class Recorder {
  readLabel: LabelReader | undefined;
  private tally: Tally | undefined;
  private readonly globalRules = new WeakMap<Charge['rule'], boolean>();
  private readonly addressKey: ReturnType<typeof compileKey>;
  /** The rows that the present request is in. It is reused, to spare each request an array. */
  private readonly sightings: Sighting[] = [];

  constructor(
    private readonly engine: Parts,
    private readonly now: () => number,
    private readonly onSlice: (slice: Slice) => void,
  ) {
    this.addressKey = compileKey('ip', engine.kernel.settings, '');
    // No 'storeError' listener: one would silence the warning that an owner gets by default.
    engine.kernel.events.on('decision', (decision) => this.record(decision as Outcome));
    engine.kernel.events.on('storeCall', ({ durationMs }) => {
      const { totals } = this.tallyAt(now()).step;
      totals.storeCalls++;
      totals.storeMs += durationMs;
    });
  }

  /** Hands on what has been counted so far. */
  flush(): void {
    const { tally } = this;
    this.tally = undefined;
    if (tally !== undefined) this.onSlice(tally.toSlice());
  }

  private tallyAt(nowMs: number): Tally {
    const { tally } = this;
    if (tally !== undefined && nowMs >= tally.startMs && nowMs < tally.startMs + STEP_MS) return tally;
    this.flush();
    return (this.tally = new Tally(floorTo(nowMs, STEP_MS)));
  }

  private record(decision: Outcome): void {
    const nowMs = this.now();
    const tally = this.tallyAt(nowMs);
    const { sightings } = this;
    const charges = decision.askedCharges;
    tally.step.count(decision);

    let rows = 0;
    let own: Charge | undefined;
    for (const charge of charges) {
      if (this.isGlobal(charge)) continue;
      own ??= charge;
      sightings[rows++] = tally.lists.heaviest.add(charge.rule.name, charge.key);
    }
    const refusal = decision.allowed ? decision.results.find(isRefusal) : decision.tightest;
    const refused = refusal !== undefined || !decision.allowed;
    if (refused) sightings[rows++] = this.addRefusal(tally, decision, refusal, own);

    const label = this.readLabel && this.labelOf(tally, decision, rows, refused);
    for (let i = 0; i < rows; i++) {
      const sighting = sightings[i]!;
      // Under global rules alone, the charges say nothing of the client.
      if (own !== undefined) sighting.charges = charges;
      sighting.atMs = nowMs;
      sighting.lastLabel = label;
      sighting.label = label ?? sighting.label;
      if (refused) sighting.refused = true;
    }
  }

  /** `own` is the request's first charge that names a client. */
  private addRefusal(
    { lists }: Tally,
    decision: Outcome,
    refusal: RuleResult | undefined,
    own: Charge | undefined,
  ): Sighting {
    const claim = claimOf(decision);
    if (claim !== undefined)
      return lists.refused.add(
        refusalGroup('overload', '', ''),
        claim.key === UNKNOWN_CLIENT ? '' : claim.key,
      );
    const charge = refusal && decision.charges[decision.results.indexOf(refusal)];
    const isGlobal = charge !== undefined && this.isGlobal(charge);
    const named = isGlobal ? own : (charge ?? own);
    const cause = decision.reason ?? (refusal!.blocked ? 'blocked' : 'limit');
    const reason: Reason = isGlobal && (cause === 'limit' || cause === 'blocked') ? 'global' : cause;
    return lists[decision.allowed ? 'shadow' : 'refused'].add(
      refusalGroup(reason, refusal?.rule ?? '', named?.rule.name ?? ''),
      named?.key ?? this.addressOf(decision),
    );
  }

  /** A request with the keys of the one before has its label too, so a client costs one call for each tally. */
  private labelOf(
    tally: Tally,
    decision: Outcome,
    rows: number,
    refused: boolean,
  ): string | null | undefined {
    let isDue = false;
    // Shed clients that share a rule's key may differ in `overload.key`, so only the refusal's row tells their label.
    for (let i = decision.reason === 'overload' ? rows - 1 : 0; i < rows; i++) {
      const { lastLabel, charges, count } = this.sightings[i]!;
      if (lastLabel !== undefined && (charges.length === 0 || hasOnlyKeysOf(decision.askedCharges, charges)))
        return lastLabel;
      if (count === LABELLED_AT_COUNT) isDue = true;
    }
    if (rows === 0) return undefined;
    const asked = tally.labels[refused ? 'refused' : 'admitted']++;
    return asked < MOST_LABELS || isDue ? this.readLabel!(decision) : undefined;
  }

  private isGlobal({ rule, key }: Charge): boolean {
    if (key !== 'global') return false;
    // A client can be called "global" too.
    let isGlobal = this.globalRules.get(rule);
    if (isGlobal === undefined) {
      isGlobal = this.engine.kernel.activeRules.all.find(({ name }) => name === rule.name)?.global ?? true;
      this.globalRules.set(rule, isGlobal);
    }
    return isGlobal;
  }

  /** It is empty if there is none. A subject that is any other text may be a secret. */
  private addressOf({ context }: Outcome): string {
    try {
      return context.address === undefined ? '' : (this.addressKey(context) as string);
    } catch {
      // Some requests cannot tell their address, which is no fault if no rule counts by it.
      return '';
    }
  }
}

function isRefusal({ allowed }: RuleResult): boolean {
  return !allowed;
}
