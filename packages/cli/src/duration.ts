const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
  ['second', 1000],
  ['millisecond', 1],
] as const;

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
}

/** Exact, in the largest unit that divides it: `90 seconds`. */
export function durationInWords(durationMs: number): string {
  const [unit, unitMs] = UNITS.find(([, each]) => durationMs >= each && durationMs % each === 0) ?? UNITS[3];
  return counted(durationMs / unitMs, unit);
}

/** Rounded up to a second: `1h 5m 3s`. */
export function timeLeft(leftMs: number): string {
  const wholeMs = Math.ceil(leftMs / 1000) * 1000;
  const parts = UNITS.slice(0, -1).flatMap(([unit, unitMs], i) => {
    const count = Math.floor((wholeMs % (UNITS[i - 1]?.[1] ?? Infinity)) / unitMs);
    return count > 0 ? [`${count}${unit[0]}`] : [];
  });
  return parts.join(' ') || '0s';
}
