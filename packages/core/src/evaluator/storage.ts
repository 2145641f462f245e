import type { Algorithm, State } from '../algorithms/algorithm';
import { fixedWindow } from '../algorithms/fixed-window';
import { ALGORITHMS, OVERDRAFT_ALGORITHM } from '../algorithms/registry';
import type { StoreRule, Target } from '../store';

// All that the evaluator needs of a store. Nothing here waits: a database loads its rows first and writes them afterwards.

/** A rule has up to four records for a key: its usage, its overdraft, its confirmed charges and its lockouts so far. */
export const PARTS = ['main', 'overdraft', 'confirmed', 'lockouts'] as const;

export type Part = (typeof PARTS)[number];

export function algorithmFor(rule: StoreRule, part: Part): Algorithm {
  if (part === 'lockouts') return fixedWindow;
  return ALGORITHMS[part === 'overdraft' ? OVERDRAFT_ALGORITHM : rule.algorithm];
}

export interface CounterRecord extends State {
  /** When the usage last rose from zero. */
  since: number;
  expiresAt: number;
}

/** Points at one record at a time, so that saving it needs no second search. */
export interface RecordCursor {
  /** Moves to a record and copies it. Leaves `into` as it is if the record is missing or has expired. */
  load(target: Target, part: Part, into: CounterRecord, now: number): void;
  /** `usedShare` is the part of the limit in use, by which a full store chooses what to forget. */
  save(record: CounterRecord, usedShare: number, now: number): void;
  delete(): void;
  /** The record has just refused a request, so a full store should keep it. */
  pin?(): void;
}

export interface BlockStorage {
  leftMs(target: Target, now: number): number;
  /** A rule's block. */
  start(target: Target, durationMs: number, now: number): void;
  /** An operator's block. */
  impose(target: Target, durationMs: number, now: number): void;
  lift(target: Target, now: number): void;
}

export interface CounterStorage {
  createCursor(): RecordCursor;
  readonly blocks: BlockStorage;
}
