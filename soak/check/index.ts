// Judges a record by the manual alone. Nothing here may import the limiter.
import { type AppName, APPS, type Burst, FAULTS, type SoakRecord, storeOf } from '../record';
import { checkAdmissions, type WindowCounts } from './admissions';
import { checkBlocks } from './blocks';
import { checkBursts } from './bursts';
import { countersOf, wasAdmitted } from './counters';
import type { Fail, Failure } from './failure';
import { checkHeap } from './heap';
import { checkSlowReplies } from './outages';
import { checkSlots } from './slots';

export interface Verdict {
  failures: Failure[];
  /** By rule. */
  windows: Record<string, WindowCounts>;
  blocks: number;
  /** Of the concurrency rule. */
  refusals: number;
  bursts: Record<Burst['name'], number>;
  heaps: { app: AppName; levelsBytes: number[] }[];
}

function checkAnswers({ request: requests, end: [end] }: SoakRecord, fail: Fail): void {
  if (end === undefined) fail('unproven', 'The run did not finish.');
  else if (end.sent !== requests.length)
    fail('unanswered', `${end.sent} requests were sent, and ${requests.length} ended.`);
  for (const request of requests) {
    const { app, path, sentMs, outcome } = request;
    if (wasAdmitted(request) || outcome === 429 || outcome === 'hung-up') continue;
    fail(
      typeof outcome === 'number' ? 'bad-status' : 'unanswered',
      `${app} ${path} at ${sentMs}: ${outcome}.`,
    );
  }
}

function checkExpiry({ keys }: SoakRecord, fail: Fail): void {
  for (const key of new Set(keys.flatMap(({ withoutExpiry }) => withoutExpiry))) fail('no-expiry', key);
}

function checkCoverage(record: SoakRecord, { windows, blocks, refusals }: Verdict, fail: Fail): void {
  for (const [rule, { reached }] of Object.entries(windows))
    if (reached === 0) fail('unproven', `No window of ${rule} reached the exact limit.`);
  for (const name of FAULTS[storeOf(record)])
    if (!record.fault.some((fault) => fault.name === name)) fail('unproven', `There was no ${name}.`);
  if (blocks === 0) fail('unproven', 'No request met a block.');
  if (refusals === 0) fail('unproven', 'No concurrency refusal could be checked.');
  if (!record.keys.some(({ count }) => count > 0)) fail('unproven', 'No scan saw a key.');
}

export function check(record: SoakRecord): Verdict {
  const failures: Failure[] = [];
  const fail: Fail = (kind, detail) => void failures.push({ kind, detail });
  const bursts = { busy: checkBursts(record, 'busy', fail), holders: checkBursts(record, 'holders', fail) };
  const verdict: Verdict = { failures, windows: {}, blocks: 0, refusals: 0, bursts, heaps: [] };
  checkSlowReplies(record, fail);
  for (const { file, atMs } of record.exit) fail('crashed', `A process of ${file} ended at ${atMs}.`);
  checkAnswers(record, fail);
  // A rewrite changes only limits, so the first file gives the rest.
  for (const rule of record.rules[0]?.rules ?? []) {
    const counters = countersOf(record, rule);
    verdict.windows[rule.name] = checkAdmissions(record, counters, fail);
    for (const counter of counters) {
      verdict.blocks += checkBlocks(record, counter, fail);
      verdict.refusals += checkSlots(record, counter, fail);
    }
  }
  checkExpiry(record, fail);
  verdict.heaps = APPS.map((app) => ({ app, levelsBytes: checkHeap(record, app, fail) }));
  checkCoverage(record, verdict, fail);
  return verdict;
}
