import type { ParsedRule } from 'rate-limiter-core/internal';
import { durationText } from '../duration';
import { figure } from '../numbers';
import type { Count } from './report';

export function countText({ count, approximate }: Count): string {
  return `${approximate ? '~' : ''}${figure(count)}`;
}

/** In UTC, to the second. */
export function timeText(timeMs: number): string {
  return new Date(timeMs).toISOString().slice(0, -5).replace('T', ' ');
}

export function summaryOf({ limit, window, key = 'ip' }: ParsedRule): string {
  const amount = typeof limit === 'object' ? `a limit by ${limit.by}` : figure(Number(limit));
  const span = typeof window === 'number' ? durationText(window) : String(window);
  return `${amount} per ${span}${key === 'global' ? ' in all' : ` by ${[key].flat().join(' and ')}`}`;
}
