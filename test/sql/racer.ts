// One of the processes of processes.test.ts.
import { writeSync } from 'node:fs';
import Database from 'better-sqlite3';
import { MongoClient } from 'mongodb';
import { createPool } from 'mysql2';
import { Pool } from 'pg';
import { createLimiter, type Rule, type Store } from 'rate-limiter-kit';
import { mongoStore } from 'rate-limiter-kit/mongodb';
import { mysqlStore } from 'rate-limiter-kit/mysql';
import { postgresStore } from 'rate-limiter-kit/postgres';
import { sqliteStore } from 'rate-limiter-kit/sqlite';

export interface Race {
  kind: 'postgres' | 'sqlite' | 'mysql' | 'mongodb';
  address: string;
  table: string;
  rules: Rule[];
  /** The requests of one round are sent at once. */
  rounds: string[][];
  skewMs?: number;
  /** The process stops itself once it has locked its first rows. */
  freezes?: boolean;
}

export interface Tally {
  admitted: number;
  degraded: number;
}

const trueNow = Date.now;

function freezeInTransaction(pool: Pool) {
  pool.once('connect', (client) =>
    client.once('drain', () => {
      writeSync(1, 'frozen\n');
      process.kill(process.pid, 'SIGSTOP');
    }),
  );
}

function storeOf({ kind, address, table, freezes }: Race): Store {
  if (kind === 'sqlite') return sqliteStore({ database: new Database(address), table });
  if (kind === 'mysql') return mysqlStore({ pool: createPool(address), table });
  if (kind === 'mongodb') return mongoStore({ db: new MongoClient(address).db(), collection: table });
  const pool = new Pool({ connectionString: address, idleTimeoutMillis: 100 }).on('error', () => undefined);
  if (freezes) freezeInTransaction(pool);
  return postgresStore({ pool, table });
}

async function run(race: Race): Promise<Tally> {
  Date.now = () => trueNow() + (race.skewMs ?? 0);
  const limiter = createLimiter({ rules: race.rules, store: storeOf(race), storeTimeout: '20s' });
  const tally = { admitted: 0, degraded: 0 };
  for (const keys of race.rounds) {
    for (const { allowed, degraded } of await Promise.all(keys.map((key) => limiter.consume(key)))) {
      tally.admitted += Number(allowed);
      tally.degraded += Number(degraded);
    }
  }
  // The limiter stays open, so that its concurrency slots stay taken.
  return tally;
}

process.on('message', (race: Race) => void run(race).then((tally) => process.send!(tally)));
process.on('disconnect', () => process.exit());
process.send!('ready');
