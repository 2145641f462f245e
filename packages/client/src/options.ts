// Checked by hand, since the core's validation would bring zod into a browser's bundle.

export type RetryOptions = {
  /** How often one call may be sent, the first time included. Default 5. */
  maxAttempts?: number | undefined;
  /** How long one call may be kept waiting in all. Time in flight does not count. Default 60,000. */
  maxWaitMs?: number | undefined;
  /** The first wait when the server names none. It doubles with each refusal. Default 500. */
  backoffMs?: number | undefined;
};

type Settings = Record<keyof RetryOptions, number>;

/** Within what one `setTimeout` can wait. */
const MAX_DURATION_MS = 24 * 86_400_000;

const DEFAULTS: Settings = { maxAttempts: 5, maxWaitMs: 60_000, backoffMs: 500 };
const RANGES: Record<keyof Settings, [least: number, most: number]> = {
  maxAttempts: [1, 1000],
  maxWaitMs: [0, MAX_DURATION_MS],
  backoffMs: [1, MAX_DURATION_MS],
};
const LIKELY_MEANT: [RegExp, keyof Settings][] = [
  [/attempt|tries/i, 'maxAttempts'],
  [/wait|timeout|maxdelay/i, 'maxWaitMs'],
  [/back|delay/i, 'backoffMs'],
];

export function usageError(
  code: 'UNKNOWN_OPTION' | 'INVALID_OPTION' | 'INVALID_ARGUMENT',
  message: string,
  option?: string,
): TypeError {
  return Object.assign(new TypeError(message), { code, option });
}

function isOption(name: string): name is keyof Settings {
  return Object.hasOwn(DEFAULTS, name);
}

function unknownOption(name: string): TypeError {
  const guess = LIKELY_MEANT.find(([pattern]) => pattern.test(name))?.[1];
  const advice = guess ? `Did you mean "${guess}"?` : `The options are ${Object.keys(DEFAULTS).join(', ')}.`;
  return usageError('UNKNOWN_OPTION', `withRetry has no option "${name}". ${advice}`, name);
}

function readWhole(name: keyof Settings, value: unknown): number {
  const [least, most] = RANGES[name];
  const number = typeof value === 'string' && /^\s*\d+\s*$/.test(value) ? Number(value) : value;
  if (typeof number === 'number' && Number.isInteger(number) && number >= least && number <= most)
    return number;
  const given = typeof value === 'string' ? `'${value}'` : typeof value === 'number' ? value : typeof value;
  const range = `from ${least} to ${most.toLocaleString('en-US')}`;
  throw usageError('INVALID_OPTION', `"${name}" must be a whole number ${range}, not ${given}.`, name);
}

export function readOptions(options: unknown): Settings {
  if (typeof options !== 'object' || options === null || Array.isArray(options)) {
    throw usageError(
      'INVALID_ARGUMENT',
      'The options of withRetry must be an object, such as { maxAttempts: 3 }.',
    );
  }
  const settings = { ...DEFAULTS };
  for (const [name, value] of Object.entries(options)) {
    if (!isOption(name)) throw unknownOption(name);
    if (value !== undefined) settings[name] = readWhole(name, value);
  }
  return settings;
}
