import * as z from 'zod/mini';
import { ALGORITHM_NAMES } from '../algorithms/algorithm';
import { isTimeZone, type Period, readPeriod } from '../algorithms/calendar';
import { DEFAULT_ALGORITHM, traitsOf } from '../algorithms/registry';
import {
  callback,
  duration,
  durationAdvice,
  fields,
  isDate,
  LIMIT_ADVICE,
  MAX_LIMIT,
  oneOf,
  oneOrMore,
  preprocess,
  readDuration,
  readLimit,
  readWhole,
  scalar,
  wholeAdvice,
  wholeNumber,
} from '../options/values';
import { ON_STORE_ERROR } from '../store';
import type { Attrs } from '../types';
import { ANCHOR_ADVICE, anchorAdvice, readAnchor } from './calendar-values';
import { patternFault } from './path';
import { attrsOfTable, rowsOf, type Table, type TableValues } from './table';
import { isUnlimited } from './unlimited';
import { ZONE_ADVICE, zoneAdvice } from './zone-names';

const MAX_RULES = 1000;
const LONGEST_LIST = 20;

const computed = callback<(request: unknown, attrs: Attrs) => unknown>();
const whole = wholeNumber(0, MAX_LIMIT);

/** Text such as 'attr:quota', with the prefix in one spelling. */
function readAttrName(value: unknown): `attr:${string}` | undefined {
  const name = typeof value === 'string' ? /^attr:\s*(.+)$/i.exec(value.trim())?.[1] : undefined;
  return name === undefined ? undefined : `attr:${name}`;
}

const limitValue = preprocess(
  spellUnlimited,
  scalar(readLimit, () => LIMIT_ADVICE),
);

/** Infinity is no number to zod, or to JSON. */
function spellUnlimited(value: unknown): unknown {
  return value === Infinity ? 'unlimited' : value;
}

const MOST_TABLE_ATTRS = 4;
const BY_ADVICE = "must name an attribute, such as 'plan', or several, such as ['plan', 'model']";
const tableAttr = z.string(BY_ADVICE).check(z.trim(), z.minLength(1, 'must name an attribute'));

function tableValues(levels: number): z.ZodMiniType<TableValues> {
  const entry =
    levels === 1 ? limitValue : z.union([limitValue, tableValues(levels - 1)], { error: LIMIT_ADVICE });
  return z
    .record(z.string(), entry, 'must map attribute values to numbers, such as { free: 100 }')
    .check(z.refine((values) => Object.keys(values).length > 0, 'must hold at least one value'));
}

function checkTable(given: Table, context: z.core.$RefinementCtx): void {
  if (context.issues.length > 0) return;
  const refuse = (path: string[], message: string): void =>
    context.addIssue({ code: 'custom', path, message });
  const by = attrsOfTable(given);
  if (by.length > MOST_TABLE_ATTRS || new Set(by).size < by.length)
    return refuse(['by'], `must name at most ${MOST_TABLE_ATTRS} attributes, and each only once`);
  const rows = rowsOf(given);
  const tooDeep = rows.find(({ path }) => path.length > by.length);
  if (tooDeep !== undefined) {
    const path = tooDeep.path.slice(0, by.length).map(([, value]) => value);
    refuse(['values', ...path], `${LIMIT_ADVICE} (a table here needs one more attribute in "by")`);
  } else if (given.default === undefined && rows.every(({ amount }) => amount === 'unlimited'))
    refuse(['default'], 'must give the limit for other values, or they would all be unlimited too');
}

const table = fields({
  by: oneOrMore(tableAttr, BY_ADVICE),
  values: tableValues(MOST_TABLE_ATTRS),
  default: z.optional(limitValue),
}).check(z.superRefine(checkTable));

const AMOUNT_ADVICE = `${wholeAdvice(0, MAX_LIMIT)}, 'unlimited', 'attr:NAME', a table { by, values, default } or a function`;

const amount = preprocess(
  spellUnlimited,
  z.union(
    [
      scalar(
        (value) => readLimit(value) ?? readAttrName(value),
        () => AMOUNT_ADVICE,
      ),
      table,
      computed,
    ],
    { error: AMOUNT_ADVICE },
  ),
);

const COST_ADVICE = `${wholeAdvice(0, MAX_LIMIT)}, 'attr:NAME' or a function`;

const cost = z.union(
  [
    scalar(
      (value) => readWhole(value, 0, MAX_LIMIT) ?? readAttrName(value),
      () => COST_ADVICE,
    ),
    computed,
  ],
  { error: COST_ADVICE },
);

const anchor = preprocess(
  (value) => (isDate(value) && !Number.isNaN(value.getTime()) ? value.toISOString() : value),
  z.union([scalar((value) => readAttrName(value) ?? readAnchor(value), anchorAdvice), computed], {
    error: `${ANCHOR_ADVICE}, 'attr:NAME' or a function`,
  }),
);

const FRACTION_ADVICE = 'must be a fraction of the limit, above 0 and at most 1, or a list such as [0.8, 1]';
const fraction = scalar(
  (value) => (Number(value) > 0 && Number(value) <= 1 ? Number(value) : undefined),
  () => FRACTION_ADVICE,
);

function shortList<T>(item: z.ZodMiniType<T>, error: string): z.ZodMiniType<T | T[]> {
  return oneOrMore(item, error).check(
    z.refine((items) => [items].flat().length <= LONGEST_LIST, `must hold at most ${LONGEST_LIST} entries`),
  );
}

const KEY_ADVICE = "must be 'ip', 'global', 'header:NAME', 'attr:NAME', a function, or a list of these";

const keyPart = z.union(
  [
    z.string().check(
      z.overwrite((text) =>
        text.trim().replace(/^(\w+)(:?)\s*/, (_, kind, colon) => kind.toLowerCase() + colon),
      ),
      z.regex(/^(ip|global|header:[\w!#$%&'*+.^`|~-]+|attr:.+)$/, KEY_ADVICE),
    ),
    computed,
  ],
  { error: KEY_ADVICE },
);

/** Those that Node's HTTP parser knows. */
const METHODS = (
  'ACL BIND CHECKOUT CONNECT COPY DELETE GET HEAD LINK LOCK M-SEARCH MERGE MKACTIVITY MKCALENDAR MKCOL MOVE NOTIFY ' +
  'OPTIONS PATCH POST PROPFIND PROPPATCH PURGE PUT QUERY REBIND REPORT SEARCH SOURCE SUBSCRIBE TRACE UNBIND UNLINK ' +
  'UNLOCK UNSUBSCRIBE'
).split(' ');
const METHOD_ADVICE = "must be an HTTP method such as 'POST', or a list of them";
const method = z.string(METHOD_ADVICE).check(
  z.trim(),
  z.toUpperCase(),
  z.refine((name) => METHODS.includes(name), METHOD_ADVICE),
);

const PATH_ADVICE = "must be a path such as '/users/:id' or '/api/*', or a list of them";
const path = z.string(PATH_ADVICE).check(
  // A space at the end alone may be meant, so it is left for `patternFault` to ask about.
  z.overwrite((text) => (/^\s/.test(text) ? text.trim() : text)),
  z.superRefine((pattern, context) => {
    const message = patternFault(pattern);
    if (message !== undefined) context.addIssue({ code: 'custom', message });
  }),
);

const ATTR_ADVICE = 'must be text, a number, true, false, null (for absent), or a list of these';
const attrValue = z.union([z.string(), z.number(), z.boolean(), z.null()], { error: ATTR_ADVICE });

const match = fields({
  method: z.optional(oneOrMore(method, METHOD_ADVICE)),
  path: z.optional(oneOrMore(path, PATH_ADVICE)),
  attrs: z.optional(z.record(z.string(), oneOrMore(attrValue, ATTR_ADVICE), 'must map attributes to values')),
});

const UNIT_ADVICE =
  "must be a word of up to 40 ASCII letters, digits, '-' and '_', such as 'tokens' or 'input-tokens'";
/** It becomes part of a header's name, where letter case means nothing. */
const unit = z
  .string(UNIT_ADVICE)
  .check(z.trim(), z.regex(/^[A-Za-z][\w-]{0,39}$/, UNIT_ADVICE), z.toLowerCase());

const NAME_ADVICE = 'must be text of 1 to 200 characters on one line';

export const ruleShape = {
  name: z.optional(
    z.string(NAME_ADVICE).check(
      z.minLength(1, NAME_ADVICE),
      z.maxLength(200, NAME_ADVICE),
      z.refine((name) => !/[\p{Cc}\p{Cs}]/u.test(name), NAME_ADVICE),
    ),
  ),
  algorithm: z._default(oneOf(ALGORITHM_NAMES), DEFAULT_ALGORITHM),
  limit: amount,
  window: z.union(
    [scalar<number | Period>((value) => readPeriod(value) ?? readDuration(value), durationAdvice), computed],
    {
      error: ({ input }) => durationAdvice(input),
    },
  ),
  key: z.optional(oneOrMore(keyPart, KEY_ADVICE)),
  cost: z.optional(cost),
  unit: z.optional(unit),
  match: z.optional(z.union([match, computed], { error: 'must be { method, path, attrs } or a function' })),
  mode: z.optional(oneOf(['enforce', 'shadow'])),
  soft: z.optional(fields({ limit: whole, window: duration() })),
  count: z.optional(
    z.union([callback<(status: number) => unknown>(), oneOf(['all', 'failed', 'successful'])]),
  ),
  blockFor: z.optional(duration()),
  burst: z.optional(amount),
  queue: z.optional(whole),
  maxWait: z.optional(duration(0)),
  release: z.optional(oneOf(['response', 'handler'])),
  align: z.optional(oneOf(['clock'])),
  timeZone: z.optional(
    z.string(ZONE_ADVICE).check(
      z.overwrite((text) => readAttrName(text) ?? text.trim()),
      z.refine((text) => readAttrName(text) !== undefined || isTimeZone(text), {
        error: ({ input }) => `${zoneAdvice(input)}, or 'attr:NAME'`,
      }),
    ),
  ),
  anchor: z.optional(anchor),
  notifyAt: z.optional(shortList(fraction, FRACTION_ADVICE)),
  lockout: z.optional(shortList(duration(), "must be a duration, or a list such as ['1m', '15m', '1h']")),
  resetOnSuccess: z.optional(z.boolean('must be true or false')),
  onStoreError: z.optional(oneOf(ON_STORE_ERROR)),
};

export type ParsedRule = z.output<z.ZodMiniObject<typeof ruleShape>>;

const ALGORITHM_FIELDS = new Set(ALGORITHM_NAMES.flatMap((name) => traitsOf(name).ownFields));

const RESET_ADVICE =
  'needs a key that names the account, or an attacker can clear their failures by signing in to their own. ' +
  `Write a key such as ['attr:account', 'ip'], or 'attr:account' if you pass the account to consume() as text. ` +
  'Or remove "resetOnSuccess"';

function checkFieldsFit(rule: ParsedRule, context: z.core.$RefinementCtx): void {
  const refuse = (field: string, message: string): void =>
    context.addIssue({ code: 'custom', path: [field], message });
  const { ownFields, delays, holdsSlots, followsCalendar } = traitsOf(rule.algorithm);
  for (const field of ALGORITHM_FIELDS) {
    if (rule[field as keyof ParsedRule] === undefined || ownFields.includes(field)) continue;
    const takers = ALGORITHM_NAMES.filter((name) => traitsOf(name).ownFields.includes(field));
    refuse(field, `needs algorithm: ${takers.map((name) => `'${name}'`).join(' or ')}`);
  }
  if (rule.lockout !== undefined) {
    if ((rule.count ?? 'all') === 'all')
      refuse('lockout', `needs "count", such as count: 'failed', to say which responses lead to it`);
    if (rule.blockFor !== undefined) refuse('lockout', 'cannot stand beside "blockFor": keep one of them');
  }
  if (
    rule.resetOnSuccess &&
    (rule.count === undefined || rule.count === 'all' || rule.count === 'successful')
  )
    refuse('resetOnSuccess', "needs count: 'failed', or a function that is true for a failure");
  if (rule.resetOnSuccess && [rule.key ?? 'ip'].flat().every((part) => part === 'ip' || part === 'global'))
    refuse('resetOnSuccess', RESET_ADVICE);
  // An override brings its own burst, so not even one of those gives this one an effect.
  if (rule.burst !== undefined && isUnlimited(rule.limit))
    refuse('burst', 'has no effect in an unlimited rule: give the rule a limit, or remove "burst"');
  if (holdsSlots && rule.maxWait && rule.blockFor !== undefined)
    refuse('blockFor', 'cannot stand beside "maxWait", because it would block a client that has to wait');
  if (delays || holdsSlots) {
    if (rule.soft !== undefined) refuse('soft', `does not work with '${rule.algorithm}'`);
    if ((rule.count ?? 'all') !== 'all') refuse('count', `does not work with '${rule.algorithm}'`);
  }
  if (followsCalendar) {
    if (typeof rule.window === 'number')
      refuse('window', "must be 'day', 'week' or 'month' for 'calendar-window'");
  } else if (typeof rule.window === 'string') {
    refuse('window', "needs algorithm: 'calendar-window', or a duration such as '1d'");
  }
}

function checkNames(rules: ParsedRule[], context: z.core.$RefinementCtx): void {
  const seen = new Set<string | undefined>();
  rules.forEach(({ name }, i) => {
    const path = [i, 'name'];
    if (name === undefined && rules.length > 1) {
      context.addIssue({ code: 'custom', path, message: 'is required when there are several rules' });
    } else if (seen.has(name)) {
      const message = 'is the name of an earlier rule: give each its own';
      context.addIssue({ code: 'custom', path, message, params: { duplicate: true } });
    }
    seen.add(name);
  });
}

export const ruleSchema: z.ZodMiniType<ParsedRule> = fields(ruleShape).check(z.superRefine(checkFieldsFit));

export const ruleListSchema: z.ZodMiniType<ParsedRule[]> = preprocess(
  (rules, context) => {
    // Before the rules are read one by one, so that a huge list is refused quickly.
    if (Array.isArray(rules) && rules.length > MAX_RULES) {
      const message = `must hold at most ${MAX_RULES.toLocaleString('en-US')} rules, not ${rules.length}`;
      context.issues.push({ code: 'custom', input: rules, message });
    }
    return rules;
  },
  z.array(ruleSchema, 'must be a list of rules').check(z.superRefine(checkNames)),
);
