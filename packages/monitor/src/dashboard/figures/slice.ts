import { ClientList } from './client-list';
import { mergeSightings, trimSightings } from './sightings';
import { Step } from './step';
import { type ListName, LISTS, type Period, PERIODS, type Sighting } from './types';

/** The figures of a stretch of time. A slice is never changed, so histories can share it. */
export interface Slice {
  readonly startMs: number;
  /** By the time at which each starts. */
  readonly steps: ReadonlyMap<number, Step>;
  readonly lists: Readonly<Record<ListName, ClientList>>;
  readonly sightings: readonly Sighting[];
}

export const PERIOD_NAMES = Object.keys(PERIODS) as Period[];

export function floorTo(timeMs: number, unitMs: number): number {
  return Math.floor(timeMs / unitMs) * unitMs;
}

export function startOf(period: Period, nowMs: number): number {
  const { stepMs, steps, sliceMs } = PERIODS[period];
  return floorTo(nowMs - (steps - 1) * stepMs, sliceMs);
}

export function eachList<T>(make: (name: ListName) => T): Record<ListName, T> {
  return Object.fromEntries(LISTS.map((name) => [name, make(name)])) as Record<ListName, T>;
}

/** Adds up slices that lie within one slice of `period`. */
export function sumSlices(period: Period, slices: readonly Slice[]): Slice {
  const { stepMs, sliceMs } = PERIODS[period];
  const steps = new Map<number, Step>();
  for (const [timeMs, step] of slices.flatMap((slice) => [...slice.steps])) {
    const startMs = floorTo(timeMs, stepMs);
    if (!steps.has(startMs)) steps.set(startMs, new Step());
    steps.get(startMs)!.add(step);
  }
  return {
    startMs: floorTo(slices[0]!.startMs, sliceMs),
    steps,
    lists: eachList((name) => ClientList.sum(slices.map(({ lists }) => lists[name]))),
    sightings:
      slices.length === 1
        ? slices[0]!.sightings
        : mergeSightings(slices.flatMap(({ sightings }) => sightings)),
  };
}

/** Keeps at most this many rows of each list, and as many sightings. */
export function trimSlice(slice: Slice, most: number): Slice {
  return {
    ...slice,
    lists: eachList((name) => slice.lists[name].trimmed(most)),
    sightings: trimSightings(slice.sightings, most),
  };
}

/** Moves a slice of `period` by whole slices, and its sightings by exactly `byMs`. */
export function shiftSlice(period: Period, slice: Slice, byMs: number): Slice {
  const { sliceMs } = PERIODS[period];
  const wholeMs = Math.round(byMs / sliceMs) * sliceMs;
  return {
    ...slice,
    startMs: slice.startMs + wholeMs,
    steps: new Map([...slice.steps].map(([startMs, step]) => [startMs + wholeMs, step])),
    sightings: slice.sightings.map((each) => ({ ...each, atMs: each.atMs + byMs })),
  };
}
