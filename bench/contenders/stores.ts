import { createRequire } from 'node:module';
import type { Options } from 'express-rate-limit';
import { OURS } from './app';

export const ALGORITHMS = [
  'sliding-window',
  'sliding-log',
  'sliding-counter',
  'fixed-window',
  'token-bucket',
  'leaky-bucket',
] as const;

export interface StoreSetup {
  store: keyof typeof STORES;
  keys: number;
  limit: number;
  windowMs: number;
  /** Ours only. Every peer is a fixed window. */
  algorithm?: (typeof ALGORITHMS)[number];
}

/** Counts one hit, and answers how much of the key's limit is used: Infinity or more than the limit if refused. */
export type Hit = (key: string) => number | Promise<number>;

export async function ourStore(
  { algorithm, limit, windowMs }: StoreSetup,
  clock?: () => number,
): Promise<Hit> {
  const { createLimiter, memoryStore } = await import('rate-limiter-kit');
  const limiter = createLimiter({
    limit,
    window: windowMs,
    ...(algorithm && { algorithm }),
    ...(clock && { store: memoryStore({ clock }) }),
  });
  // A leaky bucket's first hit goes at once, and takes no place in the queue.
  const unqueued = algorithm === 'leaky-bucket' ? 1 : 0;
  return (key) => {
    const decision = limiter.consumeSync(key);
    return decision.allowed ? decision.limit - decision.remaining + unqueued : Infinity;
  };
}

async function hitlimitStore({ limit, windowMs }: StoreSetup): Promise<Hit> {
  const { memoryStore } = await import('@joint-ops/hitlimit');
  const store = memoryStore();
  // The type allows for async stores; the memory store answers at once.
  return (key) => (store.hit(key, windowMs, limit) as { count: number }).count;
}

type LocalStore = new (
  continueExceeding: boolean,
  exponentialBackoff: boolean,
  cache: number,
) => {
  incr(
    key: string,
    done: (error: null, result: { current: number }) => void,
    windowMs: number,
    max: number,
  ): void;
};

function fastifyStore({ keys, limit, windowMs }: StoreSetup): Promise<Hit> {
  const Store = createRequire(import.meta.url)('@fastify/rate-limit/store/LocalStore') as LocalStore;
  const store = new Store(false, false, keys);
  let used = 0;
  const record = (_error: null, result: { current: number }): void => {
    used = result.current;
  };
  return Promise.resolve((key) => {
    store.incr(key, record, windowMs, limit);
    return used;
  });
}

async function expressStore({ windowMs }: StoreSetup): Promise<Hit> {
  const { MemoryStore } = await import('express-rate-limit');
  const store = new MemoryStore();
  store.init({ windowMs } as Options);
  return async (key) => (await store.increment(key)).totalHits;
}

export const STORES = {
  [OURS]: ourStore,
  '@joint-ops/hitlimit': hitlimitStore,
  '@fastify/rate-limit': fastifyStore,
  'express-rate-limit': expressStore,
};

/** Ours comes first. */
export const STORE_NAMES = Object.keys(STORES) as StoreSetup['store'][];
