import * as z from 'zod/mini';
import type { Store } from 'rate-limiter-core';
import { callback, fields, refuseOnWorkers, validate } from 'rate-limiter-core/options';
import { storeOver } from 'rate-limiter-store';
import { tableSchema } from '../table-name';
import { PostgresBackend } from './backend';
import type { Pool } from './pool';

type PostgresStoreOptions = {
  /** A `pg` pool. The store uses one of its connections, or up to three while rows are locked. It never ends the pool. */
  pool: { readonly totalCount: number; connect(): Promise<unknown> };
  /** Created on first use, and may name a schema. Services that must not share counts need their own. Default `'rate_limits'`. */
  table?: string;
  /** Epoch milliseconds, for tests and replays. Default: the database's clock. */
  clock?: () => number;
};

const optionsSchema = fields({
  pool: z.custom<Pool>(
    // A single client has `connect` too, but no count of connections.
    (pool) => typeof (pool as Pool | undefined)?.connect === 'function' && 'totalCount' in (pool as Pool),
    'must be a pool of the "pg" package, as from new pg.Pool()',
  ),
  table: tableSchema({ schemas: true }),
  clock: z.optional(callback<() => number>()),
});

/** Counts in a PostgreSQL table, so that every process shares one limit. */
export function postgresStore(options: PostgresStoreOptions): Store {
  refuseOnWorkers('store');
  const { pool, table, clock } = validate(optionsSchema, options);
  return storeOver(new PostgresBackend(pool, table), {
    kind: 'postgres',
    client: pool,
    namespace: table,
    clock,
  });
}
