import type { Store } from 'rate-limiter-core';
import { callback, fields, validate } from 'rate-limiter-core/internal';
import { z } from 'zod';
import { isClient } from './connection';
import { RedisStore } from './store';

export interface RedisStoreOptions {
  /** An ioredis or node-redis client, standalone, Sentinel or Cluster. The store never closes it. */
  client: { eval: (...args: never[]) => unknown };
  /** Starts every key. Services that must not share counts need their own. Default `'rl:'`. */
  prefix?: string;
  /** Epoch milliseconds, for tests and replays. Default: the Redis server's clock. */
  clock?: () => number;
}

const optionsSchema = fields({
  client: z.custom<object>(isClient, 'must be an ioredis or node-redis client'),
  prefix: z
    .string('must be text')
    .regex(/^[^{}]*(\{[^{}]+\}[^{}]*)?$/, "may hold braces only as one hash tag, such as '{app}:'")
    .default('rl:'),
  clock: callback<() => number>().optional(),
});

/** Counts in Redis or Valkey, so that every process shares one limit. */
export function redisStore(options: RedisStoreOptions): Store {
  const { client, prefix, clock } = validate(optionsSchema, options);
  return new RedisStore(client, prefix, clock);
}
