import { traitsOf } from 'rate-limiter-core/algorithms';
import type { Policy } from 'rate-limiter-core/kernel';
import { attrNamedBy } from 'rate-limiter-core/rules';
import { durationInWords } from '../duration';
import { counted, figure } from '../numbers';

type Rule = Policy['rules'][number];

const MOST_LISTED = 10;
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

function list(items: readonly string[], type: Intl.ListFormatType): string {
  return new Intl.ListFormat('en-GB', { type }).format(items);
}

const anyOf = (items: readonly string[]): string => list(items, 'disjunction');

/** A file holds no functions. */
function data<T>(field: T): Exclude<T, (...args: never[]) => unknown> {
  return field as Exclude<T, (...args: never[]) => unknown>;
}

function amount(field: Rule['limit'], noun: string): string {
  const value = data(field);
  if (typeof value === 'number') return counted(value, noun);
  if (value === 'unlimited') return `any number of ${noun}s`;
  if (typeof value === 'string')
    return `the number of ${noun}s in the ${attrNamedBy(value)} attribute (none if it is absent)`;
  const text = (each: number | 'unlimited'): string => (each === 'unlimited' ? each : figure(each));
  const tiers = Object.entries(value.values).map(
    ([name, each]) => `${text(each)} for ${JSON.stringify(name)}`,
  );
  const otherwise =
    value.default ?? Math.min(...Object.values(value.values).filter((each) => each !== 'unlimited'));
  return `a number of ${noun}s set by ${value.by} (${tiers.join(', ')}, otherwise ${text(otherwise)})`;
}

function periods({ anchor, timeZone = 'UTC' }: Rule, period: string): string {
  const zoneAttr = attrNamedBy(timeZone);
  const zone = zoneAttr === undefined ? `${timeZone} time` : `in the time zone of the ${zoneAttr} attribute`;
  if (anchor === undefined) return `calendar ${period}${period === 'week' ? ' from Monday' : ''}, ${zone}`;
  const anchorAttr = attrNamedBy(anchor);
  const moment = typeof anchor === 'number' ? new Date(anchor).toISOString() : data(anchor);
  return `${period} counted from ${anchorAttr === undefined ? moment : `the date in the ${anchorAttr} attribute`}, ${zone}`;
}

function lockouts(lockout: number | number[]): string {
  const durations = [lockout].flat().map(durationInWords);
  const growth = durations.length > 1 ? ' if each starts within 24 hours of the end of the last' : '';
  return `reaching the limit starts a lockout of ${durations.join(', then ')}${growth}, after which the count starts from zero`;
}

function notices(notifyAt: number | number[]): string {
  const shares = [notifyAt].flat().map((share) => `${Number((share * 100).toPrecision(12))}%`);
  return `the 'threshold' event fires at ${list(shares, 'conjunction')} of the limit`;
}

function whom({ key = 'ip' }: Rule): string {
  const parts = ([key].flat() as string[]).filter((part) => part !== 'global');
  if (parts.length === 0) return 'in one count for all clients';
  const names = parts.map((part) =>
    part === 'ip'
      ? 'client address'
      : part.replace(/^header:(.*)/, '$1 header').replace(/^attr:(.*)/s, '$1 attribute'),
  );
  const each = `by ${list(names, 'conjunction')}`;
  return parts.every((part) => part === 'ip') ? each : `${each} (the address stands in for a missing one)`;
}

function scope(rule: Rule): string {
  const { method = [], path = [], attrs = {} } = data(rule.match) ?? {};
  const methods = [method].flat().flatMap((name) => (name === 'GET' ? [name, 'HEAD'] : [name]));
  const paths = [path].flat();
  const conditions = Object.entries(attrs).map(([name, values]) => {
    const texts = [values]
      .flat()
      .map((value) => (value === null || value === '' ? 'absent' : JSON.stringify(value)));
    return `${name} is ${anyOf(texts)}`;
  });
  return [
    methods.length + paths.length + conditions.length === 0 && 'all',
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
  readonly noun: string;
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
  'token-bucket': ({ rule, noun, limit, span }) =>
    `${limit} every ${span}, in bursts of up to ${amount(rule.burst ?? rule.limit, noun)}`,
  'leaky-bucket': ({ rule, noun, limit, span }) => {
    const longest = rule.maxWait === undefined ? '' : ` for at most ${durationInWords(rule.maxWait)}`;
    return `${limit} every ${span}, evenly spaced, with up to ${amount(rule.queue ?? rule.limit, noun)} waiting${longest}`;
  },
  'calendar-window': ({ rule, limit, window }) => `${limit} in each ${periods(rule, window)}`,
  concurrency: ({ limit, window }) => `${limit} in progress at once, freeing a lost place after ${window}`,
};

function allowance(rule: Rule, noun: string): string {
  const limit = amount(rule.limit, noun);
  const window = typeof rule.window === 'number' ? durationInWords(rule.window) : String(rule.window);
  return ALLOWANCES[rule.algorithm]({ rule, noun, limit, window, span: window.replace(/^1 /, '') });
}

/** What a rule from a file does, in one sentence. */
export function sentenceOf(rule: Rule): string {
  const { soft, blockFor, limit, lockout, notifyAt, maxWait, onStoreError } = rule;
  const cost = data(rule.cost) ?? 1;
  const count = data(rule.count) ?? 'all';
  const noun = cost === 1 ? 'request' : 'unit';
  const main =
    limit === 0
      ? `Refuses ${scope(rule)}, since its limit is 0`
      : `Counts ${scope(rule)} ${whom(rule)}, and allows ${allowance(rule, noun)}`;
  const waits = traitsOf(rule.algorithm).holdsSlots && maxWait;
  const clauses = [
    main,
    cost !== 1 && `a request costs ${counted(cost, noun)}`,
    count !== 'all' && COUNTED[count],
    soft &&
      limit !== 0 &&
      `an overdraft admits another ${counted(soft.limit, noun)} in any ${durationInWords(soft.window).replace(/^1 /, '')}`,
    blockFor &&
      `${count === 'all' ? 'a refusal' : 'reaching the limit'} starts a block of ${durationInWords(blockFor)}`,
    lockout && lockouts(lockout),
    rule.release === 'handler' && 'a slot stays taken after its client has left, until the handler is done',
    rule.resetOnSuccess && 'a successful response clears the failures',
    waits && `a request waits up to ${durationInWords(waits)} for a free slot`,
    notifyAt && notices(notifyAt),
    onStoreError && `while the store is out, ${IN_AN_OUTAGE[onStoreError]}`,
    rule.mode === 'shadow' && 'as a shadow rule, it only reports this, and refuses and delays nobody',
  ];
  return `${clauses.filter(Boolean).join('; ')}.`;
}

function addresses(ranges: readonly string[]): string {
  const more = ranges.length - MOST_LISTED;
  return anyOf(more > 0 ? [...ranges.slice(0, MOST_LISTED), `${more.toLocaleString('en-US')} more`] : ranges);
}

/** A sentence for each address list that is not empty. */
export function listSentences({ deny = [], exempt = [] }: Policy): string[] {
  const unlessDenied = deny.length > 0 ? ', unless they are denied' : '';
  return [
    ...(deny.length > 0 ? [`Requests from ${addresses(deny)} are always denied, with status 403.`] : []),
    ...(exempt.length > 0 ? [`Requests from ${addresses(exempt)} are never limited${unlessDenied}.`] : []),
  ];
}
