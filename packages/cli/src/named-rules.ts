import type { ParsedRule, Policy } from 'rate-limiter-core/internal';

export type NamedRule = ParsedRule & { readonly name: string };

export function namedRules({ rules }: Policy): NamedRule[] {
  return rules.map((rule) => ({ ...rule, name: rule.name ?? 'default' }));
}
