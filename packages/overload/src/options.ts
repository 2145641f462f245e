import * as z from 'zod/mini';
import type { Attrs } from 'rate-limiter-core';
import { callback, duration, fields, oneOf, preprocess, wholeNumber } from 'rate-limiter-core/options';
import { ruleShape } from 'rate-limiter-core/rules';
import { PRIORITIES } from './priority';

const MOST_REQUESTS = 1_000_000;

const priority = oneOf(PRIORITIES);

const priorityTable = fields({
  by: z
    .string("must name an attribute, such as 'plan'")
    .check(z.trim(), z.minLength(1, 'must name an attribute')),
  values: z
    .record(z.string(), priority, "must map attribute values to priorities, such as { paid: 'high' }")
    .check(z.refine((values) => Object.keys(values).length > 0, 'must hold at least one value')),
  default: z.optional(priority),
});

const overloadFields = fields({
  key: ruleShape.key,
  priority: z._default(
    z.union(
      [
        z.pipe(z.string(), priority as z.ZodMiniType<z.output<typeof priority>, string>),
        priorityTable,
        callback<(request: unknown, attrs: Attrs) => unknown>(),
      ],
      {
        error: "must be 'high', 'normal', 'low', a table { by, values, default } or a function",
      },
    ),
    'normal',
  ),
  match: ruleShape.match,
  maxWait: z._default(
    duration(0).check(z.refine((waitMs) => waitMs <= 60_000, 'must be at most a minute')),
    200,
  ),
  maxQueue: z._default(wholeNumber(0, MOST_REQUESTS), 10_000),
  maxConcurrency: z.optional(wholeNumber(1, MOST_REQUESTS)),
});

export type OverloadSettings = z.output<typeof overloadFields>;

export const overloadSchema: z.ZodMiniType<OverloadSettings | undefined> = z.optional(
  preprocess((given, context) => {
    if (typeof given === 'boolean') return given ? {} : undefined;
    if (given !== undefined && (typeof given !== 'object' || given === null)) {
      const message = 'must be true, or an object with fields such as key and priority';
      context.issues.push({ code: 'custom', input: given, message });
    }
    return given;
  }, z.optional(overloadFields)),
);
