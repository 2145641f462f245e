import { floorTo, PERIOD_NAMES, shiftSlice, type Slice, startOf, sumSlices, trimSlice } from './slice';
import { type Period, PERIODS } from './types';

/** The most rows of each list, and the most clients, that a slice in memory keeps. */
export const MOST_IN_MEMORY = 1000;

export interface FiledSlice {
  readonly period: Period;
  readonly slice: Slice;
}

/** Figures that were taken out of a history. */
export interface Batch {
  readonly open: Slice | undefined;
  readonly filed: readonly FiledSlice[];
}

/** A day of figures in bounded memory. One open slice takes them all, and is filed under each period when it ends. */
export class History {
  private open: Slice | undefined;
  private readonly filed = new Map<string, FiledSlice>();

  get isEmpty(): boolean {
    return this.open === undefined && this.filed.size === 0;
  }

  /** Takes a slice of the shortest period. */
  add(slice: Slice): void {
    const { open } = this;
    if (open?.startMs === slice.startMs) {
      this.open = trimSlice(sumSlices('5m', [open, slice]), MOST_IN_MEMORY);
      return;
    }
    this.open = trimSlice(slice, MOST_IN_MEMORY);
    if (open === undefined) return;
    for (const period of PERIOD_NAMES) this.file(period, open);
    for (const [name, { period, slice: old }] of this.filed) {
      // A slice lies in the future if the clock was set back.
      const isAhead = old.startMs > slice.startMs + PERIODS[period].steps * PERIODS[period].stepMs;
      if (isAhead || old.startMs < startOf(period, slice.startMs)) this.filed.delete(name);
    }
  }

  slices(period: Period): Slice[] {
    const filed = [...this.filed.values()].filter((each) => each.period === period).map(({ slice }) => slice);
    return this.open === undefined ? filed : [...filed, this.open];
  }

  /** Removes the open slice and some of the filed ones. */
  take(mostFiled: number): Batch {
    const { open } = this;
    const taken = [...this.filed].slice(0, mostFiled);
    this.open = undefined;
    for (const [name] of taken) this.filed.delete(name);
    return { open, filed: taken.map(([, filed]) => filed) };
  }

  /** Dates everything anew, by a clock that is `byMs` ahead. */
  shift(byMs: number): void {
    const { open, filed } = this.take(Infinity);
    this.open = open && shiftSlice('5m', open, byMs);
    for (const { period, slice } of filed) this.file(period, shiftSlice(period, slice, byMs));
  }

  private file(period: Period, slice: Slice): void {
    const name = `${period} ${floorTo(slice.startMs, PERIODS[period].sliceMs)}`;
    const earlier = this.filed.get(name)?.slice;
    const sum = sumSlices(period, earlier === undefined ? [slice] : [earlier, slice]);
    this.filed.set(name, { period, slice: trimSlice(sum, MOST_IN_MEMORY) });
  }
}
