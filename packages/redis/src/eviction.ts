import type { RedisContext } from './context';
import { EVICTION_SCRIPT } from './scripts';

/** The loss of a shorter window's counter is soon over. */
export const LONG_WINDOW_MS = 3_600_000;

/** Warns once if a long rule counts on a server that may evict its counters. */
export class EvictionCheck {
  private readonly asked = new Set<string>();
  private warned = false;

  constructor(private readonly redis: RedisContext) {}

  /** `node` has just charged `rule`, and holds `key`. No request waits for the answer. */
  check(node: string, key: string, rule: string): void {
    if (this.warned || this.asked.has(node)) return;
    this.asked.add(node);
    this.redis.connection.client.run(EVICTION_SCRIPT, { keys: [key], args: [] }).then(
      (policy) => this.warn(String(policy), rule),
      () => undefined,
    );
  }

  private warn(policy: string, rule: string): void {
    if (policy === '' || this.warned) return;
    this.warned = true;
    const message =
      `Redis has a maxmemory and the policy ${policy}, so when it is full it may evict the counters of rule ` +
      `${JSON.stringify(rule)}, and a spent limit comes back whole. Set maxmemory-policy to noeviction, or give the ` +
      'limiter a Redis of its own.';
    this.redis.health.notify('warning', { code: 'STORE_MAY_EVICT', message });
  }
}
