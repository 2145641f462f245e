import type { Policy } from 'rate-limiter-core/kernel';
import { countsOf } from 'rate-limiter-core/rules';
import type { Traffic } from '../logs/traffic';
import { namedRules } from '../named-rules';
import { ClientCounts } from './clients';
import { Comparison } from './compare';
import { comparisonNotes } from './comparison-notes';
import { Player } from './player';
import type { Recording } from './recording';
import { countRefusal, type RefusalCounts, refusedClients } from './refusals';
import type { Report, RuleReport } from './report';
import { RuleTally } from './rule-tally';
import { Timeline } from './timeline';
import { unmatchedWarning } from './wording';

/** Clients counted exactly: for one rule, and shared out among many. */
const MOST_CLIENTS = 50_000;
const MOST_CLIENTS_IN_ALL = 1_000_000;

/** Runs the traffic through the policy, and with `compare` through every algorithm in each rule's place. */
export async function replay(
  policy: Policy,
  traffic: Traffic,
  recording: Recording,
  compare: boolean,
): Promise<Report> {
  const player = new Player(policy, recording);
  const rules = namedRules(policy);
  const timeline = new Timeline(rules.length + 1);
  const mostClients = Math.min(MOST_CLIENTS, Math.floor(MOST_CLIENTS_IN_ALL / rules.length));
  const tallies = new Map(
    rules.map((rule, i) => [rule.name, new RuleTally(rule, timeline, i + 1, mostClients)]),
  );
  const comparisons = new Map<string, Comparison>();
  const uncompared: string[] = [];
  for (const rule of compare ? rules : []) {
    if (typeof rule.window === 'number')
      comparisons.set(rule.name, new Comparison(rule, rule.window, () => player.nowMs));
    else uncompared.push(`Rule "${rule.name}" is not compared: no other algorithm follows the calendar.`);
  }
  const totals = { requests: 0, admitted: 0, refused: 0, delayed: 0, denied: 0, exempt: 0 };
  const deniedClients: RefusalCounts = new ClientCounts(MOST_CLIENTS);
  let fromMs = 0;

  try {
    await player.play(({ allowed, denied, delayMs, results, charges }, context, status, entry) => {
      if (totals.requests++ === 0) fromMs = player.nowMs;
      timeline.advance(player.nowMs);
      timeline.count(0, allowed);
      if (allowed) totals.admitted++;
      else totals.refused++;
      if (delayMs > 0) totals.delayed++;
      if (denied) {
        totals.denied++;
        countRefusal(deniedClients, entry.ip, player.nowMs);
      } else if (results.length === 0 && player.kernel.activeRules.exempt?.has(context.address))
        totals.exempt++;
      for (let i = 0; i < results.length; i++) {
        const result = results[i]!;
        tallies.get(result.rule)!.add(result, allowed, player.nowMs);
        if (!compare) continue;
        const staysCharged = status === undefined || countsOf(charges[i]!.rule)?.(status) !== false;
        comparisons.get(result.rule)?.add(result.key, context, staysCharged);
      }
    });
  } finally {
    await Promise.all([...comparisons.values()].map((comparison) => comparison.close()));
  }

  const gaps = player.needs.gaps();
  const files = traffic.files.map(({ name, requests, unreadable, firstUnreadableLine }) => {
    return { name, requests, unreadable, firstUnreadableLine };
  });
  const played = rules.filter(({ name }) => !gaps.some(({ rule, skipped }) => skipped && rule === name));
  const reports = played.map((rule): RuleReport => {
    const report = tallies.get(rule.name)!.report();
    const comparison = comparisons.get(rule.name)?.report();
    return {
      ...report,
      comparison,
      comparisonNotes: comparison && comparisonNotes(rule, report, comparison),
    };
  });
  const unmatched = played.filter((_, i) => reports[i]!.requests === 0).map(unmatchedWarning);
  return {
    ...totals,
    deniedClients: refusedClients(deniedClients),
    unreadable: files.reduce((sum, { unreadable }) => sum + unreadable, 0),
    leftOut: traffic.files
      .flatMap(({ leftOut }) => Object.values(leftOut))
      .reduce((sum, count) => sum + count, 0),
    late: 0,
    fromMs,
    toMs: player.nowMs,
    files,
    series: timeline.series(0),
    rules: reports,
    gaps,
    warnings: [...traffic.warnings(), ...player.warnings(), ...unmatched, ...uncompared],
  };
}
