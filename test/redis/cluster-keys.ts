import calculateSlot from 'cluster-key-slot';
import { RedisCluster } from '../../scripts/redis-cluster';
import type { Limiter, Rule } from 'rate-limiter-kit';

let made = 0;

/** A key, not used before, whose counters start on this primary. */
export function keyOn(primary: number): string {
  for (;;) {
    const key = `user${made++}`;
    if (RedisCluster.primaryOf(calculateSlot(key)) === primary) return key;
  }
}

/** A rule for each `user`, and one for each `team`: `{ attrs: { user, team } }` chooses their slots. */
export function userAndTeam(user: Partial<Rule>, team: Partial<Rule>): Rule[] {
  return [
    { name: 'user', key: 'attr:user', limit: 1000, window: '1h', ...user },
    { name: 'team', key: 'attr:team', limit: 1000, window: '1h', ...team },
  ];
}

/** An attribute's value whose counter for this rule starts on this primary. */
export async function attrOn(limiter: Limiter, rule: 'user' | 'team', primary: number): Promise<string> {
  for (;;) {
    const value = `${rule}${made++}`;
    const { results } = await limiter.peek({ attrs: { user: value, team: value } });
    const { key } = results.find((result) => result.rule === rule)!;
    if (RedisCluster.primaryOf(calculateSlot(key)) === primary) return value;
  }
}
