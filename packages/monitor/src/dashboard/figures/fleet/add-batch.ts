import type { DocumentWrite } from 'rate-limiter-core';
import { type Batch, isOpen } from '../history';
import { floorTo, PERIOD_NAMES, shiftSlice, type Slice, startOf, sumSlices } from '../slice';
import { type Period, PERIODS } from '../types';
import { LIFE_MS } from './format';
import { type SliceEntry, sliceName } from './head';
import { decodeSlice, encodeSlice } from './slice-format';

type Place = Omit<SliceEntry, 'revision'>;

export interface SliceChanges {
  readonly writes: readonly DocumentWrite[];
  readonly slices: readonly SliceEntry[];
  /** Whether a stored slice was missing or damaged. */
  readonly lost: boolean;
}

export interface StoredFigures {
  readonly limiterId: string;
  readonly slices: readonly SliceEntry[];
  readonly nowMs: number;
  readonly read: (names: readonly string[]) => Promise<readonly (string | undefined)[]>;
}

/** Where a slice is added: to the open one of its time, or else under each period that still covers it. */
function placesOf(startMs: number, nowMs: number, periods?: readonly Period[]): Place[] {
  if (periods === undefined && isOpen(startMs, nowMs)) return [{ kind: 'open', startMs }];
  return (periods ?? PERIOD_NAMES)
    .filter((period) => startMs >= startOf(period, nowMs))
    .map((kind) => ({ kind, startMs: floorTo(startMs, PERIODS[kind].sliceMs) }));
}

/** A process whose clock has jumped must not leave figures in the future, where they would never age. */
function notAfter(period: Period, slice: Slice, nowMs: number): Slice {
  const latestMs = floorTo(nowMs, PERIODS[period].sliceMs);
  return slice.startMs > latestMs ? shiftSlice(period, slice, latestMs - slice.startMs) : slice;
}

function lifeOf({ kind, startMs }: Place, nowMs: number): number {
  // If every process stops, an open slice is not filed, and has to serve the longest period.
  if (kind === 'open') return LIFE_MS;
  const { sliceMs, stepMs, steps } = PERIODS[kind];
  return Math.min(LIFE_MS, Math.ceil(startMs + sliceMs + steps * stepMs - nowMs));
}

/** The writes that add a batch to the stored figures, and that file the open slices whose time is up. */
export async function addBatch(
  { limiterId, slices, nowMs, read }: StoredFigures,
  batch: Batch,
  revision: string,
): Promise<SliceChanges> {
  const nameOf = (place: Place): string => sliceName(limiterId, place);
  const ended = slices.filter(({ kind, startMs }) => kind === 'open' && !isOpen(startMs, nowMs));
  const kept = slices.filter((entry) =>
    entry.kind === 'open' ? !ended.includes(entry) : entry.startMs >= startOf(entry.kind, nowMs),
  );

  const targets = new Map<string, { place: Place; parts: Slice[] }>();
  const target = (place: Place): Slice[] => {
    if (!targets.has(nameOf(place))) targets.set(nameOf(place), { place, parts: [] });
    return targets.get(nameOf(place))!.parts;
  };
  for (const slice of batch.open.map((each) => notAfter('5m', each, nowMs)))
    for (const place of placesOf(slice.startMs, nowMs)) target(place).push(slice);
  for (const { period, slice: filed } of batch.filed) {
    const slice = notAfter(period, filed, nowMs);
    for (const place of placesOf(slice.startMs, nowMs, [period])) target(place).push(slice);
  }
  const toFile = ended.filter(({ startMs }) => placesOf(startMs, nowMs).length > 0);
  for (const { startMs } of toFile) placesOf(startMs, nowMs).forEach(target);

  const toRead = [...kept.filter((entry) => targets.has(nameOf(entry))), ...toFile];
  const texts = toRead.length === 0 ? [] : await read(toRead.map(nameOf));
  let lost = false;
  for (const [i, entry] of toRead.entries()) {
    const slice = decodeSlice(entry.startMs, texts[i]);
    if (slice === undefined) lost = true;
    // The stored figures go first, so that a newer label replaces theirs.
    else
      for (const place of toFile.includes(entry) ? placesOf(entry.startMs, nowMs) : [entry])
        target(place).unshift(slice);
  }

  const filled = [...targets.values()].filter(({ parts }) => parts.length > 0);
  return {
    writes: [
      ...ended.map((entry) => ({ name: nameOf(entry), text: undefined })),
      ...filled.map(({ place, parts }) => ({
        name: nameOf(place),
        text: encodeSlice(place.kind, sumSlices(place.kind === 'open' ? '5m' : place.kind, parts)),
        lifeMs: lifeOf(place, nowMs),
      })),
    ],
    slices: [
      ...kept.filter((entry) => !targets.has(nameOf(entry))),
      ...filled.map(({ place: { kind, startMs } }) => ({ kind, startMs, revision })),
    ],
    lost,
  };
}
