import type { Charge, RuleResult } from 'rate-limiter-core';
import { type Admin, type SeenDecision, shedOf } from 'rate-limiter-limiter/admin';
import type { LabelReader } from './labels';
import { floorTo, type Slice } from './slice';
import { type KeyCount, refusalGroup, Tally } from './tally';
import { PERIODS, type Reason } from './types';

const STEP_MS = PERIODS['5m'].stepMs;

/** Counts a limiter's decisions, and hands them on as slices. It keeps no request and no attributes. */
export class Recorder {
  readLabel: LabelReader | undefined;
  private tally: Tally | undefined;
  /** The last step in which a request had the health noted. */
  private checkedMs: number | undefined;

  constructor(
    private readonly admin: Admin,
    private readonly now: () => number,
    private readonly onSlice: (slice: Slice) => void,
  ) {
    // No 'storeError' listener: one would silence the warning that an owner gets by default.
    admin.decisions.watch((decision) => this.record(decision));
    admin.on('rules', () => this.tallyAt(now()).step.totals.ruleChanges++);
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

  /** Marks the present step if the process is overloaded or has lost its store, even while no requests arrive. */
  noteHealth(isHealthy = this.admin.stats().healthy): void {
    if (!isHealthy) this.tallyAt(this.now()).step.totals.outageMarks++;
    if (this.admin.overload().some(({ overloaded }) => overloaded))
      this.tallyAt(this.now()).step.totals.overloadMarks++;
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
    const charges = decision.askedCharges;
    const label = this.readLabel === undefined ? null : this.readLabel(decision);
    tally.step.count(decision);

    let own: Charge | undefined;
    // The request is remembered under its rarest key, which has the fewest others to keep.
    let rarest: KeyCount | undefined;
    for (const charge of charges) {
      if (this.admin.decisions.isGlobal(charge)) continue;
      own ??= charge;
      const row = tally.lists.heaviest.add(charge.key, charge.rule.name).name(label);
      if (rarest === undefined || row.count < rarest.count) rarest = row;
    }
    const refusal = decision.allowed ? decision.results.find(isRefusal) : decision.tightest;
    const refused = refusal !== undefined || !decision.allowed;
    const row = refused ? this.addRefusal(tally, decision, refusal, own).name(label) : undefined;
    if (row !== undefined && row.count <= (rarest?.count ?? Infinity)) rarest = row;
    rarest?.remember(charges, label, nowMs, refused, decision.allowed ? undefined : row);

    if (this.checkedMs === tally.startMs) return;
    this.checkedMs = tally.startMs;
    this.noteHealth();
  }

  /** `own` is the request's first charge that names a client. */
  private addRefusal(
    { lists }: Tally,
    decision: SeenDecision,
    refusal: RuleResult | undefined,
    own: Charge | undefined,
  ): KeyCount {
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
}

function isRefusal({ allowed }: RuleResult): boolean {
  return !allowed;
}
