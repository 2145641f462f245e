import { RateLimiterError } from 'rate-limiter-core';

/** `place` is `FILE` or `FILE:LINE:COLUMN`, which editors and terminals can jump to. */
export function fileError(
  place: string,
  message: string,
  detail?: { option?: string; cause?: unknown },
): RateLimiterError {
  return new RateLimiterError('INVALID_RULES_FILE', `${place}: ${message}`, detail);
}
