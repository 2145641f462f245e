import type { Entry, Need } from '../logs/entry';
import { merged, type Run, sortedRuns } from './sort';
import type { Spool } from './spool';

/** Requests in order of time. They can be played many times, though a pipe can be read only once. */
export class Recording {
  private constructor(
    /** What the facts of each entry are. */
    readonly needs: readonly Need[],
    readonly count: number,
    private readonly runs: readonly Run[],
    private readonly spool: Spool,
  ) {}

  /** The requests may come in any order. */
  static async of(needs: readonly Need[], batches: AsyncIterable<Entry[]>, spool: Spool): Promise<Recording> {
    let count = 0;
    async function* counted(): AsyncGenerator<Entry[]> {
      for await (const entries of batches) {
        count += entries.length;
        yield entries;
      }
    }
    const runs = await sortedRuns(counted(), spool);
    return new Recording(needs, count, runs, spool);
  }

  first(count: number): Recording {
    return new Recording(this.needs, count, this.runs, this.spool);
  }

  /** Records the requests that `keeps` picks. It sees each once, in order. */
  filter(keeps: (entry: Entry) => boolean): Promise<Recording> {
    async function* kept(batches: AsyncIterable<Entry[]>): AsyncGenerator<Entry[]> {
      for await (const entries of batches) yield entries.filter(keeps);
    }
    return Recording.of(this.needs, kept(this.batches()), this.spool);
  }

  async *batches(): AsyncGenerator<Entry[]> {
    let left = this.count;
    for await (const entries of merged(this.runs)) {
      yield entries.slice(0, left);
      left -= entries.length;
      if (left <= 0) return;
    }
  }
}
