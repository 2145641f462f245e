import { rowsOf, type Table } from './table';

type Field = (typeof NEED_A_LIMIT)[number];

/** The fields that act only near or past the limit. */
const NEED_A_LIMIT = ['notifyAt', 'soft', 'blockFor', 'lockout', 'queue', 'maxWait'] as const;

export function isUnlimited(amount: unknown): boolean {
  if (typeof amount !== 'object') return amount === 'unlimited';
  const table = amount as Table;
  return table.default === 'unlimited' && rowsOf(table).every((row) => row.amount === 'unlimited');
}

/** The fields of an unlimited rule that do nothing until an override gives it a limit. */
export function dormantFields(rule: Partial<Record<Field | 'limit' | 'burst', unknown>>): string[] {
  if (!isUnlimited(rule.limit) && !isUnlimited(rule.burst)) return [];
  return NEED_A_LIMIT.filter((field) => rule[field] !== undefined);
}
