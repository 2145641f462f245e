import type { Series } from './report';

const MOST_POINTS = 240;
/** Each divides the next, so points merge without being split. Past a day, steps double. */
const STEPS_MS = [1, 5, 10, 30, 60, 300, 600, 1800, 3600, 10_800, 21_600, 43_200, 86_400].map(
  (s) => s * 1000,
);

/** Counts over time, for a span that is not known in advance. Time must not go back. */
export class Timeline {
  private startMs: number | undefined;
  private stepMs = STEPS_MS[0]!;
  private point = 0;
  /** Admitted, then refused, for each series. */
  private rows: Float64Array[];

  constructor(seriesCount: number) {
    this.rows = Array.from({ length: seriesCount * 2 }, () => new Float64Array(MOST_POINTS));
  }

  advance(nowMs: number): void {
    this.startMs ??= nowMs - (nowMs % this.stepMs);
    while (nowMs >= this.startMs + MOST_POINTS * this.stepMs) this.widen(this.startMs);
    this.point = Math.floor((nowMs - this.startMs) / this.stepMs);
  }

  count(series: number, admitted: boolean): void {
    this.rows[series * 2 + (admitted ? 0 : 1)]![this.point]!++;
  }

  series(series: number): Series {
    const points = (row: number): number[] => [...this.rows[row]!.subarray(0, this.point + 1)];
    const { startMs = 0, stepMs } = this;
    return { startMs, stepMs, admitted: points(series * 2), refused: points(series * 2 + 1) };
  }

  private widen(fromMs: number): void {
    const stepMs = STEPS_MS.find((candidate) => candidate > this.stepMs) ?? this.stepMs * 2;
    const startMs = fromMs - (fromMs % stepMs);
    this.rows = this.rows.map((row) => {
      const wider = new Float64Array(MOST_POINTS);
      row.forEach((count, i) => (wider[Math.floor((fromMs + i * this.stepMs - startMs) / stepMs)]! += count));
      return wider;
    });
    this.startMs = startMs;
    this.stepMs = stepMs;
  }
}
