import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { MongoServer } from '../../scripts/mongo-server';
import { type Flavor, MysqlServer } from '../../scripts/mysql-server';
import { PostgresServer } from '../../scripts/postgres-server';
import { ensureProgram } from '../../scripts/programs';
import { CLIENTS, OURS } from '../contenders/app';
import type { SqlSetup } from '../contenders/sql';
import { figure, printHeading, printTable, times } from '../harness/report';
import { compare } from '../harness/rounds';

const LOADS = [
  { load: '128 in flight, 10,000 keys', inFlight: 128, keys: CLIENTS },
  { load: '128 in flight, one key', inFlight: 128, keys: 1 },
  { load: 'One in flight', inFlight: 1, keys: CLIENTS },
];

/** `targets` holds the least ratio for each of the first loads. */
async function race(database: SqlSetup['database'], location: string, targets: number[]): Promise<void> {
  const rows: string[][] = [];
  for (const [index, { load, ...shape }] of LOADS.entries()) {
    const setups = ([OURS, 'rate-limiter-flexible'] as const).map((limiter): SqlSetup => ({
      database,
      limiter,
      location,
      ...shape,
    }));
    const median = await compare('sql-load', setups, { launches: 2, warmUps: 3, rounds: 5 });
    const [ours, peer] = [median(0, 'perSecond'), median(1, 'perSecond')];
    const atLeast = targets[index];
    const target = atLeast ? `≥ ${times(atLeast)}: ${ours / peer >= atLeast ? 'met' : 'MISSED'}` : '';
    rows.push([load, figure(ours), figure(peer), times(ours / peer), target]);
  }
  printTable(['Load', 'Calls per second', "rate-limiter-flexible's", 'Ratio', 'Target'], rows);
}

async function raceOn(
  database: SqlSetup['database'],
  server: { url: string; stop(): Promise<void> },
  targets: number[] = [2, 10],
): Promise<void> {
  try {
    await race(database, server.url, targets);
  } finally {
    await server.stop();
  }
}

export async function postgres(): Promise<void> {
  printHeading(
    'PostgreSQL',
    'One loopback server that flushes every commit to disk, and a pg pool with default options.',
  );
  await raceOn('PostgreSQL', await PostgresServer.start(['fsync = on']), [2, 10, 0.6]);
}

export function mysqlOn(flavor: Flavor): () => Promise<void> {
  return async () => {
    printHeading(
      flavor === 'mysql' ? 'MySQL' : 'MariaDB',
      'One loopback server that flushes every commit to disk, and a mysql2 pool with default options.',
    );
    await raceOn('MySQL', await MysqlServer.start(flavor, { durable: true }));
  };
}

export async function mongodb(): Promise<void> {
  printHeading('MongoDB', 'A loopback replica set of one, and a client with default options.');
  await raceOn('MongoDB', await MongoServer.start());
}

export async function sqlite(): Promise<void> {
  printHeading('SQLite', 'One process on a file in WAL mode, and better-sqlite3 with default options.');
  ensureProgram('better-sqlite3');
  const directory = mkdtempSync(join(tmpdir(), 'sqlite-'));
  try {
    await race('SQLite', directory, []);
  } finally {
    rmSync(directory, { recursive: true });
  }
}
