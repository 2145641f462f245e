// What a response says about when to come back. A value that cannot be read counts as absent.

interface Quota {
  remaining?: number | undefined;
  resetMs?: number | undefined;
}

/** No wait is 31 years long, so a number of seconds from here up is a time since the epoch. */
const LEAST_EPOCH_SECONDS = 1e9;
const LEAST_EPOCH_MS = 1e12;
const UNITS_MS = [86_400_000, 3_600_000, 60_000, 1000, 1];
const DURATION = /^(?:([\d.]+)d)?(?:([\d.]+)h)?(?:([\d.]+)m)?(?:([\d.]+)s)?(?:([\d.]+)ms)?$/;
const UNIT_RESET =
  /^x-ratelimit-reset-.*(?:requests|tokens)|^anthropic-ratelimit-.*(?:requests|tokens)-reset$/;

function readNumber(text: string | null | undefined): number | undefined {
  return text != null && /^\s*\d+(\.\d+)?\s*$/.test(text) ? Number(text) : undefined;
}

/** Such as `20ms`, `7.66s` or `6m0s`. */
function readDurationMs(text: string | null): number | undefined {
  const amounts = text ? DURATION.exec(text)?.slice(1) : undefined;
  const totalMs = amounts?.reduce((sum, amount, i) => sum + Number(amount ?? 0) * UNITS_MS[i]!, 0);
  return Number.isNaN(totalMs) ? undefined : totalMs;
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

/** A proxy and the server behind it may each have set the header. */
function readLargest(text: string | null): number | undefined {
  const largest = text?.split(',').reduce((most, part) => Math.max(most, readNumber(part) ?? NaN), 0);
  return Number.isNaN(largest) ? undefined : largest;
}

function retryAfterMs(headers: Headers): number | undefined {
  const preciseMs = readLargest(headers.get('retry-after-ms'));
  if (preciseMs) return preciseMs;
  const text = headers.get('retry-after');
  const seconds = readLargest(text);
  return seconds === undefined ? untilMs(readDate(text), headers) : seconds * 1000;
}

function readReset(text: string | null, headers: Headers): number | undefined {
  const number = readNumber(text);
  if (number === undefined) return readDurationMs(text) ?? untilMs(readDate(text), headers);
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

/** Newer drafts rename `r` and `t` to `a` and `w`. Beside an `r`, a `w` would be the policy's whole window. */
function policyIn(member: string): Quota {
  const isRenamed = parameter(member, 'r') === undefined && parameter(member, 'a') !== undefined;
  return isRenamed ? quotaIn(member, 'a', 'w') : quotaIn(member, 'r', 't');
}

/** Of several policies, the one with least left; of those, the last to reset. */
function tightest(quotas: Quota[]): Quota {
  const left = ({ remaining }: Quota): number => remaining ?? Number.MAX_VALUE;
  return quotas.sort((a, b) => left(a) - left(b) || (b.resetMs ?? -1) - (a.resetMs ?? -1))[0] ?? {};
}

/** The quotas of a server that has one for each unit, as in `x-ratelimit-reset-tokens` or `anthropic-ratelimit-tokens-reset`. */
function quotaByUnit(headers: Headers): Quota {
  const requests: Quota[] = [];
  const others: Quota[] = [];
  headers.forEach((value, name) => {
    if (!UNIT_RESET.test(name)) return;
    const count = headers.get(name.replace('-reset', '-remaining'));
    // Azure's way to say that it keeps no such quota, so the reset means nothing either.
    if (count === '-1') return;
    const quota = { remaining: readNumber(count), resetMs: readReset(value, headers) };
    (name.includes('requests') ? requests : others).push(quota);
  });
  const request = tightest(requests);
  const least = tightest([...requests, ...others]);
  if (least.remaining === 0) return least;
  // Tokens are no count of calls, and one call can need more than are left. So they explain a refusal with requests left.
  const suspects = request.remaining && others.length > 0 ? others : [...requests, ...others];
  const { resetMs } = tightest(suspects.map((quota) => ({ ...quota, remaining: 0 })));
  return { remaining: request.remaining, resetMs };
}

/** One for each generation of header, the newest first. */
function quotas(headers: Headers): Quota[] {
  // A policy's name may hold commas and semicolons.
  const field = (headers.get('ratelimit') ?? '').replace(/"(?:[^"\\]|\\.)*"/g, '""');
  return [
    tightest(field.split(',').map(policyIn)),
    quotaIn(field, 'remaining', 'reset'),
    ...['ratelimit', 'x-ratelimit', 'x-rate-limit'].map((prefix) => ({
      remaining: readNumber(headers.get(`${prefix}-remaining`)),
      resetMs: readReset(headers.get(`${prefix}-reset`), headers),
    })),
    quotaByUnit(headers),
  ];
}

export function remainingOf({ headers }: Response): number | undefined {
  return quotas(headers).find(({ remaining }) => remaining !== undefined)?.remaining;
}

/** GitHub refuses with a 403, and only the headers tell that from a lack of permission. */
export function isRefusal({ headers, status }: Response): boolean {
  if (status !== 403) return status === 429 || status === 503 || status === 529;
  return retryAfterMs(headers) !== undefined || readNumber(headers.get('x-ratelimit-remaining')) === 0;
}

/** Whether the server says that a failed call is worth repeating, if it says so either way. */
export function shouldRetry({ headers, status }: Response): boolean | undefined {
  const advice = status >= 400 ? headers.get('x-should-retry') : null;
  return advice === 'true' || advice === 'false' ? advice === 'true' : undefined;
}

/** The wait that a refusal asks for. One of zero is no guide: some servers round down to it. */
export function askedWaitMs({ headers, status }: Response): number | undefined {
  // Any other refusal with quota left is not about the quota, whose reset may be an hour away.
  const explains = ({ remaining, resetMs }: Quota): boolean =>
    resetMs !== undefined && (status === 429 || !remaining);
  const waitMs = Math.round(retryAfterMs(headers) ?? quotas(headers).find(explains)?.resetMs ?? 0);
  return waitMs > 0 ? waitMs : undefined;
}
