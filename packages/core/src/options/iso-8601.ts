// ISO 8601 has more spellings than `Date.parse` and `ms` take, so this file rewrites them into ones that they do.
// A date library would add 70 kB to an app's bundle. The tests compare the results with Luxon's.
import ms from 'ms';

/** A whole date, with or without a time and an offset. A month or a week alone names no day. */
const DATE =
  /^(\d{4}-\d\d-\d\d)(?:T(?=[\d:.,]{2,30}(?![\d:.,]))(\d\d)(?::?(\d\d)(?::?(\d\d)(?:[.,](\d+))?)?)?(Z|([+-])(\d\d)(?::?(\d\d))?)?)?$/i;

const NUMBER = '\\d{1,20}(?:\\.\\d{1,20})?';
const ZERO = '0{1,20}(?:\\.0{1,20})?';
/** Months and years have no fixed length, so they must be zero. */
const DURATION = new RegExp(
  `^P(?:${ZERO}Y)?(?:${ZERO}M)?(${NUMBER}W)?(${NUMBER}D)?(?:T(${NUMBER}H)?(${NUMBER}M)?(?:(${NUMBER})S)?)?$`,
  'i',
);

export interface IsoDate {
  /** Text without an offset is read as UTC. */
  readonly epochMs: number;
  readonly hasOffset: boolean;
}

/** Digits beyond the third are dropped. */
function fractionMs(digits = '0'): number {
  return Math.floor(Number(`0.${digits}`) * 1000);
}

export function readIsoDate(text: string): IsoDate | undefined {
  const parts = DATE.exec(text);
  if (parts === null) return undefined;
  const [, day, hour = '00', minute = '00', second = '00', fraction, offset, sign, hours = 0, minutes = 0] =
    parts;
  const millis = String(fractionMs(fraction)).padStart(3, '0');
  const localMs = Date.parse(`${day}T${hour}:${minute}:${second}.${millis}Z`);
  // `Date` turns 30 February into a day of March.
  const dayExists = new Date(day!).getUTCDate() === Number(day!.slice(-2));
  if (Number.isNaN(localMs) || millis.length > 3 || !dayExists) return undefined;
  const offsetMs = (Number(hours) * 60 + Number(minutes)) * 60_000;
  return { epochMs: sign === '-' ? localMs + offsetMs : localMs - offsetMs, hasOffset: offset !== undefined };
}

/** NaN for text that is no duration of a fixed length. */
export function isoDurationMs(text: string): number {
  const parts = DURATION.exec(text);
  if (parts === null) return NaN;
  const [seconds, fraction] = (parts[5] ?? '0').split('.');
  return parts
    .slice(1, 5)
    .reduce(
      (sumMs, part = '0') => sumMs + ms(part as ms.StringValue),
      Number(seconds) * 1000 + fractionMs(fraction),
    );
}
