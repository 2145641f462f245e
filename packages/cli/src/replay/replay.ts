import { countsOf, type Policy } from 'rate-limiter-core/internal';
import { namedRules } from '../named-rules';
import { Comparison } from './compare';
import type { Traffic } from '../logs/traffic';
import { Player } from './player';
import type { Report } from './report';
import { RuleTally } from './rule-tally';
import { Timeline } from './timeline';

/** Clients counted exactly: for one rule, and shared out among many. */
const MOST_CLIENTS = 50_000;
const MOST_CLIENTS_IN_ALL = 1_000_000;

/** Runs the traffic through the policy, and with `compare` through every algorithm in each rule's place. */
export async function replay(policy: Policy, traffic: Traffic, compare: boolean): Promise<Report> {
  const player = new Player(policy, traffic);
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
  let fromMs = 0;

  try {
    await player.play(({ allowed, denied, delayMs, results, charges }, context, status) => {
      if (totals.requests++ === 0) fromMs = player.nowMs;
      timeline.advance(player.nowMs);
      timeline.count(0, allowed);
      if (allowed) totals.admitted++;
      else totals.refused++;
      if (delayMs > 0) totals.delayed++;
      if (denied) totals.denied++;
      else if (results.length === 0 && player.engine.activeRules.exempt?.has(context.address))
        totals.exempt++;
      for (let i = 0; i < results.length; i++) {
        const result = results[i]!;
        tallies.get(result.rule)!.add(result, allowed);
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
  return {
    ...totals,
    unreadable: files.reduce((sum, { unreadable }) => sum + unreadable, 0),
    late: player.late,
    fromMs,
    toMs: player.nowMs,
    files,
    series: timeline.series(0),
    rules: rules
      .filter(({ name }) => !gaps.some(({ rule, skipped }) => skipped && rule === name))
      .map(({ name }) => ({ ...tallies.get(name)!.report(), comparison: comparisons.get(name)?.report() })),
    gaps,
    warnings: [...player.warnings(), ...uncompared],
  };
}
