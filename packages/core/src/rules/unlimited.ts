import type { ParsedRule } from './schema';

/** The fields that act only near or past the limit. */
const NEED_A_LIMIT = ['notifyAt', 'soft', 'blockFor', 'lockout', 'queue', 'maxWait'] as const;

export function isUnlimited(amount: ParsedRule['burst']): boolean {
  if (typeof amount !== 'object') return amount === 'unlimited';
  return [...Object.values(amount.values), amount.default].every((value) => value === 'unlimited');
}

/** The fields of an unlimited rule that do nothing until an override gives it a limit. */
export function dormantFields(rule: ParsedRule): string[] {
  if (!isUnlimited(rule.limit) && !isUnlimited(rule.burst)) return [];
  return NEED_A_LIMIT.filter((field) => rule[field] !== undefined);
}
