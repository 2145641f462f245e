// Every subpath that needs no peer.
import { createLimiter, memoryStore } from 'rate-limiter-kit';
import { withRetry } from 'rate-limiter-kit/client';
import { durableObjectStore } from 'rate-limiter-kit/cloudflare';
import { dashboard } from 'rate-limiter-kit/dashboard';
import { mongoStore } from 'rate-limiter-kit/mongodb';
import { mysqlStore } from 'rate-limiter-kit/mysql';
import { postgresStore } from 'rate-limiter-kit/postgres';
import { redisStore } from 'rate-limiter-kit/redis';
import { rulesFile } from 'rate-limiter-kit/rules';
import { sqliteStore } from 'rate-limiter-kit/sqlite';
import { defineStore } from 'rate-limiter-kit/store';
import { storeTests } from 'rate-limiter-kit/store/tests';

export async function twoRequests(): Promise<boolean[]> {
  const limiter = createLimiter({ rules: rulesFile('limits.yaml'), store: memoryStore() });
  dashboard(limiter, { authorize: () => false });
  // A store sends nothing until its first decision, so these need no database.
  const unused = (): never => {
    throw new Error('The database was used.');
  };
  for (const store of [
    postgresStore({ pool: { totalCount: 0, connect: unused } }),
    mysqlStore({ pool: Object.assign({ getConnection: unused }, { config: { connectionConfig: {} } }) }),
    mongoStore({
      db: Object.assign({ databaseName: 'app', command: unused }, { client: { startSession: unused } }),
    }),
    sqliteStore({ database: { exec: unused, prepare: unused } }),
    durableObjectStore({ namespace: { idFromName: unused, get: unused } }),
    defineStore({ name: 'Unused', transact: unused, list: unused }),
  ])
    await createLimiter({ limit: 1, window: '1h', store }).close();
  storeTests(unused);
  const retrying: typeof fetch = withRetry(fetch, { maxAttempts: 2 });
  await retrying('data:,');
  return [(await limiter.consume('key')).allowed, limiter.consumeSync('key').allowed];
}

// @ts-expect-error Fails to compile if the types have decayed to `any`.
export const wrong = () => createLimiter({ limit: true, window: '1h' });
// @ts-expect-error Likewise.
export const noClient = () => redisStore({});
// @ts-expect-error Likewise.
export const urlAsPool = () => postgresStore({ pool: 'postgres://' });
// @ts-expect-error Likewise.
export const urlAsMysqlPool = () => mysqlStore({ pool: 'mysql://' });
// @ts-expect-error Likewise.
export const pathAsDatabase = () => sqliteStore({ database: 'limits.db' });
// @ts-expect-error Likewise.
export const noSuchOption = () => withRetry(fetch, { retries: 2 });
