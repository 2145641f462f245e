import type { Charge, RuleResult } from 'rate-limiter-core';
import { type Admin, type SeenDecision, shedOf } from 'rate-limiter-limiter/admin';
import type { LabelReader } from './labels';
import { floorTo, type Slice } from './slice';
import { type LastRequest, refusalGroup, Tally } from './tally';
import { PERIODS, type Reason } from './types';

const STEP_MS = PERIODS['5m'].stepMs;
/** For each tally: this many for admitted requests, and as many for refused ones. */
export const MOST_LABELS = 1000;
/** Past that bound, a client is still labelled at this request of its own, so a flood hides no heavy client's name. */
const LABELLED_AT_COUNT = 8;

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
  /** The rows that the present request is in. It is reused, to spare each request an array. */
  private readonly lastRequests: LastRequest[] = [];

  constructor(
    private readonly admin: Admin,
    private readonly now: () => number,
    private readonly onSlice: (slice: Slice) => void,
  ) {
    // No 'storeError' listener: one would silence the warning that an owner gets by default.
    admin.decisions.watch((decision) => this.record(decision));
    admin.on('storeCall', ({ durationMs }) => {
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

  private record(decision: SeenDecision): void {
    const nowMs = this.now();
    const tally = this.tallyAt(nowMs);
    const { lastRequests } = this;
    const charges = decision.askedCharges;
    tally.step.count(decision);

    let rows = 0;
    let own: Charge | undefined;
    for (const charge of charges) {
      if (this.admin.decisions.isGlobal(charge)) continue;
      own ??= charge;
      lastRequests[rows++] = tally.lists.heaviest.add(charge.key, charge.rule.name);
    }
    const refusal = decision.allowed ? decision.results.find(isRefusal) : decision.tightest;
    const refused = refusal !== undefined || !decision.allowed;
    if (refused) lastRequests[rows++] = this.addRefusal(tally, decision, refusal, own);

    const label = this.readLabel && this.labelOf(tally, decision, rows, refused);
    for (let i = 0; i < rows; i++) {
      const last = lastRequests[i]!;
      // Under global rules alone, the charges say nothing of the client.
      if (own !== undefined) last.charges = charges;
      last.atMs = nowMs;
      last.lastLabel = label;
      last.label = label ?? last.label;
      if (refused) last.refused = true;
    }
  }

  /** `own` is the request's first charge that names a client. */
  private addRefusal(
    { lists }: Tally,
    decision: SeenDecision,
    refusal: RuleResult | undefined,
    own: Charge | undefined,
  ): LastRequest {
    const shed = shedOf(decision);
    if (shed !== undefined) return lists.refused.add(shed.key ?? '', refusalGroup('overload', '', ''));
    const charge = refusal && decision.askedCharges[decision.results.indexOf(refusal)];
    const isGlobal = charge !== undefined && this.admin.decisions.isGlobal(charge);
    const named = isGlobal ? own : (charge ?? own);
    const cause = decision.reason ?? (refusal!.blocked ? 'blocked' : 'limit');
    const reason: Reason = isGlobal && (cause === 'limit' || cause === 'blocked') ? 'global' : cause;
    return lists[decision.allowed ? 'shadow' : 'refused'].add(
      named?.key ?? this.admin.decisions.addressKeyOf(decision) ?? '',
      refusalGroup(reason, refusal?.rule ?? '', named?.rule.name ?? ''),
    );
  }

  /** A request with the keys of the one before has its label too, so a client costs one call for each tally. */
  private labelOf(
    tally: Tally,
    decision: SeenDecision,
    rows: number,
    refused: boolean,
  ): string | null | undefined {
    let isDue = false;
    // Shed clients that share a rule's key may differ in `overload.key`, so only the refusal's row tells their label.
    for (let i = decision.reason === 'overload' ? rows - 1 : 0; i < rows; i++) {
      const { lastLabel, charges, count } = this.lastRequests[i]!;
      if (lastLabel !== undefined && (charges.length === 0 || hasOnlyKeysOf(decision.askedCharges, charges)))
        return lastLabel;
      if (count === LABELLED_AT_COUNT) isDue = true;
    }
    if (rows === 0) return undefined;
    const asked = tally.labels[refused ? 'refused' : 'admitted']++;
    return asked < MOST_LABELS || isDue ? this.readLabel!(decision) : undefined;
  }
}

function isRefusal({ allowed }: RuleResult): boolean {
  return !allowed;
}
