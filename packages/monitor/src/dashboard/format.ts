const UNITS_MS = { d: 86_400_000, h: 3_600_000, min: 60_000, s: 1000, ms: 1 };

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
