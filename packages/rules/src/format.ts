import { addressList, fields, type Policy, ruleListSchema } from 'rate-limiter-core/internal';
import * as z from 'zod';

export const versionSchema: z.ZodType = z
  .literal([1, '1'], 'must be 1, the only format that this release reads')
  .optional();

export const fileSchema: z.ZodType<Policy> = fields({
  rules: ruleListSchema,
  exempt: addressList.optional(),
  deny: addressList.optional(),
  version: versionSchema,
  $schema: z.string('must be the path or URL of a JSON Schema').optional(),
});
