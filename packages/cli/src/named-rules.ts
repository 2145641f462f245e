import type { NamedRule } from 'rate-limiter-limiter/admin';
import type { readRulesFile } from 'rate-limiter-rules/internal';

export type RulesFile = ReturnType<typeof readRulesFile>;

export function namedRules({ rules }: RulesFile): NamedRule[] {
  return rules.map((rule) => ({ ...rule, name: rule.name ?? 'default' }));
}
