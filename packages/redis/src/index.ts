import * as z from 'zod/mini';
import type { Store } from 'rate-limiter-core';
import { callback, duration, fields, refuseOnWorkers, validate } from 'rate-limiter-core/options';
import { clientSchema } from './clients/supported';
import { MultiRegionStore } from './regions/store';
import { RedisStore } from './store';

type RedisStoreOptions = {
  /** An ioredis or node-redis client, standalone, Sentinel or Cluster. The store never closes it. */
  client: { eval: (...args: never[]) => unknown };
  /** Starts every key. Services that must not share counts need their own. Default `'rl:'`. */
  prefix?: string;
  /** Epoch milliseconds, for tests and replays. Default: the Redis server's clock. */
  clock?: () => number;
  /** Says that the endpoint has several shards, which saves the store a round trip to find out. Default `false`. */
  sharded?: boolean;
};

const optionsSchema = fields({
  client: clientSchema,
  prefix: z._default(
    z
      .string('must be text')
      .check(
        z.regex(/^[^{}]*(\{[^{}]+\}[^{}]*)?$/, "may hold braces only as one hash tag, such as '{app}:'"),
      ),
    'rl:',
  ),
  clock: z.optional(callback<() => number>()),
  sharded: z._default(z.boolean('must be true or false'), false),
});

/** Counts in Redis or Valkey, so that every process shares one limit. */
export function redisStore(options: RedisStoreOptions): Store {
  refuseOnWorkers('store');
  const { client, prefix, clock, sharded } = validate(optionsSchema, options);
  return new RedisStore(client, prefix, clock, sharded);
}

type MultiRegionStoreOptions = {
  /** This region's `redisStore`, which decides every request. */
  local: Store;
  /** A `redisStore` for each other region. */
  remotes: readonly Store[];
  /** How often usage is sent: milliseconds, or text such as `'1s'`. Default 100 ms. */
  syncInterval?: number | string;
};

const regionSchema = z.custom<RedisStore>(
  // eslint-disable-next-line no-restricted-syntax -- instanceof would refuse a store from the other module format
  (store) => (store as Store | undefined)?.kind === 'redis',
  'must be made by redisStore()',
);

/** Where the server cannot be told, stores on one client and prefix still share their `names`. */
function identityOf({ connection, layout, names }: RedisStore): unknown {
  const { endpoint } = connection.client;
  return endpoint === undefined ? names : `${endpoint} ${layout.prefix}`;
}

const regionsSchema = fields({
  local: regionSchema,
  remotes: z.array(regionSchema, 'must be a list of stores made by redisStore()'),
  syncInterval: z._default(
    duration().check(z.refine((intervalMs) => intervalMs <= 60_000, 'must be at most a minute')),
    100,
  ),
}).check(
  z.refine(({ local, remotes }) => new Set([local, ...remotes].map(identityOf)).size > remotes.length, {
    path: ['remotes'],
    message: 'must name each other region once, and not the local one',
  }),
);

/** One budget for several regions, eventually consistent. No request waits for another region. */
export function multiRegionStore(options: MultiRegionStoreOptions): Store {
  const { local, remotes, syncInterval } = validate(regionsSchema, options);
  return new MultiRegionStore(local, remotes, syncInterval);
}
