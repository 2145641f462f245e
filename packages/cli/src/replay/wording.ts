import type { ParsedRule } from 'rate-limiter-core/internal';
import type { Count } from './report';

const UNITS_MS = Object.entries({ d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000 });

export function figure(value: number): string {
  return value.toLocaleString('en-US');
}

export function countText({ count, approximate }: Count): string {
  return `${approximate ? '~' : ''}${figure(count)}`;
}

/** Exact, and as a rules file reads it. */
export function durationText(durationMs: number): string {
  const [unit, unitMs] = UNITS_MS.find(([, sizeMs]) => durationMs > 0 && durationMs % sizeMs === 0) ?? [
    'ms',
    1,
  ];
  return `${durationMs / unitMs}${unit}`;
}

export function summaryOf({ limit, window, key = 'ip' }: ParsedRule): string {
  const amount = typeof limit === 'object' ? `a limit by ${limit.by}` : figure(Number(limit));
  const span = typeof window === 'number' ? durationText(window) : String(window);
  return `${amount} per ${span}${key === 'global' ? ' in all' : ` by ${[key].flat().join(' and ')}`}`;
}
