import type { Verdict } from './check';
import { type SoakRecord, storeOf } from './record';

const SHOWN_OF_A_KIND = 5;

function tally(names: unknown[]): string {
  const counts = new Map<unknown, number>();
  for (const name of names.sort()) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts].map(([name, count]) => `${name} ×${count}`).join(', ');
}

export function printReport(
  record: SoakRecord,
  { failures, windows, blocks, refusals, features, heaps }: Verdict,
): void {
  const { request, fault, rules, event, keys } = record;
  const slowestMs = request.reduce(
    (most, each) => Math.max(most, each.endedMs - each.sentMs - each.workMs),
    0,
  );
  console.log(`
Store        ${storeOf(record)}
Requests     ${request.length}: ${tally(request.map(({ outcome }) => outcome))}
             ${request.filter(({ degraded }) => degraded).length} admitted by the fallback; longest wait ${slowestMs} ms beyond the handler's work
Faults       ${tally(fault.map(({ name }) => name))}
Rules files  ${tally(rules.map((file) => (file.rules === null ? 'broken' : 'good')))}
App events   ${tally(event.map(({ name }) => name))}
Blocks       ${blocks} checked
Slots        ${refusals} refusals checked for a leak
Features     ${Object.entries(features)
    .map(([name, count]) => `${name} ×${count}`)
    .join(', ')}
Fleet view   ${record.fleet.map(({ admitted, refused, shed }) => `${admitted} admitted, ${refused} refused, ${shed} shed`).join('; then ')}
Expiry       ${keys.reduce((sum, { count }) => sum + count, 0)} keys seen in ${keys.length} scans`);
  for (const { app, levelsBytes } of heaps)
    console.log(`Heap         ${app}: ${levelsBytes.map((bytes) => (bytes / 1e6).toFixed(2)).join(', ')} MB`);
  console.log('\nWindows: checked at the exact limit, those that reached it, and checked around a fault');
  console.table(windows);

  for (const kind of new Set(failures.map(({ kind }) => kind))) {
    const ofKind = failures.filter((failure) => failure.kind === kind);
    console.log(`FAILED ${kind} ×${ofKind.length}`);
    for (const { detail } of ofKind.slice(0, SHOWN_OF_A_KIND)) console.log(`  ${detail}`);
  }
  if (failures.length === 0) console.log('Passed.');
}
