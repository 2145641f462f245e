// What a run was set up with, and what its callers saw. The ledger reads nothing else. Times are from the run's start.

export const START_MS = Date.UTC(2026, 0, 15, 12);

export interface RuleSetup {
  /** Only `quota` has a cost, and its window outlasts the run. Only logins meet `login`. */
  readonly name: 'quota' | 'rate' | 'burst' | 'slots' | 'login';
  readonly algorithm: string;
  readonly limit: number;
  readonly windowMs: number;
  readonly isGlobal?: boolean;
  readonly isAligned?: boolean;
  readonly onStoreError?: 'fallback' | 'allow' | 'refuse' | undefined;
  readonly notifyAt?: readonly number[] | undefined;
  readonly blockForMs?: number | undefined;
  readonly lockoutMs?: number;
}

export interface Setup {
  readonly processes: number;
  readonly backend: 'locking' | 'optimistic';
  /** Whether the backend rejects a call whose signal is aborted. */
  readonly heedsSignal: boolean;
  readonly conflictPercent: number;
  /** The longest that a message takes without a fault. */
  readonly latencyMs: number;
  readonly overrides: boolean;
  readonly rules: readonly RuleSetup[];
}

export interface Span {
  readonly process: number;
  readonly sentMs: number;
  /** Infinity until then. */
  answeredMs: number;
  /** The code that it rejected with. */
  error?: string;
}

/** What a caller did with an admission. */
export interface Change extends Span {
  readonly verb: 'settle' | 'partial' | 'refund' | 'receipt';
  readonly total: number;
}

export interface Call extends Span {
  readonly verb: 'consume' | 'peek' | 'wait' | 'run';
  readonly client: string;
  readonly isLogin: boolean;
  readonly cost: number;
  readonly isEstimate: boolean;
  /** How long the caller said that it would wait. */
  readonly patienceMs: number;
  readonly changes: Change[];
  allowed?: boolean;
  degraded?: boolean;
  release?: Span;
}

/** An operator's call. `amount` is a block's duration, an override's limit, or what an update adds to the limits. */
export interface Order extends Span {
  readonly verb: 'block' | 'reset' | 'override' | 'removeOverride' | 'update' | 'close';
  readonly client: string;
  readonly amount: number;
}

export interface Fault {
  readonly kind: 'delay' | 'lost-replies' | 'partition' | 'refused' | 'flaky';
  readonly process: number;
  readonly fromMs: number;
  readonly toMs: number;
}

export interface Moment {
  readonly process: number;
  readonly atMs: number;
}

/** The `process` of the database's clock. */
export const DATABASE = -1;

export class History {
  readonly calls: Call[] = [];
  readonly orders: Order[] = [];
  readonly faults: Fault[] = [];
  readonly deaths: Moment[] = [];
  readonly steps: (Moment & { byMs: number })[] = [];
  /** Transactions that wrote. */
  readonly commits: Moment[] = [];
  readonly notices: { key: string; threshold: number; used: number; limit: number; atMs: number }[] = [];
  readonly warnings: (Moment & { code: string })[] = [];
  /** What the store holds after the run, and once every lease is over. */
  readonly readings: { when: 'end' | 'later'; rule: string; client: string; used: number }[] = [];

  constructor(readonly setup: Setup) {}
}
