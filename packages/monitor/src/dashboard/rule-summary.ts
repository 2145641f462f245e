import { traitsOf } from 'rate-limiter-core/algorithms';
import { attrNamedBy, type CompiledRule } from 'rate-limiter-core/rules';
import { formatCount, formatDuration } from './format';
import type { RuleSummary } from './protocol';

export type Definition = CompiledRule['definition'];

const SINGLE_UNITS: Record<string, string> = {
  '1 s': 'second',
  '1 min': 'minute',
  '1 h': 'hour',
  '1 d': 'day',
};

const EVERY_REQUEST = 'every request';

export function keyParts({ key = 'ip' }: Definition): unknown[] {
  return [key].flat();
}

function isGlobal(rule: Definition): boolean {
  return keyParts(rule).every((part) => part === 'global');
}

function amount(value: Definition['limit']): string {
  if (typeof value === 'function') return 'computed';
  if (value === 'unlimited') return value;
  const attr = typeof value === 'object' ? value.by : attrNamedBy(value);
  return attr === undefined ? formatCount(Number(value)) : `by ${attr}`;
}

function table(value: Definition['limit'] | undefined): string | undefined {
  if (typeof value !== 'object') return undefined;
  const rows = Object.entries(value.values);
  if (value.default !== undefined) rows.push(['otherwise', value.default]);
  return rows.map(([name, limit]) => `${name} ${amount(limit)}`).join(', ');
}

function span(value: Definition['window']): string {
  if (typeof value === 'function') return 'computed window';
  return typeof value === 'number' ? formatDuration(value, Infinity) : value;
}

function limitOf({ algorithm, limit, window }: Definition): string {
  const length = span(window);
  const per = traitsOf(algorithm).holdsSlots ? 'at once' : `per ${SINGLE_UNITS[length] ?? length}`;
  if (limit === 'unlimited') return traitsOf(algorithm).holdsSlots ? limit : `unlimited, counted ${per}`;
  return typeof limit === 'number' ? `${amount(limit)} ${per}` : `limit ${amount(limit)}, ${per}`;
}

function keyPart(part: unknown): string {
  if (typeof part !== 'string') return 'computed key';
  if (part === 'ip') return 'address';
  return part === 'global' ? 'everyone together' : part.replace(/^attr:/, '').replace(':', ' ');
}

function matchOf({ match = {}, name }: Definition): string {
  if (typeof match === 'function') return 'chosen by a function';
  const either = (values: unknown): string =>
    [values]
      .flat()
      .map((value) => String(value ?? 'absent'))
      .join(' or ');
  const target = [match.method, match.path].filter((part) => part !== undefined).map(either);
  const attrs = Object.entries(match.attrs ?? {}).map(([attr, values]) => `${attr} is ${either(values)}`);
  const conditions = [target.join(' '), ...attrs].filter(Boolean).join(', ');
  return conditions || (belongsToRoute(name) ? 'its route' : EVERY_REQUEST);
}

/** The requests that a rule covers, unless it covers all. */
export function coverageOf(rule: Definition): string | undefined {
  const match = matchOf(rule);
  return match === EVERY_REQUEST ? undefined : match;
}

/** A route's rule is named after its method and URL pattern. */
function belongsToRoute(name: string): boolean {
  return /^[A-Z-]+ [/*]/.test(name);
}

function anchorOf(anchor: NonNullable<Definition['anchor']>): string {
  if (typeof anchor === 'function') return 'a computed date';
  return attrNamedBy(anchor) ?? (typeof anchor === 'string' ? anchor : new Date(anchor).toISOString());
}

function percent(fraction: number): string {
  return `${Number((fraction * 100).toPrecision(12))}%`;
}

function notesOf(rule: Definition): string[] {
  const { limit, burst, queue, maxWait, cost, soft, count, blockFor, align, timeZone } = rule;
  const { anchor, notifyAt, lockout, resetOnSuccess, onStoreError, release } = rule;
  return [
    table(limit),
    burst !== undefined && `burst ${table(burst) ?? amount(burst)}`,
    queue !== undefined && `queue ${amount(queue)}`,
    maxWait !== undefined && `waits up to ${span(maxWait)}`,
    traitsOf(rule.algorithm).holdsSlots && `lease ${span(rule.window)}`,
    release === 'handler' && 'holds a slot until the handler ends',
    cost !== undefined && `cost ${amount(cost)}`,
    soft && `overdraft ${amount(soft.limit)} per ${span(soft.window)}`,
    count && `counts ${typeof count === 'function' ? 'chosen' : count} responses`,
    blockFor !== undefined && `blocks for ${span(blockFor)}`,
    lockout !== undefined && `locks out for ${[lockout].flat().map(span).join(', then ')}`,
    resetOnSuccess && 'a success clears the failures',
    align && 'aligned to the clock',
    anchor !== undefined && `periods from ${anchorOf(anchor)}`,
    timeZone?.replace(/^attr:/, 'time zone by '),
    notifyAt !== undefined && `notices at ${[notifyAt].flat().map(percent).join(', ')}`,
    onStoreError && `on a store error: ${onStoreError}`,
  ].filter((note) => typeof note === 'string');
}

/** A rule in words. A function's source is never shown, since it may hold a secret. */
export function summarize(rule: Definition): RuleSummary {
  return {
    name: rule.name,
    algorithm: rule.algorithm,
    shadow: rule.mode === 'shadow',
    global: isGlobal(rule),
    limit: limitOf(rule),
    key: keyParts(rule).map(keyPart).join(' + '),
    match: matchOf(rule),
    notes: notesOf(rule),
    takesBurst: traitsOf(rule.algorithm).ownFields.includes('burst'),
  };
}
