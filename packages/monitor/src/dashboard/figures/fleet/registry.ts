// A limiter has no name, but no two on a store share a rule's. So it is known by the names of its rules.
import * as z from 'zod/mini';
import { decode, encode, LIFE_MS, time } from './format';

export const REGISTRY = 'limiters';
const MOST_LIMITERS = 100;

export interface RegisteredLimiter {
  readonly id: string;
  readonly rules: readonly string[];
  readonly atMs: number;
}

const schema = z.object({
  limiters: z.array(
    z.object({ id: z.string().check(z.regex(/^[\w-]{1,32}$/)), rules: z.array(z.string()), atMs: time }),
  ),
});

export function decodeRegistry(text: string | undefined): readonly RegisteredLimiter[] {
  return decode(schema, text)?.limiters ?? [];
}

export function registryWith(limiters: readonly RegisteredLimiter[], own: RegisteredLimiter): string {
  const others = limiters.filter(({ id, atMs }) => id !== own.id && atMs > own.atMs - LIFE_MS);
  return encode({ limiters: [own, ...others].slice(0, MOST_LIMITERS) });
}

/** The entry whose rules are most like these, if it has any of them. So a deploy may add and remove rules. */
export function closestLimiter(
  limiters: readonly RegisteredLimiter[],
  rules: readonly string[],
): RegisteredLimiter | undefined {
  const likeness = (limiter: RegisteredLimiter): number => {
    const all = new Set([...rules, ...limiter.rules]).size;
    return all === 0 ? 1 : limiter.rules.filter((name) => rules.includes(name)).length / all;
  };
  return limiters.filter((limiter) => likeness(limiter) > 0).sort((a, b) => likeness(b) - likeness(a))[0];
}
