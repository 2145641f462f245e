import type { StoreRow } from 'rate-limiter-store';
import { checkRows } from '../findings';
import type { Case, Trial } from '../trial';

/** More than the batch limit of most databases. */
const MANY_ROWS = 260;
const MOST = Number.MAX_SAFE_INTEGER;
const KEEP = 'Store the whole row, for example as JSON text, and give it back as it is.';

async function roundTrip({ first }: Trial, rows: readonly StoreRow[], advice: string): Promise<void> {
  await first.write(rows);
  checkRows(rows, await first.read(rows.map(({ id }) => id)), advice);
}

export const rowCases: Case[] = [
  {
    name: 'gives only the rows that exist and were asked for',
    async check(trial): Promise<void> {
      const advice =
        'Give change() each named row that exists, once. Leave out any that was inserted only as a lock.';
      const [absent, id, other] = [trial.newId(), trial.newId(), trial.newId()];
      const row = trial.row(id);
      checkRows([], await trial.first.read([absent, id], false), advice);
      await trial.first.write([row, trial.row(other)], [absent]);
      for (const readOnly of [true, false])
        checkRows([row], await trial.first.read([absent, id], readOnly), `${KEEP} ${advice}`);
    },
  },
  {
    name: 'shows each write to another connection at once',
    async check(trial): Promise<void> {
      const advice = 'Read from the primary, with no cache, and write every field of a row that exists.';
      const [id, reader] = [trial.newId(), await trial.connect()];
      const { expiresAt } = trial.row(id);
      for (const fields of [
        {},
        { expiresAt: expiresAt + 1, blockedUntil: expiresAt },
        { expiresAt: expiresAt - 1 },
      ]) {
        const row = trial.row(id, fields);
        await trial.first.write([row]);
        for (const readOnly of [true, false]) checkRows([row], await reader.read([id], readOnly), advice);
      }
    },
  },
  {
    name: 'writes all the rows that change() returns',
    async check(trial): Promise<void> {
      const advice =
        "Write every row before answering 'done'. If the database limits a transaction, set maxRows.";
      const ids = trial.newIds(Math.min(trial.first.maxRows, MANY_ROWS));
      // First new rows, and then those together with new ones.
      for (const some of [ids.slice(1), ids])
        await roundTrip(
          trial,
          some.map((id) => trial.row(id)),
          advice,
        );
    },
  },
  {
    name: 'keeps the rows that change() does not return',
    async check(trial): Promise<void> {
      const [kept, changed] = [trial.row(trial.newId()), trial.row(trial.newId())];
      await trial.first.write([kept]);
      await trial.first.write([changed], [kept.id]);
      const advice = 'Leave a row as it is if change() does not return it.';
      checkRows([kept, changed], await trial.first.read([kept.id, changed.id]), advice);
    },
  },
  {
    name: 'keeps large numbers exact',
    check: (trial) =>
      roundTrip(
        trial,
        [MOST, MOST - 2].map((most) => trial.row(trial.newId(), { expiresAt: most, blockedUntil: most - 4 })),
        'Large numbers must not be rounded. Use 64-bit columns, and turn what they give into a JavaScript number.',
      ),
  },
  {
    name: 'keeps long and unusual text',
    check: (trial) =>
      roundTrip(
        trial,
        [`'"\\ \\u0000 ? $1 %s \n\té 漢 🙂 `, '1234567890,'.repeat(10_000)].map((state) =>
          trial.row(trial.newId(), { state }),
        ),
        'Pass text as a parameter, and keep it in a column that takes all of Unicode and more than 64 kB.',
      ),
  },
  {
    name: 'keeps fields that it does not know',
    needsAnyRow: true,
    check: (trial) =>
      roundTrip(
        trial,
        [
          trial.row(trial.newId(), {
            large: MOST - 2,
            nested: { list: [MOST, 0.5, '1', '', null, false, {}] },
          }),
        ],
        `No field may be dropped, and no number rounded. ${KEEP}`,
      ),
  },
  ...[
    { difference: 'case', endings: ['abcdefab', 'ABCDEFAB'] },
    { difference: 'a trailing space', endings: ['abcdefa', 'abcdefa '] },
  ].map(({ difference, endings }): Case => ({
    name: `keeps ids apart that differ only by ${difference}`,
    needsAnyRow: true,
    async check(trial): Promise<void> {
      const advice = `Ids that differ only by ${difference} must not be merged. Compare ids as bytes, as in a binary column.`;
      const rows = endings.map((ending) => trial.row(trial.prefix + ending));
      for (const row of rows) {
        checkRows([], await trial.first.read([row.id]), advice);
        await trial.first.write([row]);
      }
      for (const row of rows) checkRows([row], await trial.first.read([row.id]), advice);
    },
  })),
];
