import { createRequire } from 'node:module';
import type { Options } from 'express-rate-limit';
import type { Cluster, Redis } from 'ioredis';
import type { RedisReply } from 'rate-limit-redis';
import { OURS, WINDOW_MS } from './app';

/** Counts one hit and answers whether it was admitted. */
export type RedisHit = (key: string) => Promise<boolean>;
type Contender = (client: Redis | Cluster, limit: number) => Promise<RedisHit>;

type FastifyStore = new (
  continueExceeding: boolean,
  backoff: boolean,
  client: unknown,
) => {
  incr(
    key: string,
    done: (error: Error | null, result: { current: number }) => void,
    windowMs: number,
    max: number,
  ): void;
};

const ours: Contender = async (client, limit) => {
  const { createLimiter } = await import('rate-limiter-kit');
  const { redisStore } = await import('rate-limiter-kit/redis');
  const limiter = createLimiter({ limit, window: WINDOW_MS, store: redisStore({ client }) });
  return async (key) => {
    const { allowed, degraded } = await limiter.consume(key);
    if (degraded) throw new Error('The fallback answered, not Redis.');
    return allowed;
  };
};

const rateLimitRedis: Contender = async (client, limit) => {
  const { RedisStore } = await import('rate-limit-redis');
  const store = new RedisStore({
    sendCommand: (command: string, ...args: string[]): Promise<RedisReply> =>
      client.call(command, ...args) as Promise<RedisReply>,
  });
  await store.init({ windowMs: WINDOW_MS } as Options);
  return async (key) => (await store.increment(key)).totalHits <= limit;
};

const flexible: Contender = async (storeClient, points) => {
  const { RateLimiterRedis } = await import('rate-limiter-flexible');
  const limiter = new RateLimiterRedis({ storeClient, points, duration: WINDOW_MS / 1000 });
  return (key) =>
    limiter.consume(key).then(
      () => true,
      (refusal: unknown) => (refusal instanceof Error ? Promise.reject(refusal) : false),
    );
};

const fastify: Contender = (client, limit) => {
  const Store = createRequire(import.meta.url)('@fastify/rate-limit/store/RedisStore') as FastifyStore;
  const store = new Store(false, false, client);
  return Promise.resolve(
    (key) =>
      new Promise((resolve, reject) => {
        store.incr(
          key,
          (error, result) => (error ? reject(error) : resolve(result.current <= limit)),
          WINDOW_MS,
          limit,
        );
      }),
  );
};

export const REDIS_CONTENDERS = {
  [OURS]: ours,
  '@fastify/rate-limit': fastify,
  'rate-limiter-flexible': flexible,
  'rate-limit-redis': rateLimitRedis,
};

export interface RedisSetup {
  limiter: keyof typeof REDIS_CONTENDERS;
  /** More than one makes a Cluster. */
  ports: number[];
  inFlight: number;
  keys: number;
  /** A limit of 1, so that every measured hit is refused. */
  flood?: boolean;
  /** Hits each key once on an empty server, and reports its growth. */
  fill?: boolean;
}
