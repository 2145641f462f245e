import * as z from 'zod';
import { RateLimiterError } from '../errors';
import type { RuleWarning } from '../rules/path-warnings';
import { type ParsedRule, ruleListSchema, ruleSchema, ruleShape } from '../rules/schema';
import { validate } from '../rules/validate';
import {
  addressList,
  callback,
  duration,
  fields,
  oneOf,
  readWhole,
  scalar,
  wholeAdvice,
} from '../rules/values';
import { type Notify, ON_STORE_ERROR, type StoreContract } from '../store';
import type { Attrs, RulesSource } from '../types';

/** What a rules file holds. */
export interface Policy {
  readonly rules: readonly ParsedRule[];
  readonly exempt?: readonly string[] | undefined;
  readonly deny?: readonly string[] | undefined;
  /** What only the file's text shows, such as a duration without a unit. */
  readonly warnings?: readonly RuleWarning[] | undefined;
}

export interface RulesFeed extends RulesSource {
  current(): Policy;
  /** `apply` throws if it cannot take a policy. The result stops the watching. */
  watch(apply: (policy: Policy) => void, notify: Notify): () => void;
}

export const hooksShape = {
  attrs: callback<(request: unknown) => unknown>().optional(),
  skip: callback<(request: unknown, attrs: Attrs) => unknown>().optional(),
};

export const storeSchema: z.ZodType<StoreContract> = z.custom<StoreContract>(
  (store) => typeof (store as StoreContract | undefined)?.decide === 'function',
  "must be made by memoryStore(), redisStore({ client }), postgresStore({ pool }) or sqliteStore({ database }), since another limiter's store cannot work here",
);

function checkFallbackFields(rules: ParsedRule[], context: z.RefinementCtx): void {
  const message = 'has no effect in a fallback rule, which applies only while the store is out';
  rules.forEach((rule, i) => {
    for (const field of ['onStoreError', 'notifyAt'] as const)
      if (rule[field] !== undefined) context.addIssue({ code: 'custom', path: [i, field], message });
  });
}

export const limiterShape = {
  ...hooksShape,
  store: storeSchema.optional(),
  onStoreError: oneOf(ON_STORE_ERROR).default('fallback'),
  storeTimeout: duration()
    .refine((timeoutMs) => timeoutMs <= 60_000, 'must be at most a minute')
    .default(250),
  fallbackRules: ruleListSchema.superRefine(checkFallbackFields).optional(),
  overrides: z.boolean('must be true or false').default(false),
  exempt: addressList.optional(),
  deny: addressList.optional(),
  ipv6Subnet: scalar(
    (value) => readWhole(value, 1, 128),
    () => `${wholeAdvice(1, 128)}, where 128 counts each address alone`,
  ).default(56),
  hashKeys: z.literal(['headers', true, false], "must be 'headers', true or false").default('headers'),
};

export type RequestHooks = z.output<z.ZodObject<typeof hooksShape>>;
export type Settings = z.output<z.ZodObject<typeof limiterShape>>;

/** At the top level of a limiter's options, `onStoreError` is the limiter's own. */
const RULE_FIELDS = Object.keys(ruleShape).filter((name) => !(name in limiterShape));

/** Lets the rules' own fields through, to be read by `readRules`. */
export const anyRulesShape: Record<never, z.ZodType> = Object.fromEntries(
  [...RULE_FIELDS, 'rules'].map((name) => [name, z.unknown().optional()]),
);

export function readRuleList(rules: unknown): ParsedRule[] {
  return validate(fields({ rules: ruleListSchema }), { rules }).rules;
}

/** The rules of options that hold either one rule's fields or `rules`. `moreFields` are a rule's fields too. */
export function readRules(options: object, moreFields: readonly string[] = []): ParsedRule[] | RulesFeed {
  const inline = Object.entries(options).filter(
    ([name, value]) => (RULE_FIELDS.includes(name) || moreFields.includes(name)) && value !== undefined,
  );
  const { rules } = options as { rules?: Partial<RulesFeed> };
  if (rules === undefined) return [validate(ruleSchema, Object.fromEntries(inline))];
  const option = inline[0]?.[0];
  if (option !== undefined) {
    const message = `"${option}" cannot stand beside "rules". Move it into each rule that needs it.`;
    throw new RateLimiterError('INVALID_OPTION', message, { option });
  }
  return typeof rules?.watch === 'function' ? (rules as RulesFeed) : readRuleList(rules);
}
