import type { ClientCounts } from './clients';
import type { RefusedClients } from './report';

const MOST_LISTED = 1000;

/** How often each client was refused, and when. */
export type RefusalCounts = ClientCounts<{ readonly firstMs: number; lastMs: number }>;

export function countRefusal(counts: RefusalCounts, key: string, nowMs: number): void {
  (counts.add(key).detail ??= { firstMs: nowMs, lastMs: nowMs }).lastMs = nowMs;
}

export function refusedClients(counts: RefusalCounts): RefusedClients {
  const clients = counts.ranked(MOST_LISTED).map(({ key, count, detail }) => ({ key, count, ...detail! }));
  return { clients, total: counts.count() };
}
