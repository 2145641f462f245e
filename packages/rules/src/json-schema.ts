import * as z from 'zod/mini';
import { fileSchema } from './format';

/** The validator's fields and kinds of value, for editors. Checks written as code are the validator's alone. */
export function jsonSchema(): object {
  const schema = z.toJSONSchema(fileSchema, {
    target: 'draft-7',
    io: 'input',
    unrepresentable: 'any',
    override({ zodSchema, jsonSchema: node }) {
      // A file cannot hold a function. Left as "anything", that choice would let every typo beside it through.
      if (zodSchema._zod.def.type === 'custom') node.not = {};
    },
  });
  // Zod takes a preprocessed field for an optional one.
  return { ...schema, title: 'rate-limiter-kit rules file', required: ['rules'] };
}
