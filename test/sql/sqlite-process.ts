// A process that sqlite-processes.test.ts starts. Each message names a file, and gets one answer.
import Database from 'better-sqlite3';
import { createLimiter } from 'rate-limiter-kit';
import { sqliteStore } from 'rate-limiter-kit/sqlite';

const KEYS = 200;

process.on('message', async ({ path, dieInWrite }: { path: string; dieInWrite?: boolean }) => {
  const database = new Database(path);
  const store = sqliteStore({ database });
  const limiter = createLimiter({ limit: 10, window: '1h', store, storeTimeout: 10_000 });
  const consumeAll = () => Promise.all(Array.from({ length: KEYS }, (_, key) => limiter.consume(`${key}`)));
  const decisions = await consumeAll();
  if (dieInWrite) {
    await consumeAll();
    let written = 0;
    database.function('die', () => Number(++written === KEYS && process.kill(process.pid, 'SIGKILL')));
    // With so small a cache, the transaction's pages reach the log before its commit.
    database.exec(`
      PRAGMA cache_size = 1;
      CREATE TEMP TRIGGER die AFTER UPDATE ON rate_limits BEGIN SELECT die(); END`);
    await consumeAll();
  }
  await limiter.close();
  database.close();
  process.send!(decisions[0]);
});
process.send!('ready');
