import type { Duration } from './rule';
import type { Attrs } from './subject';

/** One number for the only rule (or for those that declare `cost`), or a number for each rule by name. */
export type Cost = number | Readonly<Record<string, number>>;

/** One rule's part in a decision. */
export interface RuleResult {
  readonly rule: string;
  /** Opaque. `{ key }` names this counter as a subject. */
  readonly key: string;
  /** What the rule counts, such as `'requests'` or `'tokens'`. */
  readonly unit: string;
  readonly allowed: boolean;
  readonly shadow: boolean;
  readonly soft: boolean;
  readonly blocked: boolean;
  readonly cost: number;
  readonly limit: number;
  /** Units counted against the rule. After `settle` it can be above `limit`. */
  readonly used: number;
  readonly remaining: number;
  readonly retryAfterMs: number;
  readonly resetAfterMs: number;
  readonly delayMs: number;
}

export interface Decision<A = Attrs> {
  readonly allowed: boolean;
  /** Why it was refused; `null` if it was allowed. */
  readonly reason: 'limit' | 'blocked' | 'denied' | 'store' | 'overload' | null;
  /** The rule that refused with the longest wait, else the one closest to exhaustion; `null` if none applied. */
  readonly rule: string | null;
  readonly limit: number;
  readonly remaining: number;
  /** The least wait after which the same cost is admitted; `Infinity` if it never can be. */
  readonly retryAfterMs: number;
  /** The time until the rule is full again. */
  readonly resetAfterMs: number;
  /** How long a `leaky-bucket` asks the caller to hold the work. */
  readonly delayMs: number;
  /** Admitted on an overdraft. */
  readonly soft: boolean;
  /** The store gave no answer, so `onStoreError` did. */
  readonly degraded: boolean;
  /** The address is on the `deny` list. */
  readonly denied: boolean;
  readonly results: readonly RuleResult[];
  /** What `attrs` returned. JSON, spreading and `util.inspect` leave it out, because it can hold secrets. */
  readonly attrs: A & Attrs;
  /** The request or subject that was decided. It is left out as `attrs` is. */
  readonly request: unknown;
  /**
   * The true total: gives back the difference, or takes more, even into debt. A later call corrects it.
   * A `partial` total only ever charges more. `exceeded` says whether a rule that it reached is now above its limit.
   */
  settle(total: Cost, options?: { partial?: boolean }): Promise<{ exceeded: boolean }>;
  /** Hands the settling over to `limiter.settle`, in any process. It lasts a day, or for a `ttl` of up to 7 days. */
  receipt(options?: { ttl?: Duration }): string;
  /** Gives everything back, unless it has been settled. */
  refund(): Promise<void>;
  /** Frees concurrency slots. The adapters call it. */
  release(): Promise<void>;
}
