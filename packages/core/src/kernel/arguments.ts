import { RateLimiterError } from '../errors';
import { show } from '../options/validate';
import { durationAdvice, readDuration } from '../options/values';
import { isRecord } from '../rules/rule-set';

// Checks of what callers pass to methods. They are on the request path, so they use no schema.

export function badArgument(expected: string, given: unknown): RateLimiterError {
  return new RateLimiterError('INVALID_ARGUMENT', `${expected}; got ${show(given)}.`);
}

/** Catches `consume(key, 5)`, `{ points: 5 }`, a promise or a Map, which would otherwise charge 1 in silence. */
export function checked<T extends object>(
  options: T | undefined,
  ...names: (keyof T & string)[]
): Partial<T> {
  if (options === undefined) return {};
  if (isRecord(options) && Object.keys(options).every((name) => names.includes(name as keyof T & string)))
    return options;
  throw badArgument(`The options here are { ${names.join(', ')} }`, options);
}

export function durationOf(subject: string, given: unknown, leastMs: number): number {
  const durationMs = readDuration(given, leastMs);
  if (durationMs !== undefined) return durationMs;
  throw badArgument(`${subject} ${durationAdvice(given, leastMs)}`, given);
}

export function flagOf(name: string, given: unknown = false): boolean {
  if (typeof given === 'boolean') return given;
  throw badArgument(`"${name}" must be true or false`, given);
}
