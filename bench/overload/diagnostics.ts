import { countOf, dueBetween, lagWarning } from '../../examples/overload/load/tally';
import { median } from '../harness/median';
import { figure, printTable } from '../harness/report';
import type { Trial } from './trial';

const OUTCOMES = ['good', 'refused', 'late', 'failed'] as const;

/** Tells what makes a run's figures doubtful. */
export function printWarnings(label: string, { protection, results }: Trial): void {
  const failed = countOf(results, 'failed');
  const failures =
    failed > 0 ? `${failed} requests lost their connection or got an unexpected status.` : undefined;
  for (const warning of [lagWarning(results), failures])
    if (warning !== undefined) console.log(`\nWarning for ${label}, ${protection}. ${warning}`);
}

export function printTrace(label: string, { protection, durationMs, results }: Trial): void {
  const rows = Array.from({ length: Math.ceil(durationMs / 1000) }, (_, second) => {
    const due = dueBetween(results, second * 1000, (second + 1) * 1000);
    const goodMs = due.filter(({ outcome }) => outcome === 'good').map(({ latencyMs }) => latencyMs);
    const counts = [second + 1, due.length, ...OUTCOMES.map((outcome) => countOf(due, outcome))];
    return [...counts.map((count) => figure(count)), goodMs.length > 0 ? figure(median(goodMs)) : ''];
  });
  console.log(`\n${label}, ${protection}:`);
  printTable(['second', 'sent', ...OUTCOMES, 'median ms of the good'], rows);
}
