// What was in force at a time: which faults, and which limit.
import { type FaultName, LOSSES, OUTAGES, OVERRIDDEN_RULE, type SoakRecord, storeOf } from '../record';
import { BACKLOG_MS, OVERRIDE_MS, recoveryMsOf, RELOAD_MS } from './allowances';

type Faults = SoakRecord['fault'];

/** These happen to a process of their own, and excuse nothing. */
const ELSEWHERE: readonly FaultName[] = ['cold-start', 'slow-connect'];

export function isOutage(record: SoakRecord, name: FaultName): boolean {
  return OUTAGES[storeOf(record)].some((outage) => outage === name);
}

/** The outages and strains that may have held up a call, such as a release or a refund. */
export function faultsIn(record: SoakRecord, fromMs: number, toMs: number): Faults {
  return record.fault.filter(
    ({ name, ...fault }) =>
      fault.fromMs <= toMs &&
      fromMs <= fault.toMs + (isOutage(record, name) ? recoveryMsOf(name) : BACKLOG_MS) &&
      !ELSEWHERE.includes(name),
  );
}

/** Only these excuse a degraded decision. */
export function outagesIn(record: SoakRecord, fromMs: number, toMs: number): Faults {
  return faultsIn(record, fromMs, toMs).filter(({ name }) => isOutage(record, name));
}

export function lossesIn(record: SoakRecord, fromMs: number, toMs: number): Faults {
  return faultsIn(record, fromMs, toMs).filter(({ name }) => LOSSES[storeOf(record)].includes(name));
}

export function mayHaveLostData(record: SoakRecord, fromMs: number, toMs: number): boolean {
  return lossesIn(record, fromMs, toMs).length > 0;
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
