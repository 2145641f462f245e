/** One rule's count for a subject. */
export type Usage = {
  readonly rule: string;
  readonly key: string;
  /** What the rule counts, such as `'requests'` or `'tokens'`. */
  readonly unit: string;
  /** Where a rule has an entry for each value that it lists: which one this is, such as `{ model: 'small' }`. */
  readonly attrs?: Readonly<Record<string, string>>;
  /** `Infinity` if unlimited, and `null` if it depends on attributes that the subject lacks. So is `remaining`. */
  readonly limit: number | null;
  readonly used: number;
  readonly remaining: number | null;
  readonly resetAfterMs: number;
  /** The least wait until the rule admits a request. */
  readonly retryAfterMs: number;
  readonly blocked: boolean;
};
