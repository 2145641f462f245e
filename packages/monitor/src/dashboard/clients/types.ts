// What the page learns about one client. The browser imports this file too.

/** What an operator typed, or the key under which a rule stores a client. With no rule, the key is an address. */
export type Client = { text: string } | { key: string; rule: string | null };

/** The most counters in one look-up. An action names them all in one header. */
export const MOST_COUNTERS = 40;

/** One stored key under one rule. */
export interface CounterId {
  rule: string;
  key: string;
}

/** JSON has no Infinity. */
export type Limit = number | 'unlimited';

export interface OverrideRow {
  rule: string;
  /** Null for all clients. */
  key: string | null;
  label?: string | undefined;
  limit: Limit;
  burst: Limit | null;
  endsInMs: number | null;
  note: string | null;
}

/** A counter is the client's `own`, another one that its last `request` was charged to, or that of a `global` rule. */
export type Relation = 'own' | 'request' | 'global';

/** An `unused` counter is one that the client would have, if it is what the text looks like. */
export type State = 'blocked' | 'refused' | 'within' | 'unknown' | 'unused';

export interface CounterRow extends CounterId {
  label?: string | undefined;
  relation: Relation;
  /** What the rule counts by, in words. */
  by: string;
  /** The requests that the rule covers, in words, unless it covers all. */
  match?: string | undefined;
  shadow: boolean;
  global: boolean;
  state: State;
  /** Absent where the store cannot tell. */
  used?: number | undefined;
  limit?: Limit | undefined;
  remaining?: number | undefined;
  blockedMs: number;
  /** The time until this rule admits a request, as far as that is known. */
  waitMs: number | 'never';
  /** Sentences on where the limit comes from, or on why it is not known. */
  details: string[];
  override?: OverrideRow | undefined;
}

/** Words for the operator. The tone is a colour of the page. */
export interface Statement {
  tone: 'good' | 'delayed' | 'refused';
  text: string;
}

export interface Lookup {
  verdict: Statement;
  notes: string[];
  rows: CounterRow[];
}

/** What an action did. */
export interface Report extends Statement {
  /** Replaces the text of an action that met an outage, once the store is back. */
  afterRecovery?: string;
}
