import { Entry, type Fact, type Need } from '../../logs/entry';
import type { Requests } from '../requests';
import type { Spool } from './spool';

const BATCH_REQUESTS = 500;

/** JSON would turn `undefined` into `null`, which means something else, so 0 stands for it. */
type Row = [timeMs: number, ip: string, facts: (Fact | 0)[]];

function rowOf({ timeMs, ip, facts }: Entry): Row {
  return [timeMs, ip, facts.map((fact) => (fact === undefined ? 0 : fact))];
}

function entryOf([timeMs, ip, facts]: Row): Entry {
  return new Entry(
    timeMs,
    ip,
    facts.map((fact) => (fact === 0 ? undefined : fact)),
  );
}

/** Requests that can be played many times, though a pipe can be read only once. */
export class Recording implements Requests {
  private constructor(
    readonly needs: readonly Need[],
    readonly count: number,
    private readonly spool: Spool,
  ) {}

  static async of(requests: Requests, spool: Spool): Promise<Recording> {
    let count = 0;
    for await (const entries of requests.batches()) {
      count += entries.length;
      for (let i = 0; i < entries.length; i += BATCH_REQUESTS)
        await spool.add(JSON.stringify(entries.slice(i, i + BATCH_REQUESTS).map(rowOf)));
    }
    return new Recording(requests.needs, count, spool);
  }

  first(count: number): Recording {
    return new Recording(this.needs, count, this.spool);
  }

  async *batches(): AsyncGenerator<Entry[]> {
    let left = this.count;
    for await (const text of this.spool.texts()) {
      const entries = (JSON.parse(text) as Row[]).slice(0, left).map(entryOf);
      yield entries;
      left -= entries.length;
      if (left === 0) return;
    }
  }
}
