// What the JSON routes take. The OpenAPI document is made from the same schemas.
import * as z from 'zod/mini';

const MOST_COST = 1e12;
const TEXT = 'must be text that is not empty';
const AMOUNT = `must be a whole number from 0 to ${MOST_COST}`;
const OBJECT = 'must be an object';

const text = z.string(TEXT).check(z.minLength(1, TEXT));
const amount = z.int(AMOUNT).check(z.gte(0, AMOUNT), z.lte(MOST_COST, AMOUNT));
const attr = z.union(
  [z.string(), z.number(), z.boolean(), z.null()],
  'must be text, a number, true, false or null',
);

const facts = z.strictObject({
  ip: z.optional(text),
  method: z.optional(text),
  path: z.optional(text.check(z.maxLength(8192, 'must be at most 8192 characters'))),
  headers: z.optional(z.record(z.string(), z.string('must be text'), OBJECT)),
  attrs: z.optional(z.record(z.string(), attr, OBJECT)),
  key: z.optional(text),
});

const subject = z.union([text, facts], 'must be text, { ip, method, path, headers, attrs } or { key }');
const cost = z.union(
  [amount, z.record(z.string(), amount)],
  `${AMOUNT}, or an object with one for each rule`,
);

export type JsonSubject = z.output<typeof subject>;

export const consumeBody = z.strictObject(
  { subject, cost: z.optional(cost), estimate: z.optional(z.boolean('must be true or false')) },
  OBJECT,
);
export const settleBody = z.strictObject({ receipt: text, cost }, OBJECT);
export const usageBody = z.strictObject({ subject }, OBJECT);
