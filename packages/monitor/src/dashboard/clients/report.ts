import type { RateLimiterError } from 'rate-limiter-core';
import type { Admin } from 'rate-limiter-limiter/admin';
import type { Resolution } from './resolve';
import type { Report } from './types';
import { refusalOf, refusing } from './verdict';

export function sentences(...parts: (string | false)[]): string {
  return parts.filter(Boolean).join(' ');
}

export function unchanged(why: string): Report {
  return { tone: 'delayed', text: `Nothing changed. ${why}` };
}

export function isOutage(error: unknown): error is Error {
  return (error as RateLimiterError | undefined)?.code === 'STORE_UNAVAILABLE';
}

/** An operator who lets a client in needs to know if it still cannot get in. It is empty if nothing refuses it. */
export function stillRefused(
  admin: Admin,
  { readings, list }: Resolution,
  when: 'still' | 'now' = 'still',
): string {
  if (list === 'deny') return 'The address is still refused, because it is on the deny list.';
  const refusals = list === 'exempt' ? [] : refusing(readings.map(({ row }) => row));
  const blocksAgain = refusals.some(
    ({ rule, state }) => state === 'refused' && admin.rule(rule).blocksOnRefusal,
  );
  return sentences(
    refusals.length > 0 && `The client is ${when} refused ${refusalOf(refusals)}`,
    blocksAgain && 'A request before then starts a new block. Reset the counter to prevent that.',
  );
}
