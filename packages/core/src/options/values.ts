import { closest, distance } from 'fastest-levenshtein';
import ms from 'ms';
import * as z from 'zod/mini';
import { parseRange } from '../keys/address-set';
import { isoDurationMs } from './iso-8601';
import { peerAdvice } from './peer-options';

// The kinds of value that options are made of. Each message completes a sentence that starts with the option.

export const MAX_LIMIT = 1e12;
const MAX_DURATION_MS = 400 * 86_400_000;

/** Lists up to this long are checked whole. */
const SHORT_LIST = 1000;

/** Without the spaces around it, and with 1_000 as 1000. */
function tidy(text: string): string {
  return text.trim().replace(/(?<=\d)_(?=\d)/g, '');
}

export function readWhole(value: unknown, least: number, most: number): number | undefined {
  const number = typeof value === 'string' && /^\d+$/.test(tidy(value)) ? Number(tidy(value)) : value;
  return typeof number === 'number' && Number.isInteger(number) && number >= least && number <= most
    ? number + 0
    : undefined;
}

export const LIMIT_ADVICE = `${wholeAdvice(0, MAX_LIMIT)}, or 'unlimited'`;

export function readLimit(value: unknown): number | 'unlimited' | undefined {
  const unlimited =
    value === Infinity || (typeof value === 'string' && /^(unlimited|infinity)$/i.test(value.trim()));
  // A database driver may give a large column as a BigInt.
  return unlimited ? 'unlimited' : readWhole(typeof value === 'bigint' ? Number(value) : value, 0, MAX_LIMIT);
}

/** `M` is a month to some and a minute to others. */
function isAmbiguous(value: unknown): boolean {
  return typeof value === 'string' && /\d\s*M\s*$/.test(value) && !/^\s*P\w*T/i.test(value);
}

/** NaN for text that is no duration. */
function parseDuration(text: string): number {
  if (/^(second|sec|minute|min|hour|day|week)$/i.test(text)) return ms(`1 ${text}` as ms.StringValue);
  return /^PT?\d[\w.]{1,40}$/i.test(text) ? isoDurationMs(text) : ms(text as ms.StringValue);
}

export function readDuration(value: unknown, leastMs = 1): number | undefined {
  if (typeof value !== 'string') return readWhole(value, leastMs, MAX_DURATION_MS);
  if (value.trim() === '' || isAmbiguous(value)) return undefined;
  const parsedMs = parseDuration(tidy(value));
  // 1.1 s comes out as 1100.0000000000002.
  return Math.abs(parsedMs - Math.round(parsedMs)) < 1e-4
    ? readDuration(Math.round(parsedMs), leastMs)
    : undefined;
}

export function durationAdvice(value: unknown, leastMs = 1): string {
  return isAmbiguous(value)
    ? "is ambiguous: write 'm' for minutes, or days ('30d') for a month"
    : `must be whole milliseconds or text such as '10s', '15 minutes' or '30d', from ${leastMs} ms to 400 days`;
}

export function wholeAdvice(least: number, most: number): string {
  // This runs at import, where `toLocaleString` would spend milliseconds on loading locale data.
  return `must be a whole number from ${least} to ${String(most).replace(/\B(?=(\d{3})+$)/g, ',')}`;
}

/** A number or text that `read` turns into a value, or else an issue with `advice`. */
export function scalar<T>(
  read: (value: unknown) => T | undefined,
  advice: (value: unknown) => string,
): z.ZodMiniType<T, number | string> {
  return z.pipe(
    z.union([z.number(), z.string()], { error: ({ input }) => advice(input) }),
    z.transform((input, context) => {
      const value = read(input);
      if (value === undefined) context.issues.push({ code: 'custom', input, message: advice(input) });
      return value as T;
    }),
  );
}

export function wholeNumber(least: number, most: number): z.ZodMiniType<number, number | string> {
  return scalar(
    (value) => readWhole(value, least, most),
    () => wholeAdvice(least, most),
  );
}

export function duration(leastMs = 1): z.ZodMiniType<number, number | string> {
  return scalar(
    (value) => readDuration(value, leastMs),
    (value) => durationAdvice(value, leastMs),
  );
}

/** Gives `schema` what `prepare` makes of the input. */
export function preprocess<T>(
  prepare: (input: unknown, context: z.core.ParsePayload) => unknown,
  schema: z.ZodMiniType<T>,
): z.ZodMiniType<T> {
  return z.pipe(z.transform(prepare), schema);
}

export function callback<F>(): z.ZodMiniType<F, F> {
  return z.custom<F>((value) => typeof value === 'function', 'must be a function');
}

/** The valid name that `given` was most likely meant to be, if any is close. */
export function nearest(given: string, names: readonly string[]): string | undefined {
  const wanted = given.slice(0, 100).toLowerCase();
  const lowered = names.map((name) => name.toLowerCase());
  const best = closest(wanted, lowered);
  if (best !== undefined && distance(wanted, best) <= Math.max(2, wanted.length / 3))
    return names[lowered.indexOf(best)];
  return names.find(
    (_, i) => wanted.length > 2 && (wanted.includes(lowered[i]!) || lowered[i]!.includes(wanted)),
  );
}

/** One of `names`, in any letter case. */
export function oneOf<const T extends readonly [string, ...string[]]>(names: T): z.ZodMiniType<T[number]> {
  const error = ({ input }: { input?: unknown }): string => {
    const guess = typeof input === 'string' ? nearest(input, names) : undefined;
    return `must be one of ${names.map((name) => `'${name}'`).join(', ')}${guess ? ` (did you mean '${guess}'?)` : ''}`;
  };
  const spelled = (value: unknown): unknown =>
    names.find((name) => typeof value === 'string' && name.toLowerCase() === value.trim().toLowerCase()) ??
    value;
  return preprocess(spelled, z.enum(names, { error }));
}

const OVERLOAD_ADVICE =
  'It belongs in the options of the middleware, plugin or module, as in rateLimit({ limiter, overload: true }). Its "match" picks routes.';

export function unknownOptionAdvice(given: string, names: readonly string[]): string {
  if (given === 'overload') return OVERLOAD_ADVICE;
  const ours = peerAdvice(given, names);
  if (ours !== undefined) return ours;
  const guess = nearest(given, names);
  return guess === undefined ? `The options here are ${names.join(', ')}.` : `Did you mean "${guess}"?`;
}

/** An object with these fields and no others. */
export function fields<Shape extends z.core.$ZodShape>(shape: Shape): z.ZodMiniObject<Shape, z.core.$strict> {
  const names = Object.keys(shape);
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? unknownOptionAdvice(issue.keys[0]!, names)
        : `must be an object with fields such as ${names.slice(0, 4).join(', ')}`,
  });
}

/** Cuts a long list after its first bad item, since an issue for each of half a million would fill the heap. */
function upToFirstFault<T>(item: z.ZodMiniType<T>, list: z.ZodMiniType<T[]>): z.ZodMiniType<T[]> {
  return preprocess((items) => {
    if (!Array.isArray(items) || items.length <= SHORT_LIST) return items;
    const fault = items.findIndex((each) => !item.safeParse(each).success);
    return fault < 0 ? items : items.slice(0, fault + 1);
  }, list);
}

export function oneOrMore<T>(item: z.ZodMiniType<T>, error: string): z.ZodMiniType<T | T[]> {
  return z.union(
    [item, upToFirstFault(item, z.array(item).check(z.minLength(1, 'must not be an empty list')))],
    { error },
  );
}

const RANGE_ADVICE = "must be an address or a CIDR range, such as '10.0.0.0/8'";

const addressRange = z.string(RANGE_ADVICE).check(
  z.trim(),
  z.refine((text) => parseRange(text) !== undefined, RANGE_ADVICE),
);

export const addressList: z.ZodMiniType<string[]> = upToFirstFault(
  addressRange,
  z.array(addressRange, "must be a list of addresses and CIDR ranges, such as ['10.0.0.0/8']"),
);

/** Also one of another realm, such as a test's sandbox. */
export function isDate(value: unknown): value is Date {
  return Object.prototype.toString.call(value) === '[object Date]';
}
