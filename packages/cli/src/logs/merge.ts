import { Failure } from '../failure';
import type { Entry, LineReader } from './entry';
import { FORMATS_ADVICE } from './explain';
import type { LogFile } from './log-file';

/** How long requests are held back, in case an earlier one follows. */
interface Holding {
  readonly spanMs: number;
  /** Held whatever their span, so that a small log may be in any order. */
  readonly leastRequests: number;
  /** Never exceeded for long, whatever the span. */
  readonly mostBytes: number;
}

const HOLDING: Holding = { spanMs: 5 * 60_000, leastRequests: 20_000, mostBytes: 128 * 2 ** 20 };
const ENTRY_BYTES = 128;

function bytesOf({ facts }: Entry): number {
  return facts.reduce((bytes, fact) => bytes + 40 + (fact?.length ?? 0), ENTRY_BYTES);
}

function byTime(a: Entry, b: Entry): number {
  return a.timeMs - b.timeMs || a.file - b.file;
}

/** The requests of all logs in order of time, in batches. Ties keep the order of files, and of lines in a file. */
export async function* inTimeOrder(
  files: readonly LogFile[],
  read: LineReader,
  { spanMs, leastRequests, mostBytes }: Holding = HOLDING,
): AsyncGenerator<Entry[]> {
  const reachedMs = files.map(() => -Infinity);
  const held: Entry[] = [];
  let heldBytes = 0;
  let sortAt = leastRequests * 2;

  function release(horizonMs: number): Entry[] {
    // The sort is stable, and close to linear on what is nearly in order.
    held.sort(byTime);
    let count = 0;
    for (; count < held.length; count++) {
      const isDue = held[count]!.timeMs < horizonMs && held.length - count > leastRequests;
      if (!isDue && heldBytes <= mostBytes * 0.75) break;
      heldBytes -= bytesOf(held[count]!);
    }
    sortAt = Math.max(leastRequests * 2, (held.length - count) * 1.5);
    return held.splice(0, count);
  }

  try {
    // Always the file that is furthest behind, so rotated files are read in turn and parallel ones in step.
    for (let behindMs = -Infinity; behindMs < Infinity; behindMs = Math.min(...reachedMs)) {
      if (held.length >= sortAt || heldBytes > mostBytes) yield release(behindMs - spanMs);
      const file = reachedMs.indexOf(behindMs);
      const entries = await files[file]!.next(read);
      if (entries?.length === 0) continue;
      // A chunk's earliest time, so that one line from the future does not release everything.
      let earliestMs = Infinity;
      for (const entry of entries ?? []) {
        entry.file = file;
        earliestMs = Math.min(earliestMs, entry.timeMs);
        heldBytes += bytesOf(entry);
        held.push(entry);
      }
      reachedMs[file] = earliestMs;
    }
  } finally {
    for (const file of files) file.close();
  }
  if (files.every(({ requests }) => requests === 0)) {
    throw new Failure(`${files.map(({ label }) => label).join(', ')}: The log is empty. ${FORMATS_ADVICE}`);
  }
  yield held.sort(byTime);
}
