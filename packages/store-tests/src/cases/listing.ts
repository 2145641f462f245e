import { sleep } from 'rate-limiter-core/platform';
import type { StoreRow } from 'rate-limiter-store';
import { check, checkRows } from '../findings';
import type { Case, Trial } from '../trial';

const PAGE = 5;
/** The order of writing, which is neither that of the ids nor its reverse. */
const SHUFFLED = [7, 2, 11, 0, 9, 4, 12, 1, 6, 10, 3, 8, 5];
const ORDER = 'Give the rows whose id is above afterId in order of id, and apply the limit after sorting.';
const SWEEP = { limit: 500, tries: 40, pauseMs: 10 };

/** Writes rows, of which every third is blocked, and answers them with what `list` gives of them. */
async function writeAndList(trial: Trial, blockedOnly: boolean): Promise<[StoreRow[], StoreRow[]]> {
  let afterId = trial.newId();
  const ids = trial.newIds(SHUFFLED.length);
  const rows = SHUFFLED.map((index, i) => {
    const row = trial.row(ids[index]!);
    return { ...row, expiresAt: row.expiresAt + i, blockedUntil: i % 3 === 0 ? row.expiresAt + i : 0 };
  });
  for (const row of rows) await trial.first.write([row]);
  const listed: StoreRow[] = [];
  for (;;) {
    const page = await trial.first.list({ afterId, limit: PAGE, blockedOnly });
    check(page.length <= PAGE, `list() gave ${page.length} rows for a limit of ${PAGE}. ${ORDER}`);
    for (const row of page) {
      check(row.id > afterId, `list() gave a row out of order. ${ORDER}`);
      if (row.id > ids.at(-1)!) return [rows, listed];
      listed.push(row);
      afterId = row.id;
    }
    if (page.length === 0) return [rows, listed];
  }
}

export const listingCases: Case[] = [
  {
    name: 'lists rows in order of id, a page at a time',
    async check(trial): Promise<void> {
      checkRows(...(await writeAndList(trial, false)), ORDER);
    },
  },
  {
    name: 'lists every blocked row under blockedOnly',
    async check(trial): Promise<void> {
      const [rows, listed] = await writeAndList(trial, true);
      const isBlocked = (row: StoreRow): boolean => row.blockedUntil > 0;
      const advice = `blockedOnly may leave out only rows whose blockedUntil has passed. ${ORDER}`;
      checkRows(rows.filter(isBlocked), listed.filter(isBlocked), advice);
    },
  },
  {
    name: 'deletes only expired rows, if it has deleteExpired()',
    async check(trial): Promise<void> {
      const { first } = trial;
      if (first.backend.deleteExpired === undefined) return;
      const [live, renewed] = [trial.row(trial.newId()), trial.row(trial.newId())];
      const expired = trial.newIds(3);
      const expiresAt = Math.floor(trial.startMs) - 1000;
      await first.write([live, ...[renewed.id, ...expired].map((id) => trial.row(id, { expiresAt }))]);
      await first.write([renewed]);
      let deleted = (await first.deleteExpired(1)) ?? 0;
      check(
        deleted <= 1,
        `deleteExpired() deleted ${deleted} rows for a limit of 1. Delete no more than the limit.`,
      );
      for (let tries = 0; (await first.read(expired)).length > 0; tries++) {
        // The database has a backlog, and these rows may be the last of it.
        if (tries === SWEEP.tries && deleted === SWEEP.limit) break;
        check(
          tries < SWEEP.tries,
          "deleteExpired() left expired rows. Delete those whose expiresAt is not above the database's time.",
        );
        if (tries > 0) await sleep(SWEEP.pauseMs);
        deleted = (await first.deleteExpired(SWEEP.limit)) ?? 0;
      }
      const advice =
        "deleteExpired() may delete only rows whose latest expiresAt has passed, by the database's time.";
      checkRows([live, renewed], await first.read([live.id, renewed.id]), advice);
    },
  },
];
