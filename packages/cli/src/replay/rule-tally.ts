import type { RuleResult } from 'rate-limiter-core';
import { traitsOf } from 'rate-limiter-core/algorithms';
import type { NamedRule } from 'rate-limiter-limiter/admin';
import { sentenceOf } from 'rate-limiter-report';
import { ClientCounts } from './clients';
import { countRefusal, type RefusalCounts, refusedClients } from './refusals';
import type { RuleReport } from './report';
import type { Timeline } from './timeline';

/** What one rule did. */
export class RuleTally {
  private readonly counts = {
    admitted: 0,
    refused: 0,
    refusedByOthers: 0,
    delayed: 0,
    longestDelayMs: 0,
    soft: 0,
  };
  private readonly requested: ClientCounts;
  private readonly refused: RefusalCounts;
  private readonly affected: ClientCounts<unknown>;

  constructor(
    readonly rule: NamedRule,
    private readonly timeline: Timeline,
    private readonly series: number,
    mostClients: number,
  ) {
    this.requested = new ClientCounts(mostClients);
    this.refused = new ClientCounts(mostClients);
    // Only a queue affects a client without refusing it.
    this.affected = traitsOf(rule.algorithm).delays ? new ClientCounts(mostClients) : this.refused;
  }

  add({ key, allowed, delayMs, soft }: RuleResult, requestAdmitted: boolean, nowMs: number): void {
    const { counts } = this;
    this.requested.add(key);
    if (allowed && !requestAdmitted) {
      counts.refusedByOthers++;
      return;
    }
    this.timeline.count(this.series, allowed);
    if (allowed) counts.admitted++;
    else {
      counts.refused++;
      countRefusal(this.refused, key, nowMs);
    }
    if (soft) counts.soft++;
    if (delayMs > 0) counts.delayed++;
    if (delayMs > counts.longestDelayMs) counts.longestDelayMs = delayMs;
    if (this.affected !== this.refused && (!allowed || delayMs > 0)) this.affected.add(key);
  }

  report(): RuleReport {
    const { rule, counts } = this;
    const clients = this.requested.count();
    const affected = this.affected.count();
    return {
      name: rule.name,
      algorithm: rule.algorithm,
      // The report marks a shadow rule by itself.
      summary: sentenceOf({ ...rule, mode: undefined }),
      shadow: rule.mode === 'shadow',
      requests: counts.admitted + counts.refused + counts.refusedByOthers,
      ...counts,
      clients,
      clientsAffected: { ...affected, count: Math.min(affected.count, clients.count) },
      topRequested: this.requested.top(),
      topRefused: this.refused.top(),
      refusedClients: refusedClients(this.refused),
      series: this.timeline.series(this.series),
    };
  }
}
