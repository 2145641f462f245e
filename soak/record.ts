// What a run writes to disk, one JSON object a line. Times are epoch milliseconds, the clock that the store reads too.
import { readFileSync } from 'node:fs';

export const APPS = ['express', 'fastify', 'koa'] as const;
export type AppName = (typeof APPS)[number];

export const STORES = ['redis', 'postgres'] as const;
export type StoreName = (typeof STORES)[number];

export type FaultName = 'kill' | 'freeze' | 'flush' | 'failover' | 'slow' | 'lock' | 'disconnect';

/** The faults that a run on each store must have. */
export const FAULTS: Record<StoreName, readonly FaultName[]> = {
  redis: ['kill', 'freeze', 'flush', 'failover', 'slow'],
  postgres: ['kill', 'freeze', 'lock', 'disconnect', 'slow'],
};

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
  /** The status, or why there is none. */
  outcome: number | 'hung-up' | 'timeout' | 'broken';
  /** The handler said that the fallback admitted it. */
  degraded: boolean;
}

/** Thousands of calls that one process made at once. */
export interface Burst {
  name: 'busy' | 'holders';
  limit: number;
  /** 0 unless the rule is a concurrency rule. */
  leaseMs: number;
  fromMs: number;
  toMs: number;
  /** For each key. */
  admitted: number[];
  degraded: number;
}

interface Entries {
  start: { store: StoreName };
  burst: Burst;
  request: Exchange;
  /** From before the fault began until the store could serve again. */
  fault: { name: FaultName; fromMs: number; toMs: number };
  /** `rules` is null for a broken file. */
  rules: { atMs: number; rules: Rule[] | null };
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
