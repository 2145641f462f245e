import * as z from 'zod/mini';
import type { Store } from 'rate-limiter-core';
import { callback, fields, refuseOnWorkers, validate } from 'rate-limiter-core/options';
import { storeOver } from 'rate-limiter-store';
import { MongoBackend } from './backend';
import type { Db } from './driver';

type MongoStoreOptions = {
  /** A database of the `mongodb` driver, on a replica set. The store never closes its client. */
  db: { readonly databaseName: string; command(command: never): Promise<unknown> };
  /** Created on first use. Services that must not share counts need their own. Default `'rate_limits'`. */
  collection?: string;
  /** Epoch milliseconds, for tests and replays. Default: the server's clock. */
  clock?: () => number;
};

const NAME = 'must be a name of up to 120 letters, digits, underscores, hyphens and dots, outside "system."';

const optionsSchema = fields({
  db: z.custom<Db>(
    (db) =>
      typeof (db as Db | undefined)?.command === 'function' &&
      typeof (db as Partial<Db>).client?.startSession === 'function',
    'must be a database of the "mongodb" package, as from client.db() or Mongoose\'s connection.getClient().db()',
  ),
  collection: z._default(z.string(NAME).check(z.regex(/^(?!system\.)\w[\w.-]{0,119}$/, NAME)), 'rate_limits'),
  clock: z.optional(callback<() => number>()),
});

/** Counts in a MongoDB collection, so that every process shares one limit. */
export function mongoStore(options: MongoStoreOptions): Store {
  refuseOnWorkers('store');
  const { db, collection, clock } = validate(optionsSchema, options);
  const namespace = `${db.databaseName}.${collection}`;
  return storeOver(new MongoBackend(db, collection), {
    kind: 'mongodb',
    client: db.client,
    namespace,
    clock,
  });
}
