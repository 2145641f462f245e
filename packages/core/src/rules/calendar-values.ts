import { timeZoneNamed } from '../algorithms/time-zone';
import { readIsoDate } from '../options/iso-8601';
import { isDate } from '../options/values';

export const ANCHOR_ADVICE = "must be a Date, ISO text such as '2026-01-31T09:30:00Z', or epoch milliseconds";

/** The end of the year 9999. */
const LATEST_MS = 253_402_300_799_999;

function numberOf(value: unknown): number {
  return ['number', 'string', 'bigint'].includes(typeof value) ? Number(value) : NaN;
}

/** As milliseconds these are days of early 1970, and as seconds the years 2001 to 2286. */
function looksLikeSeconds(value: unknown): boolean {
  return numberOf(value) >= 1e9 && numberOf(value) < 1e10;
}

/** 15 or 20260131 is more likely a day than a moment of 1 January 1970. */
function looksLikeDay(value: unknown): boolean {
  const number = numberOf(value);
  return (number >= 1 && number <= 31) || /^(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d$/.test(String(number));
}

/** Epoch milliseconds, or ISO text, which only a time zone can turn into a moment. */
export function readAnchor(value: unknown): number | string | undefined {
  if (looksLikeSeconds(value) || looksLikeDay(value)) return undefined;
  if (typeof value === 'string' && !/^\s*\d{11,}\s*$/.test(value)) {
    // SQL writes a space before the time.
    const text = value.trim().replace(' ', 'T');
    return readIsoDate(text) === undefined ? undefined : text;
  }
  const epochMs = isDate(value) ? value.getTime() : numberOf(value);
  return Number.isInteger(epochMs) && epochMs >= 0 && epochMs <= LATEST_MS ? epochMs : undefined;
}

export function anchorAdvice(value: unknown): string {
  if (looksLikeDay(value))
    return "looks like a day: give a whole date as ISO text, such as '2026-01-31' for the 31st";
  return looksLikeSeconds(value) ? 'looks like epoch seconds: multiply it by 1000' : ANCHOR_ADVICE;
}

/** Turns what `readAnchor` gave into a `localAnchor`. Text without an offset is a local time already. */
export function localAnchorOf(anchor: number | string, timeZone: string): number {
  const zone = timeZoneNamed(timeZone)!;
  if (typeof anchor === 'number') return zone.localTimeOf(anchor);
  const { epochMs, hasOffset } = readIsoDate(anchor)!;
  return hasOffset ? zone.localTimeOf(epochMs) : epochMs;
}
