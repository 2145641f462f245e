import { rowsOf, tablesOf, unlistedAmountOf } from 'rate-limiter-core/rules';
import type { NamedRule } from './rule-info';

/** One entry of a rule's tables. */
export interface Tier {
  /** Such as `plan pro, model small`. */
  readonly label: string;
  readonly attrs: Readonly<Record<string, string>>;
}

export function tiersOf(rule: Pick<NamedRule, 'limit' | 'burst'>): Tier[] {
  const tiers = new Map<string, Tier>();
  for (const { path } of tablesOf(rule).flatMap(rowsOf)) {
    const label = path.map(([attr, value]) => `${attr} ${value}`).join(', ');
    tiers.set(label, { label, attrs: Object.fromEntries(path) });
  }
  return [...tiers.values()];
}

/** The rule as it is for a client who has these attributes, and no others. */
export function ruleFor(rule: NamedRule, attrs: Tier['attrs']): NamedRule {
  const pick = (field: NamedRule['limit']): NamedRule['limit'] => {
    if (typeof field !== 'object') return field;
    const row = rowsOf(field).find(({ path }) => path.every(([attr, value]) => attrs[attr] === value));
    return row?.amount ?? unlistedAmountOf(field);
  };
  return { ...rule, limit: pick(rule.limit), burst: rule.burst === undefined ? undefined : pick(rule.burst) };
}
