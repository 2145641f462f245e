import type { StoreRow } from 'rate-limiter-store';
import { type Connection, WROTE_IN_CONFLICT } from '../connection';
import { all, check } from '../findings';
import type { Case, Trial } from '../trial';

const RACERS = 4;
const ROUNDS = 10;
const EMPTY = { state: '[]' };
const LOCK = "Lock the rows before reading them, or answer 'conflict' if one has changed since it was read.";
const LOCK_NEW =
  'A lock on a row that does not exist often locks nothing. Insert it first and then lock it, or answer ' +
  "'conflict' if another transaction has created it.";

/** Every call of `change` adds a number of its own to its rows, so the rows show exactly which calls were written. */
class Ledger {
  private calls = 0;
  private readonly committed = new Map<string, number[]>();

  constructor(private readonly trial: Trial) {}

  async add(connection: Connection, ids: readonly string[]): Promise<void> {
    let call = 0;
    await connection.transact(ids, (rows) => {
      call = ++this.calls;
      return ids.map((id) => this.trial.row(id, { state: JSON.stringify([...callsIn(rows, id), call]) }));
    });
    for (const id of ids) this.committed.set(id, [...(this.committed.get(id) ?? []), call]);
  }

  async check(advice: string): Promise<void> {
    const rows = await this.trial.first.read([...this.committed.keys()]);
    for (const [id, committed] of this.committed) {
      const written = callsIn(rows, id);
      check(
        written.every((call) => committed.includes(call)),
        WROTE_IN_CONFLICT,
      );
      const lost = committed.length - written.length;
      check(lost === 0, `${lost} of ${committed.length} updates to a row were lost. ${advice}`);
    }
  }
}

function callsIn(rows: readonly StoreRow[], id: string): number[] {
  const state = rows.find((row) => row?.id === id)?.state;
  return typeof state === 'string' && /^\[[\d,]*\]$/.test(state) ? (JSON.parse(state) as number[]) : [];
}

/** Each racer takes its own row if it sees both free. In any serial order, only the first does. */
async function checkWriteSkew(trial: Trial, exist: boolean): Promise<void> {
  const racers = await trial.connections(2);
  for (let round = 0; round < ROUNDS; round++) {
    const ids = trial.newIds(2);
    if (exist) await trial.first.write(ids.map((id) => trial.row(id, EMPTY)));
    const taken = (rows: readonly StoreRow[]): number => ids.flatMap((id) => callsIn(rows, id)).length;
    await all(
      racers.map((racer, i) =>
        racer.transact(ids, (rows) => (taken(rows) > 0 ? [] : [trial.row(ids[i]!, { state: '[1]' })])),
      ),
    );
    check(
      taken(await trial.first.read(ids)) <= 1,
      'Two transactions each changed a row that the other had read, and both committed (write skew). Lock or check ' +
        `every id that is named, also those that change() does not return. ${exist ? LOCK : LOCK_NEW}`,
    );
  }
}

export const concurrencyCases: Case[] = [
  {
    name: 'loses no update when connections race for a row',
    async check(trial): Promise<void> {
      const [id, ledger, racers] = [trial.newId(), new Ledger(trial), await trial.connections(RACERS)];
      await trial.first.write([trial.row(id, EMPTY)]);
      await all(
        racers.map(async (racer) => {
          for (let round = 0; round < ROUNDS; round++) await ledger.add(racer, [id]);
        }),
      );
      await ledger.check(LOCK);
    },
  },
  {
    name: 'loses no update when connections race to create a row',
    async check(trial): Promise<void> {
      const [ledger, racers] = [new Ledger(trial), await trial.connections(RACERS)];
      for (const id of trial.newIds(ROUNDS)) await all(racers.map((racer) => ledger.add(racer, [id])));
      await ledger.check(LOCK_NEW);
    },
  },
  {
    name: 'writes all rows or none when transactions overlap',
    async check(trial): Promise<void> {
      const [ledger, racers] = [new Ledger(trial), await trial.connections(RACERS)];
      // The row that they share is neither the first nor the last of a transaction.
      const [low, shared, high] = [trial.newIds(RACERS), trial.newId(), trial.newIds(RACERS)];
      await trial.first.write([trial.row(shared, EMPTY)]);
      for (let round = 0; round < ROUNDS / 2; round++)
        await all(racers.map((racer, i) => ledger.add(racer, [low[i]!, shared, high[i]!])));
      await ledger.check(`Write all the rows in one transaction. ${LOCK}`);
    },
  },
  { name: 'guards a row that is only read', check: (trial) => checkWriteSkew(trial, true) },
  {
    name: 'guards a row that is only read, and does not exist',
    check: (trial) => checkWriteSkew(trial, false),
  },
];
