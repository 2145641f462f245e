/** Each code has a line in docs/errors.md. */
export type ErrorCode =
  | 'UNKNOWN_OPTION'
  | 'INVALID_OPTION'
  | 'MISSING_OPTION'
  | 'DUPLICATE_RULE'
  | 'UNKNOWN_RULE'
  | 'INVALID_ARGUMENT'
  | 'INVALID_RESULT'
  | 'NOT_SYNCHRONOUS'
  | 'NEVER_ADMITTED'
  | 'TOO_MANY_WAITING'
  | 'TOO_MANY_OVERRIDES'
  | 'WAIT_TOO_LONG'
  | 'LIMITER_CLOSED'
  | 'STORE_UNAVAILABLE'
  | 'NO_STORED_RULES'
  | 'INVALID_RULES_FILE';

export class RateLimiterError extends Error {
  override readonly name = 'RateLimiterError';
  readonly code: ErrorCode;
  /** The option at fault, if there is one. */
  readonly option: string | undefined;
  /** With `WAIT_TOO_LONG`: the least time after which to try again. */
  declare readonly retryAfterMs?: number;

  /** So that `instanceof` knows the errors of both the ESM and the CommonJS build. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return this === RateLimiterError
      ? (value as Error | undefined)?.name === 'RateLimiterError'
      : Function.prototype[Symbol.hasInstance].call(this, value);
  }

  constructor(code: ErrorCode, message: string, detail: { option?: string; cause?: unknown } = {}) {
    super(message, 'cause' in detail ? { cause: detail.cause } : undefined);
    this.code = code;
    this.option = detail.option;
  }
}

/** Frameworks read a falsy error as "go on", and Express reads `'route'` as an order. */
export function toError(thrown: unknown): Error {
  return typeof thrown === 'object' && thrown !== null
    ? (thrown as Error)
    : new Error(`A rate limit callback threw ${String(thrown)}.`);
}

/** Never empty. A host with several addresses fails with an AggregateError, which has no message of its own. */
export function reasonOf(error: Error): string {
  const { message, code, errors, name } = error as NodeJS.ErrnoException & { errors?: Partial<Error>[] };
  return message || String(code ?? (errors?.[0]?.message || name));
}
