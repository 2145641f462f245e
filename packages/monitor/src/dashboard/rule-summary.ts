import { traitsOf } from 'rate-limiter-core/internal';
import type { RuleInForce } from '../limiter';
import { formatCount, formatDuration } from './format';
import type { RuleSummary } from './protocol';

const SINGLE_UNITS: Record<string, string> = {
  '1 s': 'second',
  '1 min': 'minute',
  '1 h': 'hour',
  '1 d': 'day',
};

export function keyParts({ key = 'ip' }: RuleInForce): unknown[] {
  return [key].flat();
}

export function isGlobal(rule: RuleInForce): boolean {
  return keyParts(rule).every((part) => part === 'global');
}

function amount(value: RuleInForce['limit']): string {
  if (typeof value === 'function') return 'computed';
  return typeof value === 'object' ? `by ${value.by}` : formatCount(Number(value));
}

function table(value: RuleInForce['limit'] | undefined): string | undefined {
  if (typeof value !== 'object') return undefined;
  const rows = Object.entries(value.values);
  if (value.default !== undefined) rows.push(['otherwise', value.default]);
  return rows.map(([name, limit]) => `${name} ${amount(limit)}`).join(', ');
}

function span(value: RuleInForce['window']): string {
  if (typeof value === 'function') return 'computed window';
  return typeof value === 'number' ? formatDuration(value, Infinity) : value;
}

function limitOf({ algorithm, limit, window }: RuleInForce): string {
  const length = span(window);
  const per = traitsOf(algorithm).holdsSlots ? 'at once' : `per ${SINGLE_UNITS[length] ?? length}`;
  return typeof limit === 'number' ? `${amount(limit)} ${per}` : `limit ${amount(limit)}, ${per}`;
}

function keyPart(part: unknown): string {
  if (typeof part !== 'string') return 'computed key';
  if (part === 'ip') return 'address';
  return part === 'global' ? 'everyone together' : part.replace(/^attr:/, '').replace(':', ' ');
}

function matchOf({ match = {}, name }: RuleInForce): string {
  if (typeof match === 'function') return 'chosen by a function';
  const either = (values: unknown): string =>
    [values]
      .flat()
      .map((value) => String(value ?? 'absent'))
      .join(' or ');
  const target = [match.method, match.path].filter((part) => part !== undefined).map(either);
  const attrs = Object.entries(match.attrs ?? {}).map(([attr, values]) => `${attr} is ${either(values)}`);
  const conditions = [target.join(' '), ...attrs].filter(Boolean).join(', ');
  return conditions || (belongsToRoute(name) ? 'its route' : 'every request');
}

/** A route's rule is named after its method and URL pattern. */
export function belongsToRoute(name: string): boolean {
  return /^[A-Z-]+ [/*]/.test(name);
}

function notesOf(rule: RuleInForce): string[] {
  const { limit, burst, queue, maxWait, cost, soft, count, blockFor, align, timeZone } = rule;
  return [
    table(limit),
    burst !== undefined && `burst ${table(burst) ?? amount(burst)}`,
    queue !== undefined && `queue ${amount(queue)}`,
    maxWait !== undefined && `waits up to ${span(maxWait)}`,
    traitsOf(rule.algorithm).holdsSlots && `lease ${span(rule.window)}`,
    cost !== undefined && `cost ${amount(cost)}`,
    soft && `overdraft ${amount(soft.limit)} per ${span(soft.window)}`,
    count && `counts ${typeof count === 'function' ? 'chosen' : count} responses`,
    blockFor !== undefined && `blocks for ${span(blockFor)}`,
    align && 'aligned to the clock',
    timeZone,
  ].filter((note) => typeof note === 'string');
}

/** A rule in words. A function's source is never shown, since it may hold a secret. */
export function summarize(rule: RuleInForce): RuleSummary {
  return {
    name: rule.name,
    algorithm: rule.algorithm,
    shadow: rule.mode === 'shadow',
    limit: limitOf(rule),
    key: keyParts(rule).map(keyPart).join(' + '),
    match: matchOf(rule),
    notes: notesOf(rule),
  };
}
