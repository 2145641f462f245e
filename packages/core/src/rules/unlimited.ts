type Field = (typeof NEED_A_LIMIT)[number];

/** The fields that act only near or past the limit. */
const NEED_A_LIMIT = ['notifyAt', 'soft', 'blockFor', 'lockout', 'queue', 'maxWait'] as const;

export function isUnlimited(amount: unknown): boolean {
  if (typeof amount !== 'object') return amount === 'unlimited';
  const table = amount as { values: object; default?: unknown };
  return [...Object.values(table.values), table.default].every((value) => value === 'unlimited');
}

/** The fields of an unlimited rule that do nothing until an override gives it a limit. */
export function dormantFields(rule: Partial<Record<Field | 'limit' | 'burst', unknown>>): string[] {
  if (!isUnlimited(rule.limit) && !isUnlimited(rule.burst)) return [];
  return NEED_A_LIMIT.filter((field) => rule[field] !== undefined);
}
