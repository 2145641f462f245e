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
  /** How often a process was found to be overloaded, and to have lost its store. */
  overloadMarks: number;
  outageMarks: number;
  /** How often a process took new rules. */
  ruleChanges: number;
  storeCalls: number;
  storeMs: number;
}

/** What became of a request. Each has exactly one of these. */
export type Fate = 'admitted' | 'refused' | 'shed' | 'denied' | 'unavailable';

export interface Traffic {
  /** The totals, the series and the client lists all start here. */
  startMs: number;
  stepMs: number;
  /** The period's `steps`, or up to five more. The last one is in progress. */
  steps: number;
  totals: Totals;
  all: Record<Fate, number[]>;
  /** For each step, whether any process was in this state. */
  spans: Record<'overload' | 'outage', boolean[]>;
  /** The steps in which any process took new rules. */
  ruleChanges: number[];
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
  /** Users' text. A row has one only if all of its requests had it. */
  label: string | null;
  /** Whether more than one client was seen with the key. */
  shared?: true | undefined;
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

export interface RulesState {
  /** It is `null` with a fallback, a file or rules in code. Another region numbers its own versions, so it gives none. */
  stored?: { name: string; version: number } | null | undefined;
  /** Whole sentences on the rules that it skips. */
  notes: readonly string[];
}

export interface ReportingProcess {
  host: string;
  pid: number;
  startedMs: number;
  reportedMs: number;
  /** As of `reportedMs`. A process without the option has none. */
  overload?: OverloadState | undefined;
  /** As of `reportedMs`. It is missing if an older release wrote last. */
  rules?: RulesState | undefined;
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

/** One stored key under one rule. */
export interface CounterId {
  rule: string;
  key: string;
}

/** What a request asked of one rule. With the rule in force in place of its name, it is a charge to peek with. */
export interface KnownCounter extends CounterId {
  algorithm: string;
  cost: number;
  limit: number;
  capacity: number;
  windowMs: number;
  aligned: boolean;
  calendar?: { period: 'day' | 'week' | 'month'; timeZone: string; localAnchor?: number; unknown?: boolean };
}

/** Requests that had the same label, counters and refusal. The time and the terms are those of the latest. */
export interface Sighting {
  readonly label: string | null;
  readonly atMs: number;
  /** Whether they were refused, or a shadow rule would have refused them. */
  readonly refused: boolean;
  /** Their row in the list of the refused. */
  readonly refusal: (Pick<ClientRow, 'rule' | 'key'> & { reason: Reason }) | undefined;
  /** About how many there were. It decides which sightings are kept. */
  readonly weight: number;
  /** Those of global rules are included. */
  readonly counters: readonly KnownCounter[];
}

/** The requests of the last day that are remembered. One may be in several sightings. */
export interface Seen {
  readonly sightings: readonly Sighting[];
  /** By the clock that dated them. */
  readonly nowMs: number;
  /** Whether they include those of every process that shares the store. */
  readonly isWhole: boolean;
}

/** No call rejects when the store is out. */
export interface Figures {
  /** `rows` is the length of each list, or of some by name: `DEFAULT_ROWS` unless given, and at most `MOST_ROWS`. */
  read(period: Period, rows?: number | Partial<Record<ListName, number>>): Promise<Snapshot>;
  seen(): Promise<Seen>;
  /** Records what a probe of the store has found. */
  noteHealth(isHealthy: boolean): void;
}
