import { traitsOf } from 'rate-limiter-core/algorithms';
import {
  attrNamedBy,
  attrsOfTable,
  type ParsedRule as Rule,
  rowsOf,
  unitOf,
  unlistedAmountOf,
} from 'rate-limiter-core/rules';
import { allOf, anyOf, counted, formatDuration, formatLimit } from './format';

/** A rule in words. A function's source is never shown, since it may hold a secret. */
export interface RuleWords {
  /** Such as `5 requests in any minute`. */
  readonly limit: string;
  /** What it counts by, such as `client address`. */
  readonly key: string;
  /** Such as `POST requests to /login`. It is absent if the rule applies to all requests. */
  readonly match: string | undefined;
  /** A clause for each of its other fields but `mode`. */
  readonly notes: string[];
}

const EVERYONE = 'everyone together';
const COUNTED = {
  failed: 'only failed responses (status 400 or more) stay counted',
  successful: 'only successful responses (status under 400) stay counted',
};
const IN_AN_OUTAGE = {
  fallback: 'each process counts by itself',
  reconcile: 'each process counts by itself, and adds its counts to the store afterwards',
  allow: 'it admits every request',
  refuse: 'it refuses every request',
};

/** A unit is a plural, which only a count of 1 does not suit. */
export function inUnit(count: number, unit: string): string {
  return counted(count, unit.replace(/ies$/, 'y').replace(/(?<=ss|x|ch|sh)es$|(?<![su])s$/, ''), unit);
}

function amount(value: Rule['limit'], unit: string): string {
  if (typeof value === 'function') return `a computed number of ${unit}`;
  if (typeof value === 'number') return inUnit(value, unit);
  if (value === 'unlimited') return `any number of ${unit}`;
  if (typeof value === 'string')
    return `the number of ${unit} in the ${attrNamedBy(value)} attribute (none if it is absent)`;
  const tiers = rowsOf(value).map(
    (row) =>
      `${formatLimit(row.amount)} for ${row.path.map(([, name]) => JSON.stringify(name)).join(' with ')}`,
  );
  const otherwise = formatLimit(unlistedAmountOf(value));
  return `a number of ${unit} set by ${allOf(attrsOfTable(value))} (${tiers.join(', ')}, otherwise ${otherwise})`;
}

function price(cost: NonNullable<Rule['cost']>, unit: string): string | false {
  if (typeof cost === 'function') return 'a function sets the cost';
  if (typeof cost === 'number') return cost !== 1 && `a request costs ${inUnit(cost, unit)}`;
  return `a request costs the number of ${unit} in the ${attrNamedBy(cost)} attribute, and is refused without a valid one`;
}

function periods({ anchor, timeZone = 'UTC' }: Rule, period: string): string {
  const zoneAttr = attrNamedBy(timeZone);
  const zone = zoneAttr === undefined ? `${timeZone} time` : `in the time zone of the ${zoneAttr} attribute`;
  if (anchor === undefined) return `calendar ${period}${period === 'week' ? ' from Monday' : ''}, ${zone}`;
  if (typeof anchor === 'function') return `${period} counted from a computed date, ${zone}`;
  const anchorAttr = attrNamedBy(anchor);
  const moment = typeof anchor === 'number' ? new Date(anchor).toISOString() : anchor;
  return `${period} counted from ${anchorAttr === undefined ? moment : `the date in the ${anchorAttr} attribute`}, ${zone}`;
}

function lockouts(lockout: number | number[]): string {
  const durations = [lockout].flat().map(formatDuration);
  const growth = durations.length > 1 ? ' if each starts within 24 hours of the end of the last' : '';
  return `reaching the limit starts a lockout of ${durations.join(', then ')}${growth}, after which the count starts from zero`;
}

function notices(notifyAt: number | number[]): string {
  const shares = [notifyAt].flat().map((share) => `${Number((share * 100).toPrecision(12))}%`);
  return `the 'threshold' event fires at ${allOf(shares)} of the limit`;
}

function keyPart(part: unknown): string {
  if (typeof part !== 'string') return 'computed key';
  if (part === 'ip') return 'client address';
  return part.replace(/^header:(.*)/, '$1 header').replace(/^attr:(.*)/s, '$1 attribute');
}

function scope({ match = {} }: Rule): string | undefined {
  if (typeof match === 'function') return 'requests that a function chooses';
  const { method = [], path = [], attrs = {} } = match;
  const methods = [method].flat().flatMap((name) => (name === 'GET' ? [name, 'HEAD'] : [name]));
  const paths = [path].flat();
  const conditions = Object.entries(attrs).map(([name, values]) => {
    const texts = [values]
      .flat()
      .map((value) => (value === null || value === '' ? 'absent' : JSON.stringify(value)));
    return `${name} is ${anyOf(texts)}`;
  });
  if (methods.length + paths.length + conditions.length === 0) return undefined;
  return [
    anyOf([...new Set(methods)]),
    'requests',
    paths.length > 0 && `to ${anyOf(paths)}`,
    conditions.length > 0 && `where ${conditions.join(' and ')}`,
  ]
    .filter(Boolean)
    .join(' ');
}

interface Wording {
  readonly rule: Rule;
  readonly unit: string;
  readonly limit: string;
  readonly window: string;
  /** The window without a leading 1, as in "any hour". */
  readonly span: string;
}

const ALLOWANCES: Record<Rule['algorithm'], (wording: Wording) => string> = {
  'sliding-window': ({ limit, span }) => `${limit} in any ${span}`,
  'sliding-log': ({ limit, span }) => `${limit} in any ${span}`,
  'sliding-counter': ({ limit, span }) => `about ${limit} in any ${span}`,
  'fixed-window': ({ rule, limit, window }) =>
    `${limit} in each window of ${window}, ${rule.align ? 'aligned to the clock' : 'opened by its first request'}`,
  'token-bucket': ({ rule, unit, limit, span }) =>
    `${limit} every ${span}, in bursts of up to ${rule.burst === undefined && typeof rule.limit === 'object' ? 'as many' : amount(rule.burst ?? rule.limit, unit)}`,
  'leaky-bucket': ({ rule, unit, limit, span }) => {
    const longest = rule.maxWait === undefined ? '' : ` for at most ${formatDuration(rule.maxWait)}`;
    return `${limit} every ${span}, evenly spaced, with up to ${amount(rule.queue ?? rule.limit, unit)} waiting${longest}`;
  },
  'calendar-window': ({ rule, limit, window }) => `${limit} in each ${periods(rule, window)}`,
  concurrency: ({ limit, window }) => `${limit} in progress at once, freeing a lost place after ${window}`,
};

function allowance(rule: Rule, unit: string): string {
  const limit = amount(rule.limit, unit);
  if (typeof rule.window === 'function')
    return ALLOWANCES[rule.algorithm]({
      rule,
      unit,
      limit,
      window: 'a computed time',
      span: 'computed window',
    });
  const window = typeof rule.window === 'number' ? formatDuration(rule.window) : rule.window;
  return ALLOWANCES[rule.algorithm]({ rule, unit, limit, window, span: window.replace(/^1 /, '') });
}

function notesOf(rule: Rule, unit: string): string[] {
  const { soft, blockFor, limit, lockout, notifyAt, maxWait, onStoreError, cost = 1, count = 'all' } = rule;
  const waits = traitsOf(rule.algorithm).holdsSlots && maxWait;
  const clauses = [
    price(cost, unit),
    typeof count === 'function'
      ? 'a function chooses the responses that stay counted'
      : count !== 'all' && COUNTED[count],
    soft &&
      limit !== 0 &&
      `an overdraft admits another ${inUnit(soft.limit, unit)} in any ${formatDuration(soft.window).replace(/^1 /, '')}`,
    blockFor &&
      `${count === 'all' ? 'a refusal' : 'reaching the limit'} starts a block of ${formatDuration(blockFor)}`,
    lockout && lockouts(lockout),
    rule.release === 'handler' && 'a slot stays taken after its client has left, until the handler is done',
    rule.resetOnSuccess && 'a successful response clears the failures',
    waits && `a request waits up to ${formatDuration(waits)} for a free slot`,
    notifyAt && notices(notifyAt),
    onStoreError && `while the store is out, ${IN_AN_OUTAGE[onStoreError]}`,
  ];
  return clauses.filter((clause) => typeof clause === 'string');
}

export function describeRule(rule: Rule): RuleWords {
  const unit = unitOf(rule);
  const parts = [rule.key ?? 'ip'].flat().filter((part) => part !== 'global');
  return {
    limit: allowance(rule, unit),
    key: parts.length === 0 ? EVERYONE : allOf(parts.map(keyPart)),
    match: scope(rule),
    notes: notesOf(rule, unit),
  };
}

/** What a rule does, in one sentence. */
export function sentenceOf(rule: Rule): string {
  const { limit, key, match = 'all requests', notes } = describeRule(rule);
  const mayBeMissing = [rule.key ?? 'ip'].flat().some((part) => part !== 'ip' && part !== 'global');
  const standIn = mayBeMissing ? ' (the address stands in for a missing one)' : '';
  const whom = key === EVERYONE ? 'in one count for all clients' : `by ${key}${standIn}`;
  const clauses = [
    rule.limit === 0
      ? `Refuses ${match}, since its limit is 0`
      : `Counts ${match} ${whom}, and allows ${limit}`,
    ...notes,
  ];
  if (rule.mode === 'shadow')
    clauses.push('as a shadow rule, it only reports this, and refuses and delays nobody');
  return `${clauses.join('; ')}.`;
}
