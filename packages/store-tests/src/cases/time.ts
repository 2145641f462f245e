import { show } from 'rate-limiter-core/options';
import { platform, sleep } from 'rate-limiter-core/platform';
import { isEpochMs } from 'rate-limiter-store';
import type { Connection } from '../connection';
import { all, check } from '../findings';
import type { Case, Trial } from '../trial';

/** What the clocks of a database's servers may differ by. */
const SKEW_MS = 500;
const HOLD_MS = 60;
const TRIES = 3;

/** Whether the second of two transactions on a row is given a time from before the first one ended. */
async function isStaleAfterWait(trial: Trial, racers: readonly Connection[]): Promise<boolean> {
  const id = trial.newId();
  const times: number[] = [];
  await all(
    racers.map((racer) =>
      racer.transact([id], (rows, nowMs) => {
        times[rows.length] = nowMs;
        // `change` is synchronous, so this is the only way to hold a lock.
        if (rows.length === 0)
          for (const endMs = platform.clock.nowMs() + HOLD_MS; platform.clock.nowMs() < endMs;);
        return [trial.row(id)];
      }),
    ),
  );
  return times[1]! - times[0]! < HOLD_MS / 2;
}

export const timeCases: Case[] = [
  {
    name: "gives the database's time, in epoch milliseconds",
    async check(trial): Promise<void> {
      const [id, { first, startMs }, second] = [trial.newId(), trial, await trial.connect()];
      check(
        isEpochMs(startMs),
        `change() was given the time ${show(startMs)}. Give it a number of epoch milliseconds.`,
      );
      let lastMs = startMs;
      for (const connection of [second, first]) {
        await sleep(HOLD_MS / 2);
        const nowMs = await connection.time(id);
        check(
          nowMs > lastMs - SKEW_MS,
          `Two connections disagree on the time by ${lastMs - nowMs} ms. Ask the database for it, not the local clock.`,
        );
        lastMs = nowMs;
      }
      check(
        lastMs > startMs,
        'The time stood still. Ask the database for it in every transaction, to the millisecond.',
      );
    },
  },
  {
    name: 'takes the time after waiting for a lock',
    async check(trial): Promise<void> {
      const racers = await trial.connections(2);
      // A backend without locks may by chance take the time just before a commit, and read just after it.
      let stale = true;
      for (let tries = 0; tries < TRIES && stale; tries++) stale = await isStaleAfterWait(trial, racers);
      check(
        !stale,
        'A transaction that waited for another was given a stale time. Take it once the rows are locked. In SQL, ' +
          'NOW() is the start of the statement or of the transaction.',
      );
    },
  },
];
