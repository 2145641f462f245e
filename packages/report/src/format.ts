// Numbers, durations and lists as people read them. Pages import this file too, so it imports nothing.

const DAY_MS = 86_400_000;
const HOUR_MS = 3_600_000;
const UNITS = [
  ['day', DAY_MS],
  ['hour', HOUR_MS],
  ['minute', 60_000],
  ['second', 1000],
  ['millisecond', 1],
] as const;
const MOST_NAMED = 5;

export function formatCount(count: number): string {
  return count.toLocaleString('en-US');
}

export function formatLimit(limit: number | 'unlimited'): string {
  return limit === 'unlimited' || limit === Infinity ? 'unlimited' : formatCount(limit);
}

/** Of a share from 0 to 1. Rounding does not turn "a few" into "none", or "most" into "all". */
export function formatPercent(share: number): string {
  if (share > 0.999 && share < 1) return '>99.9%';
  return `${(share * 100).toFixed(share > 0 && share < 0.001 ? 4 : 1)}%`;
}

/** Such as `1 client` or `2 clients`. */
export function counted(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/** Exact, in the largest unit that divides it: `90 seconds`. */
export function formatDuration(durationMs: number): string {
  const [unit, unitMs] = UNITS.find(([, each]) => durationMs >= each && durationMs % each === 0) ?? UNITS[3];
  return counted(durationMs / unitMs, unit);
}

/** Exact, and as a rules file reads it: `90s`. */
export function durationText(durationMs: number): string {
  const whole = UNITS.slice(0, -1).find(([, unitMs]) => durationMs > 0 && durationMs % unitMs === 0);
  return whole === undefined ? `${durationMs}ms` : `${durationMs / whole[1]}${whole[0][0]}`;
}

/** A wait, rounded up so that it is never too short: `1h 5m 3s`. */
export function timeLeft(leftMs: number, stepMs = 1000): string {
  const wholeMs = Math.ceil(leftMs / stepMs) * stepMs;
  const parts = UNITS.slice(0, -1).flatMap(([unit, unitMs], i) => {
    const count = Math.floor((wholeMs % (UNITS[i - 1]?.[1] ?? Infinity)) / unitMs);
    return count > 0 ? [`${count}${unit[0]}`] : [];
  });
  return parts.join(' ') || '0s';
}

/** As `timeLeft`, in at most two units. */
export function roughly(leftMs: number): string {
  return timeLeft(leftMs, leftMs > DAY_MS ? HOUR_MS : leftMs > HOUR_MS ? 60_000 : 1000);
}

/** In UTC, to the second. */
export function formatTime(timeMs: number): string {
  return new Date(timeMs).toISOString().slice(0, -5).replace('T', ' ');
}

export function allOf(items: readonly string[]): string {
  return new Intl.ListFormat('en-GB').format(items);
}

export function anyOf(items: readonly string[]): string {
  return new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(items);
}

/** Such as `"a", "b" and "c"`, with each name once. */
export function quoted(names: readonly string[]): string {
  const all = [...new Set(names)].map((name) => `"${name}"`);
  if (all.length > MOST_NAMED + 1) all.splice(MOST_NAMED, Infinity, `${all.length - MOST_NAMED} more`);
  return allOf(all);
}
