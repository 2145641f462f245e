import ms from 'ms';
import type { Decision } from '../types';
import { seconds } from './headers';

export const PROBLEM_JSON = 'application/problem+json; charset=utf-8';
const PROBLEM_TYPES = 'https://iana.org/assignments/http-problem-types#';

export function statusOf({ denied, rule }: Decision): number {
  if (denied) return 403;
  return rule === null ? 503 : 429;
}

/** Rounded up, so that a client who waits this long is not refused again. */
function inWords(waitMs: number): string {
  const unitMs = [86_400_000, 3_600_000, 60_000].find((unit) => waitMs >= 2 * unit) ?? 1000;
  const unit = ms(unitMs, { long: true }).slice(2);
  const count = Math.ceil(waitMs / unitMs);
  return `${count} ${unit}${count === 1 ? '' : 's'}`;
}

/** An RFC 9457 body. `message` replaces the text of a 429. */
export function problemOf(decision: Decision, message?: string): string {
  const status = statusOf(decision);
  if (status === 403) {
    return JSON.stringify({
      title: 'Forbidden',
      status,
      detail: 'Requests from your address are not accepted.',
    });
  }
  const { retryAfterMs, results } = decision;
  const hopeless = retryAfterMs === Infinity;
  const advice = hopeless ? 'Waiting will not help.' : `Please try again in ${inWords(retryAfterMs)}.`;
  const retryAfter = hopeless ? undefined : seconds(retryAfterMs);
  if (status === 503) {
    const detail = `We cannot take your request right now. ${advice}`;
    return JSON.stringify({ title: 'Service Unavailable', status, detail, retryAfter });
  }
  return JSON.stringify({
    type: `${PROBLEM_TYPES}quota-exceeded`,
    title: 'Too Many Requests',
    status,
    detail:
      message ??
      `${hopeless ? 'This request is more than your limit allows.' : 'You have reached your request limit.'} ${advice}`,
    retryAfter,
    'violated-policies': results.filter(({ allowed, shadow }) => !allowed && !shadow).map(({ rule }) => rule),
  });
}
