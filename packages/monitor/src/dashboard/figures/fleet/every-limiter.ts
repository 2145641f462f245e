import type { Documents, Timeout } from 'rate-limiter-core';
import type { Period, Snapshot } from '../types';
import { SPACE } from './format';
import { FleetReader } from './reader';
import { decodeRegistry, REGISTRY } from './registry';
import { fleetSnapshot } from './snapshot';

export interface LimiterSnapshot extends Snapshot {
  readonly rules: readonly string[];
}

/** The figures of each limiter that has reported to a store in the last day, for a reader that has no limiter. */
export async function readEveryLimiter(
  documents: Documents,
  timeout: Timeout,
  period: Period,
  rows: number,
): Promise<LimiterSnapshot[]> {
  const { texts } = await documents.read(SPACE, [REGISTRY], timeout);
  const snapshots: LimiterSnapshot[] = [];
  for (const limiter of decodeRegistry(texts[0])) {
    const figures = await new FleetReader(documents, timeout, () => limiter).read([period]);
    snapshots.push({ rules: limiter.rules, ...fleetSnapshot([figures], period, rows) });
  }
  return snapshots.sort((a, b) => a.rules.join().localeCompare(b.rules.join()));
}
