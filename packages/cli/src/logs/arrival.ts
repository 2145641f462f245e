// A limiter decides when a request arrives, but many servers log when they have answered it.
import type { LogRecord } from './entry';
import { isObject } from './fields';
import type { FlagUse, ReadOptions } from './flag-use';
import { hasWholeSeconds, readTime } from './time';

const UNITS_MS: Record<string, number> = {
  ns: 1e-6,
  µs: 1e-3,
  us: 1e-3,
  ms: 1,
  s: 1000,
  m: 60_000,
  h: 3_600_000,
};
/** As Go writes a duration: `1m2.5s`. */
const WITH_UNITS = /^(?:[\d.]{1,20}(?:[nµum]?s|m|h)){1,3}$/;
/** Anything longer is a timestamp or a mistake. */
const LONGEST_MS = 30 * 86_400_000;

/** In milliseconds. `unitMs` is the unit of a bare number. */
export function readDuration(value: unknown, unitMs: number): number | undefined {
  if (typeof value !== 'string' && typeof value !== 'number') return undefined;
  let durationMs = Number(value) * unitMs;
  if (typeof value === 'string' && WITH_UNITS.test(value)) {
    const parts = [...value.matchAll(/([\d.]+)([^\d.]+)/g)];
    durationMs = parts.reduce((sum, [, amount, unit]) => sum + Number(amount) * UNITS_MS[unit!]!, 0);
  }
  return durationMs >= 0 && durationMs < LONGEST_MS ? durationMs : undefined;
}

/** Only formats that log the end of a request have these fields. Envoy's `duration`, for one, goes with its start. */
function usualDuration(record: LogRecord): number | undefined {
  const { request, duration } = record;
  // Caddy writes seconds with a fraction, unless it is set to nanoseconds.
  if (isObject(request))
    return readDuration(duration, Number.isInteger(duration) && Number(duration) >= 1000 ? 1e-6 : 1000);
  return (
    readDuration(record.request_time, 1000) ??
    readDuration(record.request_time_ms ?? record.responseTime, 1) ??
    readDuration(record.request_time_us, 1e-3)
  );
}

/** When a request began, from the logged time of its end. */
export function arrivalOf(time: unknown, durationMs = 0): number | undefined {
  const endMs = readTime(time);
  if (endMs === undefined || durationMs === 0) return endMs;
  // A whole second stays one. A fraction would be false precision, and put two requests closer than they were.
  const stepMs = hasWholeSeconds(time) ? 1000 : 1;
  return endMs - Math.round(durationMs / stepMs) * stepMs;
}

type Finder = (record: LogRecord, isJson: boolean) => number | undefined;

function durationFinder({ fields }: ReadOptions, use: FlagUse): Finder {
  const [what, unitMs] = fields.has('duration_ms') ? ['duration_ms', 1] : ['duration', 1000];
  const get = use.getter(what);
  if (fields.has(what)) return (record, isJson) => readDuration(get(record, isJson), unitMs);
  // A time that the user names may be the arrival already.
  return fields.has('time') ? (): undefined => undefined : usualDuration;
}

export function arrivalFinder(options: ReadOptions, use: FlagUse): Finder {
  const timeOf = use.getter('time');
  const durationOf = durationFinder(options, use);
  return (record, isJson) => arrivalOf(timeOf(record, isJson), durationOf(record, isJson));
}
