import * as z from 'zod';
import { ruleShape } from '../rules/schema';
import { callback, duration, fields, oneOf, wholeNumber } from '../rules/values';
import type { Attrs } from '../types';
import { PRIORITIES } from './priority';

const MOST_REQUESTS = 1_000_000;

const priority = oneOf(PRIORITIES);

const priorityTable = fields({
  by: z.string("must name an attribute, such as 'plan'").trim().min(1, 'must name an attribute'),
  values: z.record(z.string(), priority, "must map attribute values to priorities, such as { paid: 'high' }"),
  default: priority.optional(),
});

const overloadFields = fields({
  key: ruleShape.key,
  priority: z
    .union(
      [
        z.string().pipe(priority as z.ZodType<z.output<typeof priority>, string>),
        priorityTable,
        callback<(request: unknown, attrs: Attrs) => unknown>(),
      ],
      {
        error: "must be 'high', 'normal', 'low', a table { by, values, default } or a function",
      },
    )
    .default('normal'),
  match: ruleShape.match,
  maxWait: duration(0)
    .refine((waitMs) => waitMs <= 60_000, 'must be at most a minute')
    .default(200),
  maxQueue: wholeNumber(0, MOST_REQUESTS).default(10_000),
  maxConcurrency: wholeNumber(1, MOST_REQUESTS).optional(),
});

export type OverloadSettings = z.output<typeof overloadFields>;

export const overloadSchema: z.ZodType<OverloadSettings | undefined> = z
  .preprocess((given, context) => {
    if (typeof given === 'boolean') return given ? {} : undefined;
    if (given !== undefined && (typeof given !== 'object' || given === null)) {
      const message = 'must be true, or an object with fields such as key and priority';
      context.issues.push({ code: 'custom', input: given, message });
    }
    return given;
  }, overloadFields.optional())
  .optional();
