import * as z from 'zod';
import { type Call, LISTS, MOST_COUNTERS, MOST_ROWS, type Period, PERIODS } from './protocol';

const client = z.union([
  z.strictObject({ text: z.string().min(1) }),
  z.strictObject({ key: z.string(), rule: z.string().nullable() }),
]);
const counters = z
  .array(z.strictObject({ rule: z.string(), key: z.string() }))
  .min(1)
  .max(MOST_COUNTERS);
const change = { client, counters, allOwn: z.boolean().optional() };
const target = { rule: z.string(), key: z.string().nullable() };
const limit = z.union([z.number(), z.literal('unlimited')]);

const callSchema: z.ZodType<Call> = z.discriminatedUnion('action', [
  z.object({
    action: z.literal('overview'),
    period: z.enum(Object.keys(PERIODS) as Period[]),
    rows: z.record(z.enum(LISTS), z.int().min(1).max(MOST_ROWS)).optional(),
  }),
  z.object({ action: z.literal('blocks'), scan: z.boolean().optional() }),
  z.object({ action: z.literal('overrides'), search: z.string() }),
  z.object({ action: z.literal('lookup'), client }),
  z.object({ action: z.enum(['reset', 'unblock']), ...change }),
  z.object({ action: z.literal('block'), ...change, duration: z.string() }),
  z.object({
    action: z.literal('override'),
    client: client.optional(),
    ...target,
    limit,
    burst: limit.optional(),
    duration: z.string().optional(),
    note: z.string().optional(),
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
