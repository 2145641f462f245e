// Plain data, which the page imports too.
import type { OverloadState } from '../../overload-state';

/** A step is a bar of the charts. Clients are listed by slice, so a period starts where a slice does. */
export const PERIODS = {
  '5m': { stepMs: 5000, steps: 60, sliceMs: 30_000 },
  '1h': { stepMs: 60_000, steps: 60, sliceMs: 300_000 },
  '24h': { stepMs: 1_800_000, steps: 48, sliceMs: 7_200_000 },
};
export type Period = keyof typeof PERIODS;

export const DEFAULT_ROWS = 10;
export const MOST_ROWS = 500;

/** `shadow` is "would refuse": a request that was admitted, and that a shadow rule would have refused. */
export type Outcome = 'admitted' | 'delayed' | 'refused' | 'shadow';

/** Outcomes that never came about are left out. */
export type Series = Partial<Record<Outcome, number[]>>;

export interface Totals extends Record<Outcome, number> {
  /** Of those refused: by the deny list, by a block or a lockout, and because the store was out. */
  denied: number;
  blocked: number;
  unavailable: number;
  /** Of those refused: shed under overload, by priority. */
  shedHigh: number;
  shedNormal: number;
  shedLow: number;
  degraded: number;
  storeCalls: number;
  storeMs: number;
}

export interface Traffic {
  /** The totals, the series and the client lists all start here. */
  startMs: number;
  stepMs: number;
  /** The period's `steps`, or up to five more. The last one is in progress. */
  steps: number;
  totals: Totals;
  rules: { name: string; series: Series }[];
}

/** As a decision's `reason`, but `global` is the limit of a rule that counts everyone together. */
export const REASONS = ['limit', 'blocked', 'global', 'denied', 'store', 'overload'] as const;
export type Reason = (typeof REASONS)[number];

export interface ClientRow {
  /** The client's stored key, or its address. It is `null` if the request had neither. */
  key: string | null;
  /** The rule that counts by `key`. It is `null` if `key` is the stored form of the address, or of `overload.key`. */
  keyRule: string | null;
  /** The rule that counted, refused or would refuse. It is `null` if no rule did, as with the deny list. */
  rule: string | null;
  /** It is `null` in the list of the heaviest. */
  reason: Reason | null;
  /** Users' text. */
  label: string | null;
  count: number;
}

export interface Ranking {
  /** The heaviest list has a row for each client. The others have one for each key, rule and reason. */
  rows: ClientRow[];
  /** How many rows there are to ask for, at most `MOST_ROWS`. */
  available: number;
  /** The number of distinct keys in all the rows. */
  clients: number;
  /** Whether rare clients were forgotten, so that `clients` and each `count` are lower bounds. */
  approximate: boolean;
}

export const LISTS = ['heaviest', 'refused', 'shadow'] as const;
export type ListName = (typeof LISTS)[number];

/** A request is in one row of `refused` or `shadow`, so unless a list is approximate, its rows add up to its total. */
export type Rankings = Record<ListName, Ranking>;

export interface ReportingProcess {
  host: string;
  pid: number;
  startedMs: number;
  reportedMs: number;
  /** As of `reportedMs`. A process without the option has none. */
  overload?: OverloadState | undefined;
}

export interface Coverage {
  /**
   * - `process`: this process's figures, because `fleet` is off or the store is in memory.
   * - `fleet`: every process's.
   * - `stale`: every process's as of `asOfMs`, because the store has just failed to answer.
   * - `outage`: only this process's, because the fleet's cannot be read.
   */
  scope: 'process' | 'fleet' | 'stale' | 'outage';
  /** With `fleet`, all times are by the store's clock, so compare them with this one. */
  asOfMs: number;
  /** The processes that are reporting now. */
  processes: ReportingProcess[];
  /** Whole sentences on what the figures lack: a failed read, a region that is out, or figures that were dropped. */
  notes: string[];
}

export interface Snapshot {
  coverage: Coverage;
  traffic: Traffic;
  clients: Rankings;
}

/** What a request asked of one rule. With the rule in force in place of its name, it is a charge to peek with. */
export interface KnownCounter {
  rule: string;
  algorithm: string;
  key: string;
  cost: number;
  limit: number;
  capacity: number;
  windowMs: number;
  aligned: boolean;
  calendar?: { period: 'day' | 'week' | 'month'; timeZone: string; localAnchor?: number; unknown?: boolean };
}

/** The last request that was charged under one set of rules and keys. */
export interface KnownClient {
  label: string | null;
  atMs: number;
  /** Whether a rule refused such a request lately, or a shadow rule would have. */
  refused: boolean;
  /** Those of global rules are included. */
  counters: KnownCounter[];
}

/** A client is found if it fits any of these. */
export interface ClientQuery {
  /** Stored keys. Each is compared with whole keys and with the parts of combined keys. */
  keys?: readonly string[];
  /** A part of a label, in either case. */
  label?: string;
}

export interface FoundClients {
  /** Those whose key or whole label fits come first, and then the latest. One customer can have several. */
  clients: KnownClient[];
  /** Whether more were found than are given. */
  more: boolean;
  /** Whether the other processes' clients could not be read. */
  partial: boolean;
}

/** Neither call rejects when the store is out. */
export interface Figures {
  /** `rows` is the length of each list, or of some by name: `DEFAULT_ROWS` unless given, and at most `MOST_ROWS`. */
  read(period: Period, rows?: number | Partial<Record<ListName, number>>): Promise<Snapshot>;
  findClients(query: ClientQuery): Promise<FoundClients>;
}
