import type { TcpProxy } from '../scripts/tcp-proxy';
import type { FaultName } from './record';
import type { StoreAccess } from './store-client';

/** Longer than any fault and the recovery from it, during which nobody can delete a row. */
export const OVERDUE_MS = 10_000;

/** The servers behind the store of one run. */
export interface Servers {
  readonly access: StoreAccess;
  /** The network between the limiters and the servers. */
  readonly proxies: readonly TcpProxy[];
  /** The faults of the servers themselves. Each resolves when the store can serve again. */
  readonly faults: Partial<Record<FaultName, (lengthMs: number) => Promise<unknown>>>;
  /** Brings the primary that a failover left frozen back as a replica. */
  rejoin?(): Promise<void>;
  /** Counts the keys, and names a few of those that are not being removed. Rejects if the server is down. */
  scan(): Promise<{ count: number; withoutExpiry: string[] }>;
  stop(): Promise<void>;
}
