// What was in force at a time: which faults, and which limit.
import { LOSSES, OVERRIDDEN_RULE, type SoakRecord, storeOf } from '../record';
import { OVERRIDE_MS, RECOVERY_MS, RELOAD_MS } from './allowances';

export function faultsIn(record: SoakRecord, fromMs: number, toMs: number): SoakRecord['fault'] {
  return record.fault.filter((fault) => fault.fromMs <= toMs && fromMs <= fault.toMs + RECOVERY_MS);
}

export function mayHaveLostData(record: SoakRecord, fromMs: number, toMs: number): boolean {
  return faultsIn(record, fromMs, toMs).some(({ name }) => LOSSES[storeOf(record)].includes(name));
}

/** The last override that surely reached every app, and all the later ones. Null stands for no override. */
export function overridesIn(record: SoakRecord, fromMs: number, toMs: number): (number | null)[] {
  const sure = record.override.findLast(
    (change) =>
      change.confirmed &&
      change.toMs + OVERRIDE_MS < fromMs &&
      faultsIn(record, change.fromMs, change.toMs + OVERRIDE_MS).length === 0,
  );
  const limits = record.override
    .filter((change) => change.fromMs >= (sure?.fromMs ?? 0) && change.fromMs <= toMs)
    .map(({ limit }) => limit);
  return sure === undefined || mayHaveLostData(record, sure.fromMs, toMs) ? [...limits, null] : limits;
}

/** Every limit that some app may have had for the rule. A broken file changes nothing. */
export function limitsIn(record: SoakRecord, ruleName: string, fromMs: number, toMs: number): number[] {
  const configured = record.rules
    .filter(({ rules }) => rules !== null)
    .filter(({ atMs }, i, good) => atMs <= toMs && fromMs <= (good[i + 1]?.atMs ?? Infinity) + RELOAD_MS)
    .map(({ rules }) => rules!.find(({ name }) => name === ruleName)!.limit);
  if (ruleName !== OVERRIDDEN_RULE) return configured;
  return overridesIn(record, fromMs, toMs).flatMap((limit) => limit ?? configured);
}
