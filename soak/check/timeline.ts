// What was in force at a time: which faults, and which limit.
import type { SoakRecord } from '../record';
import { RECOVERY_MS, RELOAD_MS } from './allowances';

export function faultsIn(record: SoakRecord, fromMs: number, toMs: number): SoakRecord['fault'] {
  return record.fault.filter((fault) => fault.fromMs <= toMs && fromMs <= fault.toMs + RECOVERY_MS);
}

/** Every limit that some app may have had for the rule. A broken file changes nothing. */
export function limitsIn(record: SoakRecord, ruleName: string, fromMs: number, toMs: number): number[] {
  return record.rules
    .filter(({ rules }) => rules !== null)
    .filter(({ atMs }, i, good) => atMs <= toMs && fromMs <= (good[i + 1]?.atMs ?? Infinity) + RELOAD_MS)
    .map(({ rules }) => rules!.find(({ name }) => name === ruleName)!.limit);
}
