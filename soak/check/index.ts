// Judges a record by the manual alone. Nothing here may import the limiter.
import {
  type AppName,
  APPS,
  LEDGER_RULES,
  OUTAGES,
  OVERRIDDEN_RULE,
  SHED_PATH,
  type SoakRecord,
  storeOf,
  STRAINS,
} from '../record';
import { checkAdmissions, type WindowCounts } from './admissions';
import { checkAnswers } from './answers';
import { checkBlocks } from './blocks';
import { checkBursts } from './bursts';
import { countersOf } from './counters';
import type { Fail, Failure } from './failure';
import { checkFleet } from './fleet';
import { checkHeap } from './heap';
import { checkSignIns, checkUsage } from './ledger';
import { checkFalseOutages, checkRecoveries } from './outages';
import { checkRefusals, countSpared } from './refusals';
import { checkHandlers, checkSlots } from './slots';
import { overridesIn } from './timeline';

export interface Verdict {
  failures: Failure[];
  /** By rule. */
  windows: Record<string, WindowCounts>;
  blocks: number;
  /** Of the concurrency rules. */
  refusals: number;
  /** How often each was put to the test. */
  features: Record<string, number>;
  heaps: { app: AppName; levelsBytes: number[] }[];
}

const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);

function checkExpiry({ keys }: SoakRecord, fail: Fail): void {
  for (const key of new Set(keys.flatMap(({ withoutExpiry }) => withoutExpiry))) fail('no-expiry', key);
}

function checkCoverage(
  record: SoakRecord,
  { windows, blocks, refusals, features }: Verdict,
  fail: Fail,
): void {
  for (const [rule, { reached }] of Object.entries(windows))
    if (reached === 0) fail('unproven', `No window of ${rule} reached the exact limit.`);
  for (const name of [...OUTAGES[storeOf(record)], ...STRAINS[storeOf(record)]])
    if (!record.fault.some((fault) => fault.name === name)) fail('unproven', `There was no ${name}.`);
  for (const [feature, count] of Object.entries(features))
    if (count === 0) fail('unproven', `Nothing tested the ${feature}.`);
  if (blocks === 0) fail('unproven', 'No request met a block.');
  if (refusals === 0) fail('unproven', 'No concurrency refusal could be checked.');
  if (!record.keys.some(({ count }) => count > 0)) fail('unproven', 'No scan saw a key.');
}

export function check(record: SoakRecord): Verdict {
  const failures: Failure[] = [];
  const fail: Fail = (kind, detail) => void failures.push({ kind, detail });
  const verdict: Verdict = { failures, windows: {}, blocks: 0, refusals: 0, features: {}, heaps: [] };
  const tested = (feature: string, count: number): void => {
    verdict.features[feature] = (verdict.features[feature] ?? 0) + count;
  };
  const strains = STRAINS[storeOf(record)];
  const newProcesses = strains.filter((name) => name === 'cold-start' || name === 'slow-connect');
  for (const name of ['busy', 'holders', ...newProcesses] as const)
    tested(`${name} bursts`, checkBursts(record, name, fail));
  if (strains.includes('lock'))
    tested('503 for contention', record.request.filter(({ outcome }) => outcome === 'contended').length);
  checkFalseOutages(record, fail);
  checkRecoveries(record, fail);
  for (const { file, atMs } of record.exit) fail('crashed', `A process of ${file} ended at ${atMs}.`);
  checkAnswers(record, fail);
  // A rewrite changes only limits, so the first file gives the rest.
  for (const rule of record.rules[0]?.rules ?? []) {
    const counters = countersOf(record, rule);
    if (LEDGER_RULES.some((name) => name === rule.name)) {
      tested(`${rule.name} ledger`, sum(counters.map((counter) => checkUsage(record, counter, fail))));
      if (rule.count)
        tested('refunds in a fault', sum(counters.map((counter) => checkSignIns(record, counter, fail))));
      else if (OUTAGES[storeOf(record)].length > 0)
        tested(
          'usage in an outage',
          counters.flatMap(({ requests }) => requests.filter(({ degraded }) => degraded)).length,
        );
      continue;
    }
    verdict.windows[rule.name] = checkAdmissions(record, counters, fail);
    for (const counter of counters) {
      const [blocks, refusals] = [checkBlocks(record, counter, fail), checkSlots(record, counter, fail)];
      if (rule.lockout) tested('lockouts', blocks);
      else verdict.blocks += blocks;
      if (rule.maxWait) tested('waits for a slot', refusals);
      else verdict.refusals += refusals;
      if (rule.algorithm === 'calendar-window') tested('quotas', checkRefusals(record, counter, fail).length);
      if (rule.match.path === SHED_PATH) tested('shed requests', countSpared(record, counter));
      if (rule.name === OVERRIDDEN_RULE) {
        const underOverride = checkRefusals(record, counter, fail).filter(
          ({ sentMs, endedMs }) => !overridesIn(record, sentMs, endedMs).includes(null),
        );
        tested('overrides', underOverride.length);
      }
    }
    if (rule.release === 'handler') tested('abandoned handlers', checkHandlers(record, rule, fail));
  }
  checkFleet(record, fail);
  checkExpiry(record, fail);
  verdict.heaps = APPS.map((app) => ({ app, levelsBytes: checkHeap(record, app, fail) }));
  checkCoverage(record, verdict, fail);
  return verdict;
}
