import type { RuleWarning } from './path-warnings';
import type { ParsedRule } from './schema';

/** Warns of a `resetOnSuccess` that lets an attacker clear their own failures. */
export function loginWarnings(
  { name = 'default', key = 'ip', resetOnSuccess }: ParsedRule,
  kind = 'rule',
): RuleWarning[] {
  if (!resetOnSuccess || [key].flat().some((part) => part !== 'ip' && part !== 'global')) return [];
  const message =
    `The ${kind} ${JSON.stringify(name)} has "resetOnSuccess", but its key names no account. An attacker can clear their ` +
    'failures by signing in to their own account. Add the account to "key", or remove "resetOnSuccess".';
  return [{ code: 'RESET_WITHOUT_ACCOUNT', message, id: message }];
}
