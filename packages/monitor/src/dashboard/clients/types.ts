// What the page learns about one client. The browser imports this file too.
import type { CounterId, Reason } from '../figures/types';

/** What an operator typed, or a key from a list. With no rule, the key is an address or an `overload.key`. */
export type Client = { text: string } | { key: string; rule: string | null };

/** JSON has no Infinity. */
export type Limit = number | 'unlimited';

/** What was seen of who uses a key. */
export interface Naming {
  label?: string | null | undefined;
  shared?: boolean | undefined;
}

export interface OverrideRow extends Naming {
  rule: string;
  /** Null for all clients. */
  key: string | null;
  limit: Limit;
  burst: Limit | null;
  endsInMs: number | null;
  note: string | null;
}

/** A counter as the store has it now. */
export interface StoredState {
  state: 'blocked' | 'refused' | 'within' | 'unknown';
  /** Absent where the store cannot tell. */
  used?: number | undefined;
  limit?: Limit | undefined;
  remaining?: number | undefined;
  blockedMs: number;
  /** The time until this counter has room, as far as that is known. */
  waitMs: number | 'never';
  /** Sentences on where the limit comes from, or on why it is not known. */
  details: string[];
  override?: OverrideRow | undefined;
}

export interface CounterRow extends CounterId, StoredState, Naming {
  /** Whom an action on it reaches, such as "everyone at this address". */
  covers: string;
  /** Who was seen on it, if it is shared. */
  users: string[];
  /** How long ago it was last seen to refuse one of the clients of this look-up. */
  refusedAgoMs?: number | undefined;
  /** Whether it refuses now, or did a moment ago. */
  isCause: boolean;
}

/** Words for the operator. The tone is a colour of the page. */
export interface Statement {
  tone: 'good' | 'delayed' | 'refused';
  text: string;
}

/** A client whose requests were seen. */
export interface SeenRow {
  label: string | null;
  /** A key that was seen with this client alone. */
  counter?: CounterId | undefined;
  agoMs: number;
  /** The latest for each reason and rule. */
  refusals: { reason: Reason; rule: string | null; agoMs: number }[];
  verdict: Statement;
}

export interface Lookup {
  verdict: Statement;
  notes: string[];
  seen: SeenRow[];
  rows: CounterRow[];
}

/** What an action did. */
export interface Report extends Statement {
  /** Replaces the text of an action that met an outage, once the store is back. */
  afterRecovery?: string;
}
