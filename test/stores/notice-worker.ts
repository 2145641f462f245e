// One of the processes of notice-processes.test.ts.
import Database from 'better-sqlite3';
import { Redis } from 'ioredis';
import { Pool } from 'pg';
import { createLimiter, type Rule, type Store } from 'rate-limiter-kit';
import { postgresStore } from 'rate-limiter-kit/postgres';
import { redisStore } from 'rate-limiter-kit/redis';
import { sqliteStore } from 'rate-limiter-kit/sqlite';

export interface Round {
  kind: keyof typeof STORES;
  address: string;
  rule: Rule & { name: string };
  keys: string[];
  estimate: number;
  total: number;
}

export interface Report {
  notices: string[];
  degraded: number;
}

const STORES = {
  Redis: (address: string) => redisStore({ client: new Redis(address) }),
  PostgreSQL: (address: string) => postgresStore({ pool: new Pool({ connectionString: address }) }),
  SQLite: (address: string) => sqliteStore({ database: new Database(address) }),
};
const stores: Partial<Record<Round['kind'], Store>> = {};

async function run({ kind, address, rule, keys, estimate, total }: Round): Promise<Report> {
  const store = (stores[kind] ??= STORES[kind](address));
  // A new limiter for each round, so that only the store remembers what has fired.
  const limiter = createLimiter({ rules: [rule], store, storeTimeout: '20s' });
  const report: Report = { notices: [], degraded: 0 };
  limiter.on('threshold', ({ key, threshold }) => report.notices.push(`${key} ${threshold}`));
  await Promise.all(
    keys.map(async (key) => {
      const decision = await limiter.consume(key, { cost: estimate });
      report.degraded += Number(decision.degraded);
      await decision.settle(total);
    }),
  );
  await limiter.close();
  return report;
}

process.on('message', (round: Round) => void run(round).then((report) => process.send!(report)));
process.on('disconnect', () => process.exit());
process.send!('ready');
