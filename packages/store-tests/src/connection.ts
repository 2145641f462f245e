import { toError } from 'rate-limiter-core';
import { show } from 'rate-limiter-core/options';
import { platform, sleep } from 'rate-limiter-core/platform';
import type { StoreBackend, StoreRow } from 'rate-limiter-store';
import { check, differenceOf, Finding } from './findings';

type Change = Parameters<StoreBackend['transact']>[1];
type Outcome = 'done' | 'conflict';

const LONGEST_PAUSE_MS = 50;

export const WROTE_IN_CONFLICT =
  "transact() answered 'conflict', but it had written rows, so the retry would count twice. Answer 'conflict' only " +
  'if it is certain that no row was written. If the outcome of a commit is unknown, reject.';

/** Calls the user's code, and waits no longer than `timeoutMs`. */
export function bounded<T>(
  what: string,
  timeoutMs: number,
  call: (abort: AbortController) => T | PromiseLike<T>,
): Promise<T> {
  const abort = new AbortController();
  return new Promise((resolve, reject) => {
    const cancel = platform.clock.after(timeoutMs, () => {
      const advice =
        'See that the database is up, and that every transaction frees its locks, however it ends.';
      reject(new Finding(`${what} did not answer within ${timeoutMs} ms. ${advice}`));
      abort.abort();
    });
    new Promise<T>((answer) => answer(call(abort)))
      .then(resolve, (cause: unknown) =>
        reject(new Error(`${what} failed: ${toError(cause).message}`, { cause })),
      )
      .finally(cancel);
  });
}

/** One backend, called as the store calls it. */
export class Connection {
  readonly maxRows: number;

  constructor(
    readonly backend: StoreBackend,
    private readonly timeoutMs: number,
  ) {
    for (const method of ['transact', 'list'] as const)
      check(
        typeof (backend as StoreBackend | undefined)?.[method] === 'function',
        `connect() gave something without ${method}(). Give the object that you pass to defineStore(), not the store.`,
      );
    this.maxRows = backend.maxRows ?? Infinity;
    check(this.maxRows >= 3, `maxRows is ${show(backend.maxRows)}. It must be at least 3, or left out.`);
  }

  /** One call of `transact`. `change` can abort its signal. */
  async attempt(
    ids: readonly string[],
    change: (rows: readonly StoreRow[], nowMs: number, abort: AbortController) => readonly StoreRow[],
    readOnly = false,
  ): Promise<Outcome> {
    let called = false;
    let listed = true;
    const outcome: unknown = await bounded('transact()', this.timeoutMs, (abort) => {
      const checked: Change = (rows, nowMs) => {
        [called, listed] = [true, Array.isArray(rows) && rows.every((row: unknown) => Boolean(row))];
        return listed ? change(rows, nowMs, abort) : [];
      };
      return this.backend.transact(ids.toSorted(), checked, { signal: abort.signal, readOnly });
    });
    check(listed, 'change() was given no array of rows. Leave out the rows that do not exist.');
    check(
      outcome === 'done' || outcome === 'conflict',
      `transact() answered ${show(outcome)}. It must answer 'done' or 'conflict'.`,
    );
    check(
      called || outcome === 'conflict',
      "transact() answered 'done' without calling change(). Always call it.",
    );
    return outcome;
  }

  /** Tries again after each conflict. */
  async transact(ids: readonly string[], change: Change, readOnly = false): Promise<void> {
    const endMs = platform.clock.nowMs() + this.timeoutMs;
    for (let tries = 1; (await this.attempt(ids, change, readOnly)) === 'conflict'; tries++) {
      check(
        platform.clock.nowMs() < endMs,
        `transact() answered 'conflict' for ${this.timeoutMs} ms. Answer it only if another transaction was in the ` +
          'way, and reject on any other failure.',
      );
      await sleep(platform.randomInt(Math.min(2 ** tries, LONGEST_PAUSE_MS)));
    }
  }

  async read(ids: readonly string[], readOnly = true): Promise<StoreRow[]> {
    const found: StoreRow[] = [];
    for (const part of this.partsOf(ids)) {
      let last: readonly StoreRow[] = [];
      await this.transact(part, (rows) => ((last = rows), []), readOnly);
      found.push(...last);
    }
    return found;
  }

  async time(id: string): Promise<number> {
    let last = NaN;
    await this.transact([id], (_, nowMs) => ((last = nowMs), []), true);
    return last;
  }

  /** Each row must differ from the one that it replaces. `readIds` are named too, but not written. */
  async write(rows: readonly StoreRow[], readIds: readonly string[] = []): Promise<void> {
    for (const part of this.partsOf(rows)) {
      let [calls, repeated] = [0, false];
      await this.transact([...part.map(({ id }) => id), ...readIds], (stored) => {
        repeated ||= calls++ > 0 && part.some((row) => stored.some((old) => !differenceOf(row, old)));
        return repeated ? [] : part;
      });
      check(!repeated, WROTE_IN_CONFLICT);
    }
  }

  async list(options: {
    afterId: string;
    limit: number;
    blockedOnly: boolean;
  }): Promise<readonly StoreRow[]> {
    const rows = await bounded('list()', this.timeoutMs, ({ signal }) =>
      this.backend.list({ ...options, signal }),
    );
    check(Array.isArray(rows), `list() answered ${show(rows)}. It must answer an array of rows.`);
    return rows as readonly StoreRow[];
  }

  deleteExpired(limit: number): Promise<number | void> {
    return bounded('deleteExpired()', this.timeoutMs, ({ signal }) =>
      this.backend.deleteExpired!({ limit, signal }),
    );
  }

  private *partsOf<T>(items: readonly T[]): Generator<T[]> {
    for (let start = 0; start < items.length; start += this.maxRows)
      yield items.slice(start, start + this.maxRows);
  }
}
