import type { Policy } from 'rate-limiter-core/kernel';
import type { ParsedRule } from 'rate-limiter-core/rules';

export type NamedRule = ParsedRule & { readonly name: string };

export function namedRules({ rules }: Policy): NamedRule[] {
  return rules.map((rule) => ({ ...rule, name: rule.name ?? 'default' }));
}
