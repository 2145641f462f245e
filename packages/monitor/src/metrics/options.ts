import * as z from 'zod/mini';

const NAME_ADVICE = 'must be text of 1 to 200 characters on one line';

export const nameSchema: z.ZodMiniType<string | undefined> = z.optional(
  z.string(NAME_ADVICE).check(z.regex(/^[^\p{Cc}\p{Cs}]{1,200}$/u, NAME_ADVICE)),
);

export function hasMethod<T>(method: keyof T & string, advice: string): z.ZodMiniType<T | undefined> {
  return z.optional(z.custom<T>((value) => typeof (value as T | null)?.[method] === 'function', advice));
}
