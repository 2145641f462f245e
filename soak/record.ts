// What a run writes to disk, one JSON object a line. Times are epoch milliseconds, the clock that the store reads too.
import { readFileSync } from 'node:fs';

export const APPS = ['express', 'fastify', 'koa'] as const;
export type AppName = (typeof APPS)[number];

export const STORES = ['redis', 'cluster', 'postgres', 'sqlite'] as const;
export type StoreName = (typeof STORES)[number];

/** The store cannot answer, so the limiter may decide without it. */
export type Outage =
  'kill' | 'freeze' | 'flush' | 'failover' | 'slow' | 'cut' | 'lost-replies' | 'disconnect';
/** The store is well but hard to use, so every decision must still be its own. */
export type Strain =
  'distant' | 'slow-connect' | 'cold-start' | 'hot-key' | 'full-pool' | 'lock' | 'kill-writer';
export type FaultName = Outage | Strain;

const REMOTE_OUTAGES = ['freeze', 'slow', 'cut', 'lost-replies'] as const;
const REMOTE_STRAINS = ['distant', 'slow-connect', 'cold-start', 'hot-key'] as const;

/** A run on each store must have all its outages and all its strains. */
export const OUTAGES: Record<StoreName, readonly Outage[]> = {
  redis: [...REMOTE_OUTAGES, 'kill', 'flush', 'failover'],
  cluster: [...REMOTE_OUTAGES, 'failover'],
  postgres: [...REMOTE_OUTAGES, 'kill', 'disconnect'],
  sqlite: [],
};
export const STRAINS: Record<StoreName, readonly Strain[]> = {
  redis: REMOTE_STRAINS,
  cluster: REMOTE_STRAINS,
  postgres: [...REMOTE_STRAINS, 'full-pool', 'lock'],
  sqlite: ['cold-start', 'hot-key', 'lock', 'kill-writer'],
};

/** The faults in which a store may lose its data. The SQL stores keep what they have committed. */
export const LOSSES: Record<StoreName, readonly FaultName[]> = {
  redis: ['kill', 'flush', 'failover'],
  cluster: ['failover'],
  postgres: [],
  sqlite: [],
};

/** The only path that the `overload` option covers. */
export const SHED_PATH = '/shed';
/** The only rule that is overridden. */
export const OVERRIDDEN_RULE = 'overridden';
/** The stored usage of these rules is compared with what their clients saw. Those clients stay below the limit. */
export const LEDGER_RULES = ['metered', 'sign-in'] as const;
export type LedgerRule = (typeof LEDGER_RULES)[number];

/** A rule as it stands in the rules file. Durations are milliseconds. */
export interface Rule {
  name: string;
  algorithm:
    | 'sliding-window'
    | 'sliding-log'
    | 'sliding-counter'
    | 'fixed-window'
    | 'token-bucket'
    | 'leaky-bucket'
    | 'calendar-window'
    | 'concurrency';
  limit: number;
  window: number;
  key: 'header:x-client' | 'global';
  match: { path: string };
  align?: 'clock';
  burst?: number;
  queue?: number;
  count?: 'failed';
  blockFor?: number;
  lockout?: number[];
  maxWait?: number;
  release?: 'handler' | 'response';
}

/** A request as its client saw it. */
export interface Exchange {
  app: AppName;
  path: string;
  client: string;
  /** How long the handler was asked to work. */
  workMs: number;
  sentMs: number;
  endedMs: number;
  /** The status, or why there is none. `contended` is a 503 that blames the store. */
  outcome: number | 'contended' | 'hung-up' | 'timeout' | 'broken';
  /** The handler said that the fallback admitted it. */
  degraded: boolean;
}

/** Calls that one process made at once, more for each key than its limit. */
export interface Burst {
  name: 'busy' | 'holders' | 'cold-start' | 'slow-connect';
  limit: number;
  /** 0 unless the rule is a concurrency rule. */
  leaseMs: number;
  fromMs: number;
  toMs: number;
  /** For each key. */
  admitted: number[];
  degraded: number;
}

/** What the fleet view showed at a moment when no request was open. */
export interface FleetView {
  atMs: number;
  admitted: number;
  /** Those that were shed are included. */
  refused: number;
  shed: number;
  /** The state of the `overload` option in each process that was reporting. */
  processes: { inFlight: number; queued: number }[];
}

interface Entries {
  start: { store: StoreName };
  burst: Burst;
  request: Exchange;
  /** From before the fault began until the store could serve again. */
  fault: { name: FaultName; fromMs: number; toMs: number };
  /** `rules` is null for a broken file. */
  rules: { atMs: number; rules: Rule[] | null };
  /** A change for all clients. A `limit` of null removes the override. One that was not confirmed may be stored. */
  override: { fromMs: number; toMs: number; limit: number | null; confirmed: boolean };
  /** A handler's run as its app saw it, which goes on after its client has left. */
  handler: { path: string; client: string; fromMs: number; toMs: number; clientLeft: boolean };
  fleet: FleetView;
  /** What the store held for a client that had stopped sending. Null if it did not answer. */
  usage: { atMs: number; rule: LedgerRule; client: string; used: number | null };
  keys: { atMs: number; count: number; withoutExpiry: string[] };
  /** After a full collection. */
  heap: { atMs: number; app: AppName; bytes: number };
  event: { atMs: number; app: AppName; name: string };
  /** A process ended before the run did. */
  exit: { atMs: number; file: string };
  end: { seed: number; durationMs: number; sent: number };
}

export type Entry = { [Type in keyof Entries]: { type: Type } & Entries[Type] }[keyof Entries];
export type Write = (entry: Entry) => void;
export type SoakRecord = { [Type in keyof Entries]: Entries[Type][] };

/** A record that names no store is of a run on Redis. */
export function storeOf(record: SoakRecord): StoreName {
  return record.start[0]?.store ?? 'redis';
}

export function readRecord(path: string): SoakRecord {
  const record: SoakRecord = {
    start: [],
    burst: [],
    request: [],
    fault: [],
    rules: [],
    override: [],
    handler: [],
    fleet: [],
    usage: [],
    keys: [],
    heap: [],
    event: [],
    exit: [],
    end: [],
  };
  for (const [index, line] of readFileSync(path, 'utf8').trimEnd().split('\n').entries()) {
    try {
      const entry = JSON.parse(line) as Entry;
      (record[entry.type] as unknown[]).push(entry);
    } catch (cause) {
      throw new Error(`${path}:${index + 1} is not a line of a soak record.`, { cause });
    }
  }
  return record;
}
