// One of the processes of notice-processes.slow.test.ts.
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
  /** Streams in reports of this size, until the budget is spent. */
  step?: number;
}

export interface Report {
  notices: string[];
  degraded: number;
  used?: number;
}

const STORES = {
  Redis: (address: string) => redisStore({ client: new Redis(address) }),
  PostgreSQL: (address: string) => postgresStore({ pool: new Pool({ connectionString: address }) }),
  SQLite: (address: string) => sqliteStore({ database: new Database(address) }),
};
const stores: Partial<Record<Round['kind'], Store>> = {};

async function run({ kind, address, rule, keys, estimate, total, step }: Round): Promise<Report> {
  const store = (stores[kind] ??= STORES[kind](address));
  // A new limiter for each round, so that only the store remembers what has fired.
  const limiter = createLimiter({ rules: [rule], store, storeTimeout: '20s' });
  const report: Report = { notices: [], degraded: 0 };
  limiter.on('threshold', ({ key, threshold }) => report.notices.push(`${key} ${threshold}`));
  await Promise.all(
    keys.map(async (key) => {
      const decision = await limiter.consume(key, { cost: estimate, estimate: true });
      report.degraded += Number(decision.degraded);
      let sent = step === undefined ? total : 0;
      while (sent < total && !(await decision.settle((sent += step!), { partial: true })).exceeded);
      await decision.settle(sent);
    }),
  );
  report.used = (await limiter.usage(keys[0]!))[0]!.used;
  await limiter.close();
  return report;
}

process.on('message', (round: Round) => void run(round).then((report) => process.send!(report)));
process.on('disconnect', () => process.exit());
process.send!('ready');
