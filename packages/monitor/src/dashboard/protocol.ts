// What the page and the handler say to each other. Both sides import this file.
import type { Client, Limit, Lookup, Naming, OverrideRow, Report } from './clients/types';
import type { CounterId, ListName, Period, Snapshot } from './figures/types';
import type { Laggard, Version } from './versions';

export * from './clients/types';
export * from './figures/types';

/**
 * Carries a call, as percent-encoded JSON. Unlike a body, a header is still there after a body parser has run; unlike
 * a query, it stays out of access logs; and no form or link on another site can set it.
 */
export const CALL_HEADER = 'x-rate-limiter-call';

/** An answer bears this value in the same header. During a deploy, a process that lacks it may answer. */
export const PROTOCOL = '3';

/** `client` is the open look-up, which the answer tells what still refuses. */
export type Change = CounterId & { client?: Client | undefined } & (
    { action: 'reset' | 'unblock' } | { action: 'block'; duration: string }
  );

export type OverrideTarget = Pick<OverrideRow, 'rule' | 'key'>;

export interface SetOverride extends OverrideTarget {
  action: 'override';
  client?: Client | undefined;
  limit: Limit;
  burst?: Limit | undefined;
  duration?: string | undefined;
  note?: string | undefined;
}

export type Call =
  | { action: 'overview'; period: Period; rows?: Record<ListName, number> | undefined }
  | { action: 'blocks'; scan?: boolean | undefined }
  | { action: 'overrides'; search: string }
  | { action: 'lookup'; client: Client }
  | Change
  | SetOverride
  | ({ action: 'removeOverride'; client?: Client | undefined } & OverrideTarget);

const READS: readonly Call['action'][] = ['overview', 'blocks', 'overrides', 'lookup'];

export function methodOf({ action }: Call): 'GET' | 'POST' {
  return READS.includes(action) ? 'GET' : 'POST';
}

export interface RuleSummary {
  name: string;
  algorithm: string;
  shadow: boolean;
  global: boolean;
  limit: string;
  key: string;
  /** Absent if it applies to all requests. */
  match?: string | undefined;
  /** What it does with requests while the store is out. */
  inOutage: string;
  notes: string[];
  takesBurst: boolean;
}

export interface Versions {
  /** It is unknown while no process runs a stored version. */
  name: string | undefined;
  /** In the process that answered. */
  inForce: number | undefined;
  /** The newest first. With a `fault`, it is the last that could be read. */
  history: readonly Version[];
  fault?: string | undefined;
  laggards: Laggard[];
}

export interface Overview extends Snapshot {
  process: { host: string; pid: number; sinceMs: number };
  store: { store: string; remote: boolean; healthy: boolean; keys: number; evictions: number };
  rules: RuleSummary[];
  overridesEnabled: boolean;
  /** Only with stored rules. */
  versions?: Versions | undefined;
}

export interface Blocks {
  total: number;
  /** Whether the index is full, so that there may be more. */
  atLeast: boolean;
  rows: (CounterId & Naming & { covers: string; retryAfterMs: number })[];
  /** How the store lists its blocks, which tells how often the page may ask. */
  source: 'index' | 'memory' | 'scan';
}

export interface Overrides {
  total: number;
  /** How many fit the search. `rows` may be fewer. */
  matched: number;
  rows: OverrideRow[];
  byRule: { rule: string; allClients?: OverrideRow; clients: number }[];
}

export interface Answers extends Record<Change['action'] | 'override' | 'removeOverride', Report> {
  overview: Overview;
  blocks: Blocks;
  overrides: Overrides;
  lookup: Lookup;
}
