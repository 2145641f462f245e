import { loginWarnings } from './login-warnings';
import { pathWarnings, type RuleWarning } from './path-warnings';
import type { ParsedRule } from './schema';

/** The fields that act only near or past the limit. */
const NEED_A_LIMIT = ['notifyAt', 'soft', 'blockFor', 'lockout', 'burst', 'queue', 'maxWait'] as const;

function unlimitedWarnings(rule: ParsedRule, kind: string): RuleWarning[] {
  if (rule.limit !== 'unlimited') return [];
  return NEED_A_LIMIT.filter((field) => rule[field] !== undefined).map((field) => {
    const message =
      `The ${kind} ${JSON.stringify(rule.name ?? 'default')} is unlimited, so its "${field}" has no effect. ` +
      `Give the rule a limit, or remove "${field}".`;
    return { code: 'FIELD_NO_EFFECT', message, id: message };
  });
}

/** What a valid rule probably does not mean. The limiter and the `check` command both report these. */
export function warningsOf(rule: ParsedRule, kind = 'rule'): RuleWarning[] {
  return [...pathWarnings(rule, kind), ...loginWarnings(rule, kind), ...unlimitedWarnings(rule, kind)];
}
