import type { BlockedKey } from '../../packages/core/src/types';
import { partsOf } from '../../packages/limiter/src/limiter';

/** The keys that the dashboard would list as blocked on Redis, sorted. */
export async function recentBlocks(limiter: unknown, found?: BlockedKey[]) {
  const { store, activeRules } = partsOf(limiter)!.kernel;
  const rules = activeRules.all.map(({ stored }) => stored);
  return (await store.recentBlocks!(rules, 20_000, found)).map(({ key }) => key).sort();
}
