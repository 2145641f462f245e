import { type BlockedKey, engineOf } from 'rate-limiter-core/internal';

/** The keys that the dashboard would list as blocked on Redis, sorted. */
export async function recentBlocks(limiter: unknown, found?: BlockedKey[]) {
  const { store, activeRules } = engineOf(limiter)!;
  const rules = activeRules.all.map(({ stored }) => stored);
  return (await store.recentBlocks!(rules, 20_000, found)).map(({ key }) => key).sort();
}
