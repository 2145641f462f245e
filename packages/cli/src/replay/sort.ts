// An external merge sort by time. It is stable, so requests with the same time keep the order that they were read in.
import type { Entry } from '../logs/entry';
import { bytesOf, pack, unpack } from './packing';
import type { Spool, Stored } from './spool';

/** Blocks of packed requests, in order of time. */
export type Run = readonly Stored[];

type Batches = AsyncIterable<readonly Entry[]> | Iterable<readonly Entry[]>;

export interface SortLimits {
  /** What is sorted in memory at once. */
  readonly runBytes: number;
  /** A merge holds one block of each run. */
  readonly blockBytes: number;
  readonly mostRuns: number;
}

/** Short runs let requests die young, which spares the garbage collector more than the wider merge costs. */
const LIMITS: SortLimits = { runBytes: 2 ** 21, blockBytes: 2 ** 17, mostRuns: 512 };
const BATCH_REQUESTS = 500;

async function* inPiecesOf(mostBytes: number, batches: Batches): AsyncGenerator<Entry[]> {
  let piece: Entry[] = [];
  let bytes = 0;
  for await (const entries of batches) {
    for (const entry of entries) {
      piece.push(entry);
      bytes += bytesOf(entry);
      if (bytes < mostBytes) continue;
      yield piece;
      [piece, bytes] = [[], 0];
    }
  }
  if (piece.length > 0) yield piece;
}

/** Sorts the requests into so few runs that they can be merged at once. */
export async function sortedRuns(batches: Batches, spool: Spool, limits = LIMITS): Promise<Run[]> {
  async function store(sorted: Batches): Promise<Run> {
    const run: Stored[] = [];
    for await (const block of inPiecesOf(limits.blockBytes, sorted)) run.push(await spool.store(pack(block)));
    return run;
  }

  let runs: Run[] = [];
  for await (const entries of inPiecesOf(limits.runBytes, batches))
    runs.push(await store([entries.sort((a, b) => a.timeMs - b.timeMs)]));
  while (runs.length > limits.mostRuns) {
    const longer: Run[] = [];
    while (runs.length > 0) longer.push(await store(merged(runs.splice(0, limits.mostRuns))));
    runs = longer;
  }
  return runs;
}

/** A place in a run. */
class Cursor {
  entries: Entry[] = [];
  at = 0;
  private block = 0;

  constructor(
    private readonly run: Run,
    private readonly rank: number,
  ) {}

  /** Answers `false` at the end of the run. */
  async nextBlock(): Promise<boolean> {
    const read = this.run[this.block++];
    [this.entries, this.at] = [read === undefined ? [] : unpack(await read()), 0];
    return read !== undefined;
  }

  compare(other: Cursor): number {
    return this.entries[this.at]!.timeMs - other.entries[other.at]!.timeMs || this.rank - other.rank;
  }
}

/** The requests of all the runs in order of time, in batches. */
export async function* merged(runs: readonly Run[]): AsyncGenerator<Entry[]> {
  const cursors = runs.map((run, rank) => new Cursor(run, rank));
  for (const cursor of cursors) await cursor.nextBlock();
  cursors.sort((a, b) => a.compare(b));
  let batch: Entry[] = [];
  while (cursors.length > 0) {
    const first = cursors[0]!;
    if (batch.push(first.entries[first.at++]!) === BATCH_REQUESTS) {
      yield batch;
      batch = [];
    }
    if (first.at === first.entries.length && !(await first.nextBlock())) cursors.shift();
    // Only the first cursor has moved, and in a log that is nearly in order it stays first.
    else {
      for (let i = 1; i < cursors.length && cursors[i]!.compare(first) < 0; i++) {
        cursors[i - 1] = cursors[i]!;
        cursors[i] = first;
      }
    }
  }
  yield batch;
}
