import { floorTo, PERIOD_NAMES, shiftSlice, type Slice, startOf, sumSlices, trimSlice } from './slice';
import { type Period, PERIODS } from './types';

/** The most rows of each list, and the most clients, that a slice in memory keeps. Adding slices pauses the process. */
export const MOST_IN_MEMORY = 500;

export interface FiledSlice {
  readonly period: Period;
  readonly slice: Slice;
}

/** Figures that were taken out of a history. */
export interface Batch {
  readonly open: readonly Slice[];
  readonly filed: readonly FiledSlice[];
}

/** A slice stays open for as long again after its end, since the processes report it at different times. */
export function isOpen(startMs: number, nowMs: number): boolean {
  const { sliceMs } = PERIODS['5m'];
  return nowMs >= startMs - sliceMs && nowMs < startMs + 2 * sliceMs;
}

/** A day of figures in bounded memory. They go into a short open slice, which is later filed under each period. */
export class History {
  private readonly open = new Map<number, Slice>();
  private readonly filed = new Map<string, FiledSlice>();

  get isEmpty(): boolean {
    return this.open.size === 0 && this.filed.size === 0;
  }

  /** Takes a slice of the shortest period. */
  add(slice: Slice): void {
    const earlier = this.open.get(slice.startMs);
    const sum = earlier === undefined ? slice : sumSlices('5m', [earlier, slice]);
    this.open.set(slice.startMs, trimSlice(sum, MOST_IN_MEMORY));
    if (earlier === undefined) this.advanceTo(slice.startMs);
  }

  slices(period: Period): Slice[] {
    const filed = [...this.filed.values()].filter((each) => each.period === period);
    return [...filed.map(({ slice }) => slice), ...this.open.values()];
  }

  /** Removes the open slices and some of the filed ones. */
  take(mostFiled: number): Batch {
    const open = [...this.open.values()];
    const taken = [...this.filed].slice(0, mostFiled);
    this.open.clear();
    for (const [name] of taken) this.filed.delete(name);
    return { open, filed: taken.map(([, filed]) => filed) };
  }

  /** Dates everything anew, by a clock that is `byMs` ahead. */
  shift(byMs: number): void {
    const { open, filed } = this.take(Infinity);
    for (const { period, slice } of filed) this.file(period, shiftSlice(period, slice, byMs));
    for (const slice of open) this.add(shiftSlice('5m', slice, byMs));
  }

  private advanceTo(nowMs: number): void {
    for (const [startMs, slice] of this.open) {
      if (isOpen(startMs, nowMs)) continue;
      this.open.delete(startMs);
      for (const period of PERIOD_NAMES) this.file(period, slice);
    }
    for (const [name, { period, slice }] of this.filed) {
      // A slice lies in the future if the clock was set back.
      const isAhead = startOf(period, slice.startMs) > nowMs;
      if (isAhead || slice.startMs < startOf(period, nowMs)) this.filed.delete(name);
    }
  }

  private file(period: Period, slice: Slice): void {
    const name = `${period} ${floorTo(slice.startMs, PERIODS[period].sliceMs)}`;
    const earlier = this.filed.get(name)?.slice;
    const sum = sumSlices(period, earlier === undefined ? [slice] : [earlier, slice]);
    this.filed.set(name, { period, slice: trimSlice(sum, MOST_IN_MEMORY) });
  }
}
