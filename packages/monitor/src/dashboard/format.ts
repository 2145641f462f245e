const UNITS_MS = { d: 86_400_000, h: 3_600_000, min: 60_000, s: 1000, ms: 1 };
const MOST_NAMED = 5;

export function formatCount(count: number): string {
  return count.toLocaleString('en-US');
}

/** Such as `1 h 30 min`, cut to the largest `mostUnits`. */
export function formatDuration(durationMs: number, mostUnits = 2): string {
  let leftMs = durationMs;
  const parts = Object.entries(UNITS_MS).flatMap(([unit, unitMs]) => {
    const count = Math.floor(leftMs / unitMs);
    leftMs -= count * unitMs;
    return count > 0 ? [`${count} ${unit}`] : [];
  });
  return parts.slice(0, mostUnits).join(' ') || '0 s';
}

/** A wait, rounded up so that it is never too short. */
export function roughly(durationMs: number): string {
  const unitMs = durationMs > UNITS_MS.d ? UNITS_MS.h : durationMs > UNITS_MS.h ? UNITS_MS.min : UNITS_MS.s;
  return formatDuration(Math.ceil(durationMs / unitMs) * unitMs);
}

export function formatLimit(limit: number | 'unlimited'): string {
  return limit === 'unlimited' ? limit : formatCount(limit);
}

/** Such as `1 client` or `2 clients`. */
export function counted(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/** Such as `"a", "b" and "c"`, with each name once. */
export function quoted(names: readonly string[]): string {
  const all = [...new Set(names)].map((name) => `"${name}"`);
  if (all.length > MOST_NAMED + 1) all.splice(MOST_NAMED, Infinity, `${all.length - MOST_NAMED} more`);
  return [all.slice(0, -1).join(', '), all.at(-1)].filter(Boolean).join(' and ');
}
