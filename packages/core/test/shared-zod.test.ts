import { createLimiter } from 'rate-limiter-kit';
import * as z from 'zod/mini';
import { validate } from '../src/options/validate';

afterEach(() => z.config({ localeError: undefined, customError: undefined }));

test("a limiter leaves the app's zod without a locale", async () => {
  await createLimiter({ limit: 1, window: '1h' }).close();
  expect(z.string().safeParse(1).error?.issues[0]?.message).toBe('Invalid input');
});

test("the app's zod settings do not reword our errors", () => {
  z.config({ ...z.locales.fr(), customError: () => 'from the app' });
  expect(() => validate(z.string(), 1)).toThrow('expected string, received number');
});
