import * as z from 'zod/mini';
import type { Store } from 'rate-limiter-core';
import { callback, fields, refuseOnWorkers, validate } from 'rate-limiter-core/options';
import { storeOver } from 'rate-limiter-store';
import { tableSchema } from '../table-name';
import { MysqlBackend } from './backend';
import { callbackPoolOf } from './pool';

type MysqlStoreOptions = {
  /** A pool of `mysql2` or `mysql2/promise`. The store uses one of its connections at a time, and never ends it. */
  pool: { getConnection(callback: never): unknown };
  /** Created on first use, and may name a database. Services that must not share counts need their own. Default `'rate_limits'`. */
  table?: string;
  /** Epoch milliseconds, for tests and replays. Default: the database's clock. */
  clock?: () => number;
};

const optionsSchema = fields({
  pool: z.custom<unknown>(
    (pool) => callbackPoolOf(pool) !== undefined,
    'must be a pool of the "mysql2" package, as from mysql.createPool()',
  ),
  table: tableSchema({ schemas: true }),
  clock: z.optional(callback<() => number>()),
});

/** Counts in a MySQL or MariaDB table, so that every process shares one limit. */
export function mysqlStore(options: MysqlStoreOptions): Store {
  refuseOnWorkers('store');
  const { pool: given, table, clock } = validate(optionsSchema, options);
  const pool = callbackPoolOf(given)!;
  return storeOver(new MysqlBackend(pool, table), { kind: 'mysql', client: pool, namespace: table, clock });
}
