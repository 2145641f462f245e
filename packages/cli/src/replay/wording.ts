import { attrNamedBy, type ParsedRule } from 'rate-limiter-core/internal';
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
  const by = typeof limit === 'object' ? limit.by : attrNamedBy(limit);
  const fixed = typeof limit === 'number' ? figure(limit) : 'unlimited';
  const amount = by === undefined ? fixed : `a limit by ${by}`;
  const span = typeof window === 'number' ? durationText(window) : String(window);
  return `${amount} per ${span}${key === 'global' ? ' in all' : ` by ${[key].flat().join(' and ')}`}`;
}
