// One SQLite file. With no server to stop, the faults come from another writer.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'better-sqlite3';
import { OVERDUE_MS, type Servers } from './servers';
import { TABLE } from './store-client';

// It deletes every row and never commits. With so small a cache, its pages reach the log.
const WRITER = `
  const database = new (require('better-sqlite3'))(process.argv[1]);
  database.exec('PRAGMA cache_size = 1; BEGIN IMMEDIATE; DELETE FROM ${TABLE}');
  process.stdin.on('end', () => database.exec('ROLLBACK')).resume();
  console.log('locked');`;
const COUNT = `SELECT count(*) FROM ${TABLE}`;
const OVERDUE = `SELECT rule || '/' || key FROM ${TABLE} WHERE expires_at BETWEEN 1 AND ? LIMIT 10`;

export function startSqlite(): Servers {
  const directory = mkdtempSync(join(tmpdir(), 'soak-sqlite-'));
  const sqlitePath = join(directory, 'limits.db');
  const database = new Database(sqlitePath);

  async function holdLock(lengthMs: number, end: 'rollback' | 'kill'): Promise<void> {
    const writer = spawn(process.execPath, ['-e', WRITER, sqlitePath], {
      cwd: __dirname,
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    const exited = once(writer, 'exit');
    await Promise.race([once(writer.stdout, 'data'), exited]);
    if (writer.exitCode !== null) throw new Error('The writer could not lock the file.');
    await sleep(lengthMs);
    if (end === 'kill') writer.kill('SIGKILL');
    else writer.stdin.end();
    await exited;
  }

  return {
    access: { sqlitePath },
    proxies: [],
    faults: {
      lock: (lengthMs) => holdLock(lengthMs, 'rollback'),
      'kill-writer': (lengthMs) => holdLock(lengthMs, 'kill'),
    },
    scan: async () => ({
      count: database.prepare(COUNT).pluck().get() as number,
      withoutExpiry: database
        .prepare(OVERDUE)
        .pluck()
        .all(Date.now() - OVERDUE_MS) as string[],
    }),
    async stop(): Promise<void> {
      database.close();
      rmSync(directory, { recursive: true, force: true });
    },
  };
}
