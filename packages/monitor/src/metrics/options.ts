import * as z from 'zod';

const NAME_ADVICE = 'must be text of 1 to 200 characters on one line';

export const nameSchema: z.ZodType<string | undefined> = z
  .string(NAME_ADVICE)
  .regex(/^[^\p{Cc}\p{Cs}]{1,200}$/u, NAME_ADVICE)
  .optional();

export function hasMethod<T>(method: keyof T & string, advice: string): z.ZodType<T | undefined> {
  return z.custom<T>((value) => typeof (value as T | null)?.[method] === 'function', advice).optional();
}
