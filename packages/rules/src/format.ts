import * as z from 'zod/mini';
import type { Policy } from 'rate-limiter-core/kernel';
import { addressList, fields } from 'rate-limiter-core/options';
import { ruleListSchema } from 'rate-limiter-core/rules';

export const versionSchema: z.ZodMiniType = z.optional(
  z.literal([1, '1'], 'must be 1, the only format that this release reads'),
);

export const fileSchema: z.ZodMiniType<Omit<Policy, 'version'>> = fields({
  rules: ruleListSchema,
  exempt: z.optional(addressList),
  deny: z.optional(addressList),
  version: versionSchema,
  $schema: z.optional(z.string('must be the path or URL of a JSON Schema')),
});
