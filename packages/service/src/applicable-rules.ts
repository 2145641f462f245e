import { RateLimiterError } from 'rate-limiter-core';
import { traitsOf } from 'rate-limiter-core/algorithms';
import type { Policy, RulesFeed } from 'rate-limiter-core/kernel';
import type { ParsedRule } from 'rate-limiter-core/rules';
import type { Log } from './log';

/** The service answers before the app does, so it learns neither a response's status nor its end. */
function obstacleOf({ name, algorithm, count = 'all' }: ParsedRule): string | undefined {
  if (count === 'all' && !traitsOf(algorithm).holdsSlots) return undefined;
  const what = count === 'all' ? `is a ${algorithm} rule` : 'has "count"';
  return `Rule ${JSON.stringify(name ?? 'default')} ${what}, which the service cannot apply, because it never sees the response.`;
}

/** A source's rules without those that need the response. */
export class ApplicableRules {
  readonly feed: RulesFeed;
  /** One sentence or two for each rule that is left out now. */
  skipped: readonly string[] = [];

  /** Rules that Node apps share may rightly hold such a rule. In the service's own file it is a mistake. */
  constructor(source: RulesFeed, isShared: boolean, log: Log) {
    const take = <T>(policy: Policy, apply: (policy: Policy) => T): T => {
      const obstacles = policy.rules.flatMap((rule) => obstacleOf(rule) ?? []);
      if (obstacles.length > 0 && !isShared)
        throw new RateLimiterError('INVALID_RULES_FILE', `${obstacles[0]} Apply it in the app instead.`);
      const result = apply({
        ...policy,
        rules: policy.rules.filter((rule) => obstacleOf(rule) === undefined),
      });
      this.skipped = obstacles.map((obstacle) => `${obstacle} It is skipped here.`);
      for (const note of this.skipped) log('RULE_SKIPPED', note);
      return result;
    };
    this.feed = {
      path: source.path,
      history: source.history,
      current: (): Policy => take(source.current(), (policy) => policy),
      watch: (apply, notify): (() => void) => source.watch((policy) => take(policy, apply), notify),
    };
  }
}
