import { types } from 'node:util';
import { DateTime } from 'luxon';

export const ZONE_ADVICE = "must be an IANA time zone, such as 'Europe/Paris'";
export const ANCHOR_ADVICE = "must be a Date, ISO text such as '2026-01-31T09:30:00Z', or epoch milliseconds";

/** The end of the year 9999. */
const LATEST_MS = 253_402_300_799_999;

/** As milliseconds these are days of early 1970, and as seconds the years 2001 to 2286. */
function looksLikeSeconds(value: unknown): boolean {
  return Number(value) >= 1e9 && Number(value) < 1e10 && !types.isDate(value);
}

/** 15 or 20260131 is more likely a day than a moment of 1 January 1970. */
function looksLikeDay(value: unknown): boolean {
  const number = types.isDate(value) ? NaN : Number(value);
  return (number >= 1 && number <= 31) || /^(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d$/.test(String(number));
}

/** Epoch milliseconds, or ISO text, which only a time zone can turn into a moment. */
export function readAnchor(value: unknown): number | string | undefined {
  if (looksLikeSeconds(value) || looksLikeDay(value)) return undefined;
  if (typeof value === 'string' && !/^\s*\d{11,}\s*$/.test(value)) {
    // SQL writes a space before the time.
    const text = value.trim().replace(' ', 'T');
    return /^\d{4}-\d\d-\d\d/.test(text) &&
      text.length <= 64 &&
      DateTime.fromISO(text, { zone: 'UTC' }).isValid
      ? text
      : undefined;
  }
  const isTime = types.isDate(value) || ['number', 'string', 'bigint'].includes(typeof value);
  const epochMs = isTime ? Number(value) : NaN;
  return Number.isInteger(epochMs) && epochMs >= 0 && epochMs <= LATEST_MS ? epochMs : undefined;
}

export function anchorAdvice(value: unknown): string {
  return looksLikeSeconds(value) ? 'looks like epoch seconds: multiply it by 1000' : ANCHOR_ADVICE;
}
