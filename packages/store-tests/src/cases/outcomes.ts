import { platform, sleep } from 'rate-limiter-core/platform';
import { WROTE_IN_CONFLICT } from '../connection';
import { check, checkRows, Finding } from '../findings';
import type { Case } from '../trial';

/** Moments from the end of `change` to the reply to its commit. */
const MOMENTS: ((abort: () => void) => unknown)[] = [
  (abort): void => abort(),
  (abort): void => queueMicrotask(abort),
  (abort): void => platform.clock.nextTurn(abort),
  ...[1, 2, 4, 8, 16].map((delayMs) => (abort: () => void) => platform.clock.inBackground(delayMs, abort)),
];
/** For a write that was still on its way when its call ended. */
const SETTLE_MS = 30;

function asRejection(error: unknown): 'rejected' {
  if (error instanceof Finding) throw error;
  return 'rejected';
}

export const outcomeCases: Case[] = [
  {
    // The kit cannot cut a connection. An abort is the one failure during a commit that it can cause.
    name: 'does not call an interrupted commit a conflict',
    async check(trial): Promise<void> {
      const attempts: { ids: string[]; outcome: string }[] = [];
      for (const moment of MOMENTS) {
        const ids = trial.newIds(2);
        const attempt = trial.first.attempt(ids, (_rows, _nowMs, abort) => {
          moment(() => abort.abort());
          return ids.map((id) => trial.row(id));
        });
        attempts.push({ ids, outcome: await attempt.catch(asRejection) });
      }
      await sleep(SETTLE_MS);
      for (const { ids, outcome } of attempts) {
        const { length } = await trial.first.read(ids, false);
        check(outcome !== 'conflict' || length === 0, WROTE_IN_CONFLICT);
        check(
          length !== 1,
          'Only some rows of an aborted call were written. Write all of them in one transaction.',
        );
        check(
          outcome !== 'done' || length === 2,
          "transact() answered 'done' after its signal aborted, but had not written the rows. Reject instead.",
        );
      }
    },
  },
  {
    name: 'rejects and frees its rows if change() throws',
    async check(trial): Promise<void> {
      const row = trial.row(trial.newId());
      await trial.first.write([row]);
      let [threw, outcome] = [false, ''];
      // A conflict may come before `change` is called.
      for (let tries = 0; tries < 10 && !threw; tries++) {
        const attempt = trial.first.attempt([row.id], () => {
          threw = true;
          throw new Error('This error is part of the test.');
        });
        outcome = await attempt.catch(asRejection);
      }
      check(
        outcome === 'rejected',
        `change() threw, and transact() answered '${outcome}'. Roll back, and pass the error on.`,
      );
      const other = await trial.connect();
      checkRows([row], await other.read([row.id], false), 'Roll back if change() throws.');
    },
  },
];
