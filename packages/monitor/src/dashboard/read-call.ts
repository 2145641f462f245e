import * as z from 'zod/mini';
import { type Call, LISTS, MOST_ROWS, type Period, PERIODS } from './protocol';

const client = z.union([
  z.strictObject({ text: z.string().check(z.minLength(1)) }),
  z.strictObject({ key: z.string(), rule: z.nullable(z.string()) }),
]);
const change = { client: z.optional(client), rule: z.string(), key: z.string().check(z.minLength(1)) };
const target = { client: z.optional(client), rule: z.string(), key: z.nullable(z.string()) };
const limit = z.union([z.number(), z.literal('unlimited')]);

const callSchema: z.ZodMiniType<Call> = z.discriminatedUnion('action', [
  z.object({
    action: z.literal('overview'),
    period: z.enum(Object.keys(PERIODS) as Period[]),
    rows: z.optional(z.record(z.enum(LISTS), z.int().check(z.gte(1), z.lte(MOST_ROWS)))),
  }),
  z.object({ action: z.literal('blocks'), scan: z.optional(z.boolean()) }),
  z.object({ action: z.literal('overrides'), search: z.string() }),
  z.object({ action: z.literal('lookup'), client }),
  z.object({ action: z.enum(['reset', 'unblock']), ...change }),
  z.object({ action: z.literal('block'), ...change, duration: z.string() }),
  z.object({
    action: z.literal('override'),
    ...target,
    limit,
    burst: z.optional(limit),
    duration: z.optional(z.string()),
    note: z.optional(z.string()),
  }),
  z.object({ action: z.literal('removeOverride'), ...target }),
]);

export function readCall(header: string): Call | undefined {
  try {
    return callSchema.parse(JSON.parse(decodeURIComponent(header)));
  } catch {
    return undefined;
  }
}
