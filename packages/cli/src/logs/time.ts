// By hand, because a date library takes longer over one time than replay may spend on a whole line.

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const CLOCK = String.raw`([01]\d|2[0-3]):([0-5]\d):([0-5]\d|60)(?:[.,](\d+))? ?(?:Z|UTC|([+-])([01]\d):?([0-5]\d)?)?$`;
const DAY_FIRST = new RegExp(String.raw`^(\d\d?)/([a-z]{3})/(\d{4}):${CLOCK}`, 'i');
const YEAR_FIRST = new RegExp(String.raw`^(\d{4})[-/](\d\d)[-/](\d\d)[T ]${CLOCK}`, 'i');
const EPOCH = /^\d+(?:\.\d+)?$/;

/** Seconds, milliseconds, microseconds and nanoseconds do not overlap from 1973 to 5138. */
function fromEpoch(value: number): number | undefined {
  const timeMs = value < 1e11 ? value * 1e3 : value < 1e14 ? value : value < 1e17 ? value / 1e3 : value / 1e6;
  // The nearest double to x.217 s may lie just below it.
  return timeMs >= 1e11 && timeMs < 1e14 ? Math.floor(timeMs + 0.001) : undefined;
}

function fromParts(year: number, month: number, day: number, parts: RegExpExecArray): number | undefined {
  const midnightMs = Date.UTC(year, month, day);
  if (year < 1970 || month < 0 || month > 11 || day < 1 || midnightMs >= Date.UTC(year, month + 1))
    return undefined;
  const [, , , , hours, minutes, seconds, fraction = '', sign, zoneHours = 0, zoneMinutes = 0] = parts;
  const offsetMinutes = (Number(zoneHours) * 60 + Number(zoneMinutes)) * (sign === '-' ? -1 : 1);
  const daySeconds = (Number(hours) * 60 + Number(minutes) - offsetMinutes) * 60 + Number(seconds);
  return midnightMs + daySeconds * 1000 + Number(fraction.slice(0, 3).padEnd(3, '0'));
}

function fromText(text: string): number | undefined {
  let parts = DAY_FIRST.exec(text);
  if (parts)
    return fromParts(Number(parts[3]), MONTHS.indexOf(parts[2]!.toLowerCase()), Number(parts[1]), parts);
  parts = YEAR_FIRST.exec(text);
  if (parts) return fromParts(Number(parts[1]), Number(parts[2]) - 1, Number(parts[3]), parts);
  return EPOCH.test(text) ? fromEpoch(Number(text)) : undefined;
}

/** Whether a value that `readTime` takes has no part of a second. */
export function hasWholeSeconds(value: unknown): boolean {
  return !/[.,]|^\d{12}/.test(String(value));
}

let lastText = '';
let lastMs: number | undefined;

/** Epoch milliseconds from `29/Jan/2025:00:00:13 +0000`, ISO 8601 or a Unix time. No zone means UTC. */
export function readTime(value: unknown): number | undefined {
  if (typeof value === 'number') return fromEpoch(value);
  if (typeof value !== 'string') return undefined;
  // A busy log repeats one second many times.
  if (value !== lastText) lastMs = fromText((lastText = value));
  return lastMs;
}
