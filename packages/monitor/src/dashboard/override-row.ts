import type { Override } from 'rate-limiter-core';
import type { Admin } from 'rate-limiter-limiter/admin';
import type { Limit, OverrideRow } from './clients/types';

export function toLimit(amount: number): Limit {
  return amount === Infinity ? 'unlimited' : amount;
}

export function overrideRow(
  { store }: Admin,
  { rule, key, limit, burst, expiresAt, note }: Override,
): OverrideRow {
  const endsInMs = expiresAt === null ? null : Math.max(0, expiresAt - store.nowMs());
  return { rule, key, limit: toLimit(limit), burst: burst === null ? null : toLimit(burst), endsInMs, note };
}
