// The part of a limiter that the client uses. Its `Outgoing` class is the other side, which cannot be imported here.

/** One attempt's right to go out. */
export interface Admission {
  /** The shortest lease of its concurrency slots, or Infinity if it holds none. */
  readonly leaseMs: number;
  /** Frees its slots. Never rejects. */
  release(): Promise<void>;
}

export interface SharedLimiter {
  admit(subject: string | object, signal: AbortSignal | undefined, maxWaitMs: number): Promise<Admission>;
  pause(subject: string | object, durationMs: number): Promise<void>;
}

const OUTGOING = Symbol.for('rate-limiter-kit.outgoing');

export function sharedLimiterOf(limiter: unknown): SharedLimiter | undefined {
  return (limiter as { [OUTGOING]?: SharedLimiter } | null)?.[OUTGOING];
}

export function isWaitTooLong(error: unknown): boolean {
  return (error as { code?: unknown } | undefined)?.code === 'WAIT_TOO_LONG';
}
