import { ClientList } from './client-list';
import { eachList, type Slice, startOf } from './slice';
import { Step } from './step';
import {
  DEFAULT_ROWS,
  type Figures,
  type Outcome,
  type Period,
  PERIODS,
  type Series,
  type Snapshot,
  type Traffic,
} from './types';

export type RowCounts = Parameters<Figures['read']>[1];

function trafficOf(slices: readonly Slice[], period: Period, nowMs: number): Traffic {
  const { stepMs } = PERIODS[period];
  const startMs = startOf(period, nowMs);
  const steps = Math.floor((nowMs - startMs) / stepMs) + 1;
  const sum = new Step();
  const rules = new Map<string, Series>();
  for (const [timeMs, step] of slices.flatMap((slice) => [...slice.steps])) {
    // What a clock that is ahead has dated still counts, in the last step.
    const index = Math.min(steps - 1, Math.floor((timeMs - startMs) / stepMs));
    sum.add(step);
    for (const [name, counts] of step.rules) {
      const series = rules.get(name) ?? {};
      rules.set(name, series);
      for (const [outcome, count] of Object.entries(counts) as [Outcome, number][]) {
        if (count > 0) (series[outcome] ??= new Array<number>(steps).fill(0))[index]! += count;
      }
    }
  }
  const { totals } = sum;
  return { startMs, stepMs, steps, totals, rules: [...rules].map(([name, series]) => ({ name, series })) };
}

function companionsIn(slices: readonly Slice[]): (key: string) => Iterable<string> {
  const companions = new Map<string, Set<string>>();
  for (const { counters } of slices.flatMap(({ clients }) => clients)) {
    if (counters.length === 1) continue;
    for (const { key } of counters) {
      const keys = companions.get(key) ?? new Set();
      companions.set(key, keys);
      for (const other of counters) keys.add(other.key);
    }
  }
  return (key) => companions.get(key) ?? [];
}

/** The totals, series and lists of a period. They come from the same slices, so they agree. */
export function summarizeSlices(
  all: readonly Slice[],
  period: Period,
  nowMs: number,
  rows: RowCounts,
): Omit<Snapshot, 'coverage'> {
  const slices = all
    .filter(({ startMs }) => startMs >= startOf(period, nowMs))
    .sort((a, b) => a.startMs - b.startMs);
  const companionsOf = companionsIn(slices);
  return {
    traffic: trafficOf(slices, period, nowMs),
    clients: eachList((name) =>
      ClientList.sum(slices.map(({ lists }) => lists[name])).ranking(
        (typeof rows === 'object' ? rows[name] : rows) ?? DEFAULT_ROWS,
        companionsOf,
      ),
    ),
  };
}
