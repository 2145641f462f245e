import type { RateLimiterError } from 'rate-limiter-core';
import { ruleNamed } from 'rate-limiter-core/rules';
import type { Parts } from 'rate-limiter-limiter';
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
  { kernel: { activeRules } }: Parts,
  { readings, list }: Resolution,
  when: 'still' | 'now' = 'still',
): string {
  if (list === 'deny') return 'The address is still refused, because it is on the deny list.';
  const refusals = list === 'exempt' ? [] : refusing(readings.map(({ row }) => row));
  const blocksAgain = refusals.some(({ rule, state }) => {
    const { blockMs, confirms } = ruleNamed(activeRules.all, rule).stored;
    return state === 'refused' && blockMs > 0 && !confirms;
  });
  return sentences(
    refusals.length > 0 && `The client is ${when} refused ${refusalOf(refusals)}`,
    blocksAgain && 'A request before then starts a new block. Reset the counter to prevent that.',
  );
}
