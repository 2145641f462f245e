// What a response says about when to come back. A value that cannot be read counts as absent.

interface Quota {
  remaining: number | undefined;
  resetMs: number | undefined;
}

/** No wait is 31 years long, so a number of seconds from here up is a time since the epoch. */
const LEAST_EPOCH_SECONDS = 1e9;
const LEAST_EPOCH_MS = 1e12;

function readNumber(text: string | null | undefined): number | undefined {
  return text != null && /^\s*\d+(\.\d+)?\s*$/.test(text) ? Number(text) : undefined;
}

/** An HTTP date or an ISO time. The shape is checked first, since `Date.parse` makes a date even of "-1". */
function readDate(text: string | null): number | undefined {
  if (text === null) return undefined;
  let timeMs = NaN;
  if (/^[a-z]{3,9}, .{18,20} GMT$|^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)$/i.test(text))
    timeMs = Date.parse(text);
  // The asctime form names no zone, and would be read as local time.
  else if (/^[a-z]{3} [a-z]{3} +\d\d? [\d:]{8} \d{4}$/i.test(text)) timeMs = Date.parse(`${text} GMT`);
  return Number.isNaN(timeMs) ? undefined : timeMs;
}

/** By the server's clock if it shows it. `Date` is rounded down, so this errs late, by under a second. */
function untilMs(timeMs: number | undefined, headers: Headers): number | undefined {
  return timeMs === undefined ? undefined : timeMs - (readDate(headers.get('date')) ?? Date.now());
}

function retryAfterMs(headers: Headers): number | undefined {
  const text = headers.get('retry-after');
  if (text === null) return undefined;
  // A proxy and the server behind it may each have set one.
  const seconds = text.split(',').map((part) => readNumber(part) ?? NaN);
  const longest = seconds.reduce((a, b) => Math.max(a, b));
  return Number.isNaN(longest) ? untilMs(readDate(text), headers) : longest * 1000;
}

function readReset(text: string | null, headers: Headers): number | undefined {
  const number = readNumber(text);
  if (number === undefined) return untilMs(readDate(text), headers);
  if (number < LEAST_EPOCH_SECONDS) return number * 1000;
  return untilMs(number < LEAST_EPOCH_MS ? number * 1000 : number, headers);
}

function parameter(text: string, name: string): number | undefined {
  return readNumber(new RegExp(`(?:^|[;,])\\s*${name}=([^;,]*)`).exec(text)?.[1]);
}

function quotaIn(text: string, remainingName: string, resetName: string): Quota {
  const seconds = parameter(text, resetName);
  return { remaining: parameter(text, remainingName), resetMs: seconds && seconds * 1000 };
}

/** Of several policies, the one with least left; of those, the last to reset. */
function tightest(quotas: Quota[]): Quota {
  const left = ({ remaining }: Quota): number => remaining ?? Number.MAX_VALUE;
  return quotas.sort((a, b) => left(a) - left(b) || (b.resetMs ?? -1) - (a.resetMs ?? -1))[0]!;
}

/** One for each generation of header, the newest first. */
function quotas(headers: Headers): Quota[] {
  // A policy's name may hold commas and semicolons.
  const field = (headers.get('ratelimit') ?? '').replace(/"(?:[^"\\]|\\.)*"/g, '""');
  return [
    tightest(field.split(',').map((member) => quotaIn(member, 'r', 't'))),
    quotaIn(field, 'remaining', 'reset'),
    ...['ratelimit', 'x-ratelimit'].map((prefix) => ({
      remaining: readNumber(headers.get(`${prefix}-remaining`)),
      resetMs: readReset(headers.get(`${prefix}-reset`), headers),
    })),
  ];
}

export function remainingOf({ headers }: Response): number | undefined {
  return quotas(headers).find(({ remaining }) => remaining !== undefined)?.remaining;
}

/** The wait that a 429 or 503 asks for. One of zero is no guide: some servers round down to it. */
export function askedWaitMs({ headers, status }: Response): number | undefined {
  // A 503 with quota left is not about the quota, whose reset may be an hour away.
  const explains = ({ remaining, resetMs }: Quota): boolean =>
    resetMs !== undefined && (status === 429 || !remaining);
  const waitMs = Math.round(retryAfterMs(headers) ?? quotas(headers).find(explains)?.resetMs ?? 0);
  return waitMs > 0 ? waitMs : undefined;
}
