import { counted } from './numbers';

const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
  ['second', 1000],
  ['millisecond', 1],
] as const;

/** Exact, in the largest unit that divides it: `90 seconds`. */
export function durationInWords(durationMs: number): string {
  const [unit, unitMs] = UNITS.find(([, each]) => durationMs >= each && durationMs % each === 0) ?? UNITS[3];
  return counted(durationMs / unitMs, unit);
}

/** Exact, and as a rules file reads it: `90s`. */
export function durationText(durationMs: number): string {
  const whole = UNITS.slice(0, -1).find(([, unitMs]) => durationMs > 0 && durationMs % unitMs === 0);
  return whole === undefined ? `${durationMs}ms` : `${durationMs / whole[1]}${whole[0][0]}`;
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
