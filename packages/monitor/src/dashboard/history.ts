import type { Decision, RuleResult } from 'rate-limiter-core';
import { type Outcome, type Period, PERIODS, type Series, type Totals, type Traffic } from './protocol';

type Counts = Record<Outcome, number>;

const FINEST_STEP_MS = PERIODS['5m'].stepMs;

function add<K extends string>(into: Record<K, number>, from: Record<K, number>): void {
  for (const name in from) into[name] += from[name];
}

/** The counts of one bar of the charts. */
class Step {
  readonly rules = new Map<string, Counts>();
  readonly totals: Totals = {
    ...{ admitted: 0, delayed: 0, refused: 0, shadow: 0 },
    ...{ denied: 0, blocked: 0, unavailable: 0, degraded: 0, storeCalls: 0, storeMs: 0 },
  };

  constructor(readonly startMs: number) {}

  of(rule: string): Counts {
    let counts = this.rules.get(rule);
    if (counts === undefined) {
      this.rules.set(rule, (counts = { admitted: 0, delayed: 0, refused: 0, shadow: 0 }));
    }
    return counts;
  }
}

function tally(counts: Counts, result: RuleResult, decision: Decision): void {
  if (!result.allowed) counts[result.shadow ? 'shadow' : 'refused']++;
  // What another rule refused was not admitted, and is not this rule's doing.
  else if (decision.allowed) counts[result.delayMs > 0 && !result.shadow ? 'delayed' : 'admitted']++;
}

/** Decisions over time. One open step takes them all, and is filed under each period when its time is up. */
export class History {
  private open = new Step(0);
  private readonly rings: Record<Period, Step[]> = { '5m': [], '1h': [], '24h': [] };

  record(decision: Decision, nowMs: number): void {
    const step = this.stepAt(nowMs);
    const { totals } = step;
    let shadowed = false;
    for (const result of decision.results) {
      tally(step.of(result.rule), result, decision);
      if (result.shadow && !result.allowed) shadowed = true;
    }
    if (!decision.allowed) totals.refused++;
    else if (decision.delayMs > 0) totals.delayed++;
    else totals.admitted++;
    if (shadowed && decision.allowed) totals.shadow++;
    if (decision.denied) totals.denied++;
    if (decision.reason === 'blocked') totals.blocked++;
    if (decision.reason === 'store') totals.unavailable++;
    if (decision.degraded) totals.degraded++;
  }

  recordStoreCall(durationMs: number, nowMs: number): void {
    const { totals } = this.stepAt(nowMs);
    totals.storeCalls++;
    totals.storeMs += durationMs;
  }

  read(period: Period, nowMs: number): Traffic {
    const { stepMs, steps } = PERIODS[period];
    const startMs = nowMs - (nowMs % stepMs) - (steps - 1) * stepMs;
    const { totals } = new Step(startMs);
    const rules = new Map<string, Series>();
    for (const step of [...this.rings[period], this.open]) {
      const index = Math.floor((step.startMs - startMs) / stepMs);
      if (!(index >= 0 && index < steps)) continue;
      add(totals, step.totals);
      for (const [name, counts] of step.rules) {
        const series = rules.get(name) ?? {};
        rules.set(name, series);
        for (const [outcome, count] of Object.entries(counts) as [Outcome, number][]) {
          if (count > 0) (series[outcome] ??= new Array<number>(steps).fill(0))[index]! += count;
        }
      }
    }
    return { startMs, stepMs, steps, totals, rules: [...rules].map(([name, series]) => ({ name, series })) };
  }

  private stepAt(nowMs: number): Step {
    const elapsedMs = nowMs - this.open.startMs;
    if (elapsedMs >= 0 && elapsedMs < FINEST_STEP_MS) return this.open;
    for (const period of Object.keys(PERIODS) as Period[]) this.file(period);
    return (this.open = new Step(nowMs - (nowMs % FINEST_STEP_MS)));
  }

  private file(period: Period): void {
    const { stepMs, steps } = PERIODS[period];
    const ring = this.rings[period];
    const startMs = this.open.startMs - (this.open.startMs % stepMs);
    if (ring.at(-1)?.startMs !== startMs) ring.push(new Step(startMs));
    if (ring.length > steps) ring.shift();
    const step = ring.at(-1)!;
    add(step.totals, this.open.totals);
    for (const [name, counts] of this.open.rules) add(step.of(name), counts);
  }
}
