import type { ParsedRule } from 'rate-limiter-core/rules';
import { type RulesDocument, valueAt } from './document';

const DURATION_FIELDS = [['window'], ['blockFor'], ['maxWait'], ['lockout'], ['soft', 'window']];

/** Under a second, or whole quarters of an hour in seconds (3600, 86400) that are no round number of milliseconds. */
function looksLikeSeconds(ms: number): boolean {
  return ms > 0 && (ms < 1000 || (ms % 900 === 0 && ms % 500 !== 0));
}

/** Refuses a bare number that could as well be seconds, in the rule at `index` of the file. */
export function checkDurationUnits(document: RulesDocument, rule: ParsedRule, index: number): void {
  const lockouts = Array.isArray(rule.lockout) ? rule.lockout.map((_, i) => ['lockout', i]) : [];
  for (const field of [...DURATION_FIELDS, ...lockouts]) {
    const ms = valueAt(rule, field);
    if (typeof ms !== 'number' || !looksLikeSeconds(ms)) continue;
    const path = ['rules', index, ...field];
    if (/[a-z]/i.test(String(valueAt(document.data, path)))) continue;
    const name = path.join('.').replace(/\.(\d+)/g, '[$1]');
    const message = `"${name}" needs a unit: write ${ms}s for seconds, or ${ms}ms for milliseconds.`;
    throw document.errorIn(
      path,
      message,
      field.findLast((step) => typeof step === 'string'),
    );
  }
}
