import { RateLimiterError } from 'rate-limiter-core';
import type { Admin } from 'rate-limiter-limiter/admin';
import { type Reading, READINGS, type Source, type Timing, TIMINGS } from './catalogue';
import { type Sample, Tally } from './tally';

/** A metrics library's side of the work. */
interface Instruments {
  /** Starts the limiter's series of a histogram. */
  recorder(timing: Timing, name: string): (seconds: number) => void;
  /** The limiter is gone; `last` if it leaves none. */
  remove(name: string, last: boolean): void;
}

export function defaultName(admin: Admin): string {
  return admin.rules()[0]?.name ?? 'default';
}

/** The limiters that share one registry or meter, each under its own name. */
export class ExportedLimiters {
  private readonly readersByName = new Map<string, Map<Reading, () => Sample[] | number>>();

  constructor(private readonly instruments: Instruments) {}

  has(name: string): boolean {
    return this.readersByName.has(name);
  }

  /** Returns a function that stops the limiter's export. */
  add(admin: Admin, name: string): () => void {
    if (this.readersByName.has(name)) {
      const message = `The metrics of a limiter named ${JSON.stringify(name)} are exported here already. Give each its own "name", or stop the first.`;
      throw new RateLimiterError('INVALID_OPTION', message, { option: 'name' });
    }
    const removers: (() => void)[] = [];
    const on: Source['on'] = (event, listener) => {
      const remove = admin.on(event, listener);
      removers.push(remove);
      return remove;
    };
    const source = { admin, tally: new Tally(admin), on };
    on('decision', source.tally.count);
    for (const timing of TIMINGS) timing.watch(source, this.instruments.recorder(timing, name));
    const readers = new Map(READINGS.map((reading) => [reading, reading.watch(source)]));
    this.readersByName.set(name, readers);

    return () => {
      if (this.readersByName.get(name) !== readers) return;
      this.readersByName.delete(name);
      for (const remove of removers) remove();
      this.instruments.remove(name, this.readersByName.size === 0);
    };
  }

  /** Limiters are never added up, since two on one store would count its keys twice. */
  read(reading: Reading): Sample[] {
    return [...this.readersByName].flatMap(([limiter, readers]): Sample[] => {
      const values = readers.get(reading)!();
      if (typeof values === 'number') return [[{ limiter }, values]];
      return values.map(([labels, value]) => [{ limiter, ...labels }, value]);
    });
  }
}
