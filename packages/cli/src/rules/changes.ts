import { isDeepStrictEqual } from 'node:util';
import { keyPartsOf, type NamedRule } from 'rate-limiter-limiter/admin';
import { sentenceOf } from 'rate-limiter-report';
import { formatCount } from 'rate-limiter-report/format';
import { namedRules, type RulesFile } from '../named-rules';

const MOST_LISTED = 10;

/** A count is stored under the rule's name, its algorithm and the client's key. */
function fateOfCounts(before: NamedRule, after: NamedRule): string {
  if (before.algorithm !== after.algorithm)
    return `Its counts start again, because its algorithm changes from ${before.algorithm} to ${after.algorithm}.`;
  return isDeepStrictEqual(keyPartsOf(before), keyPartsOf(after))
    ? 'It keeps its counts.'
    : 'Its counts start again, because its key changes.';
}

function ruleChange(before: NamedRule | undefined, after: NamedRule): string[] {
  if (before === undefined)
    return [`Adds ${after.name}, whose counts start from zero.`, `  ${sentenceOf(after)}`];
  // The fields are named because a sentence may sum up a long table or list.
  const fields = (Object.keys({ ...before, ...after }) as (keyof NamedRule)[]).filter(
    (field) => !isDeepStrictEqual(before[field], after[field]),
  );
  if (fields.length === 0) return [];
  return [
    `Changes ${after.name} (${fields.join(', ')}). ${fateOfCounts(before, after)}`,
    `  Before: ${sentenceOf(before)}`,
    `  After:  ${sentenceOf(after)}`,
  ];
}

/** Those of `ranges` that `others` lacks, as text. */
function missingFrom(others: readonly string[] = [], ranges: readonly string[] = []): string {
  const known = new Set(others);
  const missing = ranges.filter((range) => !known.has(range));
  const more = missing.length - MOST_LISTED;
  return missing.slice(0, MOST_LISTED).join(', ') + (more > 0 ? ` and ${formatCount(more)} more` : '');
}

function listChanges(list: 'exempt' | 'deny', before: RulesFile, after: RulesFile): string[] {
  const added = missingFrom(before[list], after[list]);
  const removed = missingFrom(after[list], before[list]);
  return [added && `Adds ${added} to "${list}".`, removed && `Removes ${removed} from "${list}".`].filter(
    Boolean,
  );
}

/** What putting `after` in the place of `before` does, in lines of words. */
export function changesBetween(before: RulesFile, after: RulesFile): string[] {
  const earlier = new Map(namedRules(before).map((rule) => [rule.name, rule]));
  const later = new Map(namedRules(after).map((rule) => [rule.name, rule]));
  const removed = [...earlier.values()].filter(({ name }) => !later.has(name));
  const isReordered = !isDeepStrictEqual(
    [...earlier.keys()].filter((name) => later.has(name)),
    [...later.keys()].filter((name) => earlier.has(name)),
  );
  const lines = [
    ...[...later.values()].flatMap((rule) => ruleChange(earlier.get(rule.name), rule)),
    ...removed.flatMap((rule) => [`Removes ${rule.name}.`, `  Before: ${sentenceOf(rule)}`]),
    ...(isReordered ? ['Changes the order of the rules.'] : []),
    ...listChanges('exempt', before, after),
    ...listChanges('deny', before, after),
  ];
  if (later.size === 0) return [...lines, 'It has no rules, so it limits nothing.'];
  return lines.length > 0 ? lines : ['No rule or list changes.'];
}
