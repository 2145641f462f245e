import { METHODS } from 'node:http';
import { types } from 'node:util';
import * as z from 'zod';
import { DEFAULT_ALGORITHM, traitsOf } from '../algorithms';
import { ALGORITHM_NAMES } from '../algorithms/algorithm';
import type { Attrs } from '../types';
import { isTimeZone, type Period, readPeriod } from '../algorithms/calendar';
import { ON_STORE_ERROR } from '../store';
import { ANCHOR_ADVICE, anchorAdvice, readAnchor, ZONE_ADVICE } from './calendar-values';
import { patternFault } from './path';
import {
  callback,
  duration,
  durationAdvice,
  fields,
  LIMIT_ADVICE,
  MAX_LIMIT,
  oneOf,
  oneOrMore,
  readDuration,
  readLimit,
  scalar,
  wholeAdvice,
  wholeNumber,
} from './values';

const MAX_RULES = 1000;
const LONGEST_LIST = 20;

const computed = callback<(request: unknown, attrs: Attrs) => unknown>();
const whole = wholeNumber(0, MAX_LIMIT);

/** Text such as 'attr:quota', with the prefix in one spelling. */
function readAttrName(value: unknown): `attr:${string}` | undefined {
  const name = typeof value === 'string' ? /^attr:\s*(.+)$/i.exec(value.trim())?.[1] : undefined;
  return name === undefined ? undefined : `attr:${name}`;
}

const limitValue = z.preprocess(
  spellUnlimited,
  scalar(readLimit, () => LIMIT_ADVICE),
);

/** Infinity is no number to zod, or to JSON. */
function spellUnlimited(value: unknown): unknown {
  return value === Infinity ? 'unlimited' : value;
}

const table = fields({
  by: z.string("must name an attribute, such as 'plan'").trim().min(1, 'must name an attribute'),
  values: z
    .record(z.string(), limitValue, 'must map attribute values to numbers, such as { free: 100 }')
    .refine((values) => Object.keys(values).length > 0, 'must hold at least one value'),
  default: limitValue.optional(),
}).refine(
  (given) =>
    given.default !== undefined || Object.values(given.values).some((value) => value !== 'unlimited'),
  {
    path: ['default'],
    error: 'must give the limit for other values, or they would all be unlimited too',
    when: ({ issues }) => issues.length === 0,
  },
);

const AMOUNT_ADVICE = `${wholeAdvice(0, MAX_LIMIT)}, 'unlimited', 'attr:NAME', a table { by, values, default } or a function`;

const amount = z.preprocess(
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

const anchor = z.preprocess(
  (value) => (types.isDate(value) && !Number.isNaN(value.getTime()) ? value.toISOString() : value),
  z.union([scalar((value) => readAttrName(value) ?? readAnchor(value), anchorAdvice), computed], {
    error: `${ANCHOR_ADVICE}, 'attr:NAME' or a function`,
  }),
);

const FRACTION_ADVICE = 'must be a fraction of the limit, above 0 and at most 1, or a list such as [0.8, 1]';
const fraction = scalar(
  (value) => (Number(value) > 0 && Number(value) <= 1 ? Number(value) : undefined),
  () => FRACTION_ADVICE,
);

function shortList<T>(item: z.ZodType<T>, error: string): z.ZodType<T | T[]> {
  return oneOrMore(item, error).refine(
    (items) => [items].flat().length <= LONGEST_LIST,
    `must hold at most ${LONGEST_LIST} entries`,
  );
}

const KEY_ADVICE = "must be 'ip', 'global', 'header:NAME', 'attr:NAME', a function, or a list of these";

const keyPart = z.union(
  [
    z
      .string()
      .overwrite((text) =>
        text.trim().replace(/^(\w+)(:?)\s*/, (_, kind, colon) => kind.toLowerCase() + colon),
      )
      .regex(/^(ip|global|header:[\w!#$%&'*+.^`|~-]+|attr:.+)$/, KEY_ADVICE),
    computed,
  ],
  { error: KEY_ADVICE },
);

const METHOD_ADVICE = "must be an HTTP method such as 'POST', or a list of them";
const method = z
  .string(METHOD_ADVICE)
  .trim()
  .toUpperCase()
  .refine((name) => METHODS.includes(name), METHOD_ADVICE);

const PATH_ADVICE = "must be a path such as '/users/:id' or '/api/*', or a list of them";
const path = z
  .string(PATH_ADVICE)
  // A space at the end alone has always been part of the path, and gets a warning.
  .overwrite((text) => (/^\s/.test(text) ? text.trim() : text))
  .superRefine((pattern, context) => {
    const message = patternFault(pattern);
    if (message !== undefined) context.addIssue({ code: 'custom', message });
  });

const ATTR_ADVICE = 'must be text, a number, true, false, null (for absent), or a list of these';
const attrValue = z.union([z.string(), z.number(), z.boolean(), z.null()], { error: ATTR_ADVICE });

const match = fields({
  method: oneOrMore(method, METHOD_ADVICE).optional(),
  path: oneOrMore(path, PATH_ADVICE).optional(),
  attrs: z.record(z.string(), oneOrMore(attrValue, ATTR_ADVICE), 'must map attributes to values').optional(),
});

const NAME_ADVICE = 'must be text of 1 to 200 characters on one line';

export const ruleShape = {
  name: z
    .string(NAME_ADVICE)
    .min(1, NAME_ADVICE)
    .max(200, NAME_ADVICE)
    .refine((name) => !/[\p{Cc}\p{Cs}]/u.test(name), NAME_ADVICE)
    .optional(),
  algorithm: oneOf(ALGORITHM_NAMES).default(DEFAULT_ALGORITHM),
  limit: amount,
  window: z.union(
    [scalar<number | Period>((value) => readPeriod(value) ?? readDuration(value), durationAdvice), computed],
    {
      error: ({ input }) => durationAdvice(input),
    },
  ),
  key: oneOrMore(keyPart, KEY_ADVICE).optional(),
  cost: z.union([whole, computed], { error: `${wholeAdvice(0, MAX_LIMIT)}, or a function` }).optional(),
  match: z.union([match, computed], { error: 'must be { method, path, attrs } or a function' }).optional(),
  mode: oneOf(['enforce', 'shadow']).optional(),
  soft: fields({ limit: whole, window: duration() }).optional(),
  count: z
    .union([callback<(status: number) => unknown>(), oneOf(['all', 'failed', 'successful'])])
    .optional(),
  blockFor: duration().optional(),
  burst: amount.optional(),
  queue: whole.optional(),
  maxWait: duration(0).optional(),
  release: oneOf(['response', 'handler']).optional(),
  align: oneOf(['clock']).optional(),
  timeZone: z
    .string(ZONE_ADVICE)
    .overwrite((text) => readAttrName(text) ?? text.trim())
    .refine((text) => readAttrName(text) !== undefined || isTimeZone(text), `${ZONE_ADVICE}, or 'attr:NAME'`)
    .optional(),
  anchor: anchor.optional(),
  notifyAt: shortList(fraction, FRACTION_ADVICE).optional(),
  lockout: shortList(duration(), "must be a duration, or a list such as ['1m', '15m', '1h']").optional(),
  resetOnSuccess: z.boolean('must be true or false').optional(),
  onStoreError: oneOf(ON_STORE_ERROR).optional(),
};

export type ParsedRule = z.output<z.ZodObject<typeof ruleShape>>;

const ALGORITHM_FIELDS = new Set(ALGORITHM_NAMES.flatMap((name) => traitsOf(name).ownFields));

function checkFieldsFit(rule: ParsedRule, context: z.RefinementCtx): void {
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

function checkNames(rules: ParsedRule[], context: z.RefinementCtx): void {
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

export const ruleSchema: z.ZodType<ParsedRule> = fields(ruleShape).superRefine(checkFieldsFit);

export const ruleListSchema: z.ZodType<ParsedRule[]> = z.preprocess((rules, context) => {
  // Before the rules are read one by one, so that a huge list is refused quickly.
  if (Array.isArray(rules) && rules.length > MAX_RULES) {
    const message = `must hold at most ${MAX_RULES.toLocaleString('en-US')} rules, not ${rules.length}`;
    context.issues.push({ code: 'custom', input: rules, message });
  }
  return rules;
}, z.array(ruleSchema, 'must be a list of rules').superRefine(checkNames));
