import * as z from 'zod/mini';
import { RateLimiterError } from '../errors';
import { validate } from '../options/validate';
import {
  addressList,
  callback,
  duration,
  fields,
  oneOf,
  readWhole,
  scalar,
  wholeAdvice,
} from '../options/values';
import { type ParsedRule, ruleListSchema, ruleSchema, ruleShape } from '../rules/schema';
import { dormantFields } from '../rules/unlimited';
import { type Notify, ON_STORE_ERROR, type StoreContract } from '../store';
import { DEFAULT_TIMEOUT, type Timeout } from '../timeout';
import type { Attrs, RulesSource } from '../types';

/** What a rules file holds. */
export interface Policy {
  readonly rules: readonly ParsedRule[];
  readonly exempt?: readonly string[] | undefined;
  readonly deny?: readonly string[] | undefined;
  /** Only stored rules have one. */
  readonly version?: number | undefined;
}

export interface StoredVersion {
  readonly version: number;
  readonly author: string;
  readonly note: string | null;
  /** Epoch milliseconds, by the store's clock. */
  readonly createdAt: number;
}

/** That of stored rules is a plain object, so it can be wrapped as `{ ...feed, current, watch }`. */
export interface RulesFeed extends RulesSource {
  current(): Policy;
  /** `apply` throws if it cannot take a policy. The result stops the watching. */
  watch(apply: (policy: Policy) => void, notify: Notify): () => void;
  /** The stored versions, the newest first. */
  history?(): Promise<StoredVersion[]>;
}

export const hooksShape = {
  attrs: z.optional(callback<(request: unknown) => unknown>()),
  skip: z.optional(callback<(request: unknown, attrs: Attrs) => unknown>()),
};

export const storeSchema: z.ZodMiniType<StoreContract> = z.custom<StoreContract>(
  (store) => typeof (store as StoreContract | undefined)?.decide === 'function',
  "must be made by this package, as by redisStore({ client }) or defineStore(backend), since another limiter's store cannot work here",
);

const UNLIMITED_ADVICE = 'has no effect in an unlimited fallback rule: remove it, or give the rule a limit';

function checkFallbackFields(rules: ParsedRule[], context: z.core.$RefinementCtx): void {
  const message = 'has no effect in a fallback rule, which applies only while the store is out';
  rules.forEach((rule, i) => {
    for (const field of ['onStoreError', 'notifyAt'] as const)
      if (rule[field] !== undefined) context.addIssue({ code: 'custom', path: [i, field], message });
    for (const field of dormantFields(rule))
      context.addIssue({ code: 'custom', path: [i, field], message: UNLIMITED_ADVICE });
  });
}

export const limiterShape = {
  ...hooksShape,
  store: z.optional(storeSchema),
  onStoreError: z.optional(oneOf(ON_STORE_ERROR)),
  storeTimeout: z.pipe(
    z.optional(duration().check(z.refine((timeoutMs) => timeoutMs <= 60_000, 'must be at most a minute'))),
    z.transform((timeoutMs): Timeout => timeoutMs ?? DEFAULT_TIMEOUT),
  ),
  fallbackRules: z.optional(ruleListSchema.check(z.superRefine(checkFallbackFields))),
  overrides: z._default(z.boolean('must be true or false'), false),
  exempt: z.optional(addressList),
  deny: z.optional(addressList),
  ipv6Subnet: z._default(
    scalar(
      (value) => readWhole(value, 1, 128),
      () => `${wholeAdvice(1, 128)}, where 128 counts each address alone`,
    ),
    56,
  ),
  hashKeys: z._default(z.literal(['headers', true, false], "must be 'headers', true or false"), 'headers'),
};

export type RequestHooks = z.output<z.ZodMiniObject<typeof hooksShape>>;
export type Settings = z.output<z.ZodMiniObject<typeof limiterShape>>;

/** At the top level of a limiter's options, `onStoreError` is the limiter's own. */
const RULE_FIELDS = Object.keys(ruleShape).filter((name) => !(name in limiterShape));

/** Lets the rules' own fields through, to be read by `readRules`. */
export const anyRulesShape: Record<never, z.ZodMiniType> = Object.fromEntries(
  [...RULE_FIELDS, 'rules'].map((name) => [name, z.optional(z.unknown())]),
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
