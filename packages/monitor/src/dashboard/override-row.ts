import type { Override } from 'rate-limiter-core';
import type { Parts } from 'rate-limiter-limiter';
import type { Limit, OverrideRow } from './clients/types';

export function toLimit(amount: number): Limit {
  return amount === Infinity ? 'unlimited' : amount;
}

export function overrideRow(
  { kernel: { store } }: Parts,
  { rule, key, limit, burst, expiresAt, note }: Override,
): OverrideRow {
  const endsInMs = expiresAt === null ? null : Math.max(0, expiresAt - (store.clock?.() ?? Date.now()));
  return { rule, key, limit: toLimit(limit), burst: burst === null ? null : toLimit(burst), endsInMs, note };
}
