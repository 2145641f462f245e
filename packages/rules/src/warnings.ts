import type { ParsedRule, RuleWarning } from 'rate-limiter-core/internal';
import { type RulesDocument, valueAt } from './document';
import { variableAdvice } from './variables';

const DURATION_FIELDS = [['window'], ['blockFor'], ['maxWait'], ['lockout'], ['soft', 'window']];

/** Under a second, or whole quarters of an hour in seconds (3600, 86400) that are no round number of milliseconds. */
function looksLikeSeconds(ms: number): boolean {
  return ms > 0 && (ms < 1000 || (ms % 900 === 0 && ms % 500 !== 0));
}

/** What a valid rule at `index` in the file probably does not mean. */
export function fileWarnings(document: RulesDocument, rule: ParsedRule, index: number): RuleWarning[] {
  const name = JSON.stringify(rule.name ?? 'default');
  const warnings: RuleWarning[] = [];
  const warn = (code: string, field: readonly (string | number)[], text: string): void => {
    const message = `${document.placeOf(['rules', index, ...field])}: ${text}`;
    warnings.push({ code, message, id: text });
  };

  const lockouts = Array.isArray(rule.lockout) ? rule.lockout.map((_, i) => ['lockout', i]) : [];
  for (const field of [...DURATION_FIELDS, ...lockouts]) {
    const ms = valueAt(rule, field);
    if (typeof ms !== 'number' || !looksLikeSeconds(ms)) continue;
    if (/[a-z]/i.test(String(valueAt(document.data, ['rules', index, ...field])))) continue;
    const text =
      `"${field.join('.').replace(/\.(\d+)$/, '[$1]')}" in rule ${name} has no unit, so it means ${ms} milliseconds. ` +
      `Write ${ms}s for seconds, or ${ms}ms if that is what you meant.`;
    warn('DURATION_WITHOUT_UNIT', field, text);
  }
  // A variable in a path has its own warning, as it has in code.
  const match = typeof rule.match === 'object' ? rule.match.attrs : undefined;
  for (const [field, value] of Object.entries({ ...rule, match })) {
    const advice = variableAdvice(JSON.stringify(value) ?? '');
    if (advice !== undefined)
      warn('VARIABLE_NOT_EXPANDED', [field], `In "${field}" of rule ${name}, ${advice}`);
  }
  return warnings;
}
