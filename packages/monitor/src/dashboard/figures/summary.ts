import type { RuleInfo } from 'rate-limiter-limiter/admin';
import { ClientList } from './client-list';
import { eachList, type Slice, startOf } from './slice';
import { Step } from './step';
import {
  type ClientRow,
  type CounterId,
  DEFAULT_ROWS,
  type Figures,
  type Outcome,
  type Period,
  PERIODS,
  type Series,
  type Sighting,
  type Snapshot,
  type Totals,
  type Traffic,
} from './types';
import { Who } from './who';

export type RowCounts = Parameters<Figures['read']>[1];

function trafficOf(slices: readonly Slice[], period: Period, nowMs: number): Traffic {
  const { stepMs } = PERIODS[period];
  const startMs = startOf(period, nowMs);
  const steps = Math.floor((nowMs - startMs) / stepMs) + 1;
  const sum = new Step();
  const bars = Array.from({ length: steps }, () => new Step());
  const rules = new Map<string, Series>();
  for (const [timeMs, step] of slices.flatMap((slice) => [...slice.steps])) {
    // What a clock that is ahead has dated still counts, in the last step.
    const index = Math.min(steps - 1, Math.floor((timeMs - startMs) / stepMs));
    sum.add(step);
    bars[index]!.add(step);
    for (const [name, counts] of step.rules) {
      const series = rules.get(name) ?? {};
      rules.set(name, series);
      for (const [outcome, count] of Object.entries(counts) as [Outcome, number][]) {
        if (count > 0) (series[outcome] ??= new Array<number>(steps).fill(0))[index]! += count;
      }
    }
  }
  const each = <T>(read: (totals: Totals) => T): T[] => bars.map(({ totals }) => read(totals));
  const shed = (totals: Totals): number => totals.shedHigh + totals.shedNormal + totals.shedLow;
  return {
    startMs,
    stepMs,
    steps,
    totals: sum.totals,
    all: {
      admitted: each(({ admitted, delayed }) => admitted + delayed),
      refused: each((totals) => totals.refused - shed(totals) - totals.denied - totals.unavailable),
      shed: each(shed),
      denied: each(({ denied }) => denied),
      unavailable: each(({ unavailable }) => unavailable),
    },
    spans: {
      overload: each((totals) => totals.overloadMarks + shed(totals) > 0),
      outage: each(({ outageMarks, degraded }) => outageMarks + degraded > 0),
    },
    ruleChanges: bars.flatMap(({ totals }, step) => (totals.ruleChanges > 0 ? [step] : [])),
    rules: [...rules].map(([name, series]) => ({ name, series })),
  };
}

function companionsIn(sightings: readonly Sighting[]): (key: string) => Iterable<string> {
  const companions = new Map<string, Set<string>>();
  for (const { counters } of sightings) {
    if (counters.length === 1) continue;
    for (const { key } of counters) {
      const keys = companions.get(key) ?? new Set();
      companions.set(key, keys);
      for (const other of counters) keys.add(other.key);
    }
  }
  return (key) => companions.get(key) ?? [];
}

function counterOf({ keyRule, key }: ClientRow): CounterId {
  return { rule: keyRule ?? '', key: key ?? '' };
}

/** A row knows only whether its labels differed. The other keys of its requests tell the rest. */
function withSharing(rows: readonly ClientRow[], who: Who, sightings: readonly Sighting[]): ClientRow[] {
  const usersOf = who.usersOf(rows.map(counterOf), sightings);
  return rows.map((row) => {
    const { shared, label } = usersOf(counterOf(row));
    return shared ? { ...row, shared, label: label === row.label ? label : null } : row;
  });
}

/** The totals, series and lists of a period. They come from the same slices, so they agree. */
export function summarizeSlices(
  all: readonly Slice[],
  period: Period,
  nowMs: number,
  rows: RowCounts,
  rules: readonly RuleInfo[],
): Omit<Snapshot, 'coverage'> {
  const slices = all
    .filter(({ startMs }) => startMs >= startOf(period, nowMs))
    .sort((a, b) => a.startMs - b.startMs);
  const sightings = slices.flatMap((slice) => slice.sightings);
  const companionsOf = companionsIn(sightings);
  const who = new Who(rules);
  return {
    traffic: trafficOf(slices, period, nowMs),
    clients: eachList((name) => {
      const ranking = ClientList.sum(slices.map(({ lists }) => lists[name])).ranking(
        (typeof rows === 'object' ? rows[name] : rows) ?? DEFAULT_ROWS,
        companionsOf,
        (row) => who.isAddress(counterOf(row)),
      );
      return { ...ranking, rows: withSharing(ranking.rows, who, sightings) };
    }),
  };
}
