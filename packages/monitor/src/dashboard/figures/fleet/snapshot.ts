import type { RuleInfo } from 'rate-limiter-limiter/admin';
import { type RowCounts, summarizeSlices } from '../summary';
import type { Period, ReportingProcess, Snapshot } from '../types';
import type { FleetFigures } from './reader';

function withoutVersion({ rules, ...process }: ReportingProcess): ReportingProcess {
  return { ...process, rules: rules && { notes: rules.notes } };
}

/** Adds up the figures of the regions. The first one's clock tells the time. */
export function fleetSnapshot(
  regions: readonly FleetFigures[],
  period: Period,
  rows: RowCounts,
  rules: readonly RuleInfo[] = [],
): Snapshot {
  const { nowMs } = regions[0]!;
  const summary = summarizeSlices(
    regions.flatMap(({ slices }) => slices),
    period,
    nowMs,
    rows,
    rules,
  );
  const processes = regions
    .flatMap((region, i) => (i === 0 ? region.processes : region.processes.map(withoutVersion)))
    .sort((a, b) => a.host.localeCompare(b.host) || a.pid - b.pid);
  const notes = regions.some(({ lostMs }) => lostMs > 0 && lostMs >= summary.traffic.startMs)
    ? ['Some figures were lost or damaged in the store, so these may be too low.']
    : [];
  return { coverage: { scope: 'fleet', asOfMs: nowMs, processes, notes }, ...summary };
}
