// Checked by hand, since the core's validation would bring zod into a browser's bundle.

import { type SharedLimiter, sharedLimiterOf } from './shared-limiter';

export type RetryOptions = {
  /** How often one call may be sent, the first time included. Default 5. */
  maxAttempts?: number | undefined;
  /** How long one call may be kept waiting in all. Time in flight does not count. Default 60,000. */
  maxWaitMs?: number | undefined;
  /** The first wait when the server names none. It doubles with each refusal. Default 500. */
  backoffMs?: number | undefined;
  /** From `createLimiter`. Every attempt is one call under it, and a server's `Retry-After` pauses it in every process. */
  limiter?: { run(subject: never, job: never): Promise<unknown> } | undefined;
  /** Whom the limiter counts. Default: the origin of each call. */
  subject?: string | object | undefined;
};

type Numbers = Record<'maxAttempts' | 'maxWaitMs' | 'backoffMs', number>;

export interface Settings extends Numbers {
  limiter: SharedLimiter | undefined;
  subject: string | object | undefined;
}

/** Within what one `setTimeout` can wait. */
const MAX_DURATION_MS = 24 * 86_400_000;

const DEFAULTS: Numbers = { maxAttempts: 5, maxWaitMs: 60_000, backoffMs: 500 };
const RANGES: Record<keyof Numbers, [least: number, most: number]> = {
  maxAttempts: [1, 1000],
  maxWaitMs: [0, MAX_DURATION_MS],
  backoffMs: [1, MAX_DURATION_MS],
};
const LIKELY_MEANT: [RegExp, keyof RetryOptions][] = [
  [/attempt|tries/i, 'maxAttempts'],
  [/wait|timeout|maxdelay/i, 'maxWaitMs'],
  [/back|delay/i, 'backoffMs'],
  [/key/i, 'subject'],
];

export function usageError(
  code: 'UNKNOWN_OPTION' | 'INVALID_OPTION' | 'INVALID_ARGUMENT',
  message: string,
  option?: string,
): TypeError {
  return Object.assign(new TypeError(message), { code, option });
}

function isNumeric(name: string): name is keyof Numbers {
  return Object.hasOwn(DEFAULTS, name);
}

function unknownOption(name: string): TypeError {
  const guess = LIKELY_MEANT.find(([pattern]) => pattern.test(name))?.[1];
  const advice = guess
    ? `Did you mean "${guess}"?`
    : `The options are ${Object.keys(DEFAULTS).join(', ')}, limiter, subject.`;
  return usageError('UNKNOWN_OPTION', `withRetry has no option "${name}". ${advice}`, name);
}

function readWhole(name: keyof Numbers, value: unknown): number {
  const [least, most] = RANGES[name];
  const number = typeof value === 'string' && /^\s*\d+\s*$/.test(value) ? Number(value) : value;
  if (typeof number === 'number' && Number.isInteger(number) && number >= least && number <= most)
    return number;
  const given = typeof value === 'string' ? `'${value}'` : typeof value === 'number' ? value : typeof value;
  const range = `from ${least} to ${most.toLocaleString('en-US')}`;
  throw usageError('INVALID_OPTION', `"${name}" must be a whole number ${range}, not ${given}.`, name);
}

function readLimiter({ limiter: given, subject }: RetryOptions): Pick<Settings, 'limiter' | 'subject'> {
  const limiter = sharedLimiterOf(given);
  if (given !== undefined && limiter === undefined)
    throw usageError('INVALID_OPTION', '"limiter" must be made by createLimiter().', 'limiter');
  if (subject === undefined) return { limiter, subject };
  if (limiter === undefined) throw usageError('INVALID_OPTION', '"subject" needs a "limiter".', 'subject');
  if (typeof subject === 'string' || (typeof subject === 'object' && subject !== null))
    return { limiter, subject };
  throw usageError('INVALID_OPTION', '"subject" must be text, or an object such as { attrs }.', 'subject');
}

export function readOptions(options: unknown): Settings {
  if (typeof options !== 'object' || options === null || Array.isArray(options)) {
    throw usageError(
      'INVALID_ARGUMENT',
      'The options of withRetry must be an object, such as { maxAttempts: 3 }.',
    );
  }
  const { limiter, subject, ...numbers } = options as RetryOptions;
  const settings = { ...DEFAULTS, ...readLimiter({ limiter, subject }) };
  for (const [name, value] of Object.entries(numbers)) {
    if (!isNumeric(name)) throw unknownOption(name);
    if (value !== undefined) settings[name] = readWhole(name, value);
  }
  return settings;
}
