import { Redis } from 'ioredis';
import { memoryStore, type Store } from 'rate-limiter-kit';
import { redisStore } from 'rate-limiter-kit/redis';
import { RedisServer } from '../../scripts/redis-server';

export interface StoreUnderTest {
  name: string;
  /** A store that shares no counter with any made before it. */
  create(clock: () => number): Store;
}

let server: RedisServer;
let client: Redis;
let made = 0;

// Importing this file gives a test file a Redis of its own.
beforeAll(async () => {
  server = await RedisServer.start();
  client = new Redis(server.port, '127.0.0.1');
  await client.ping();
});

afterAll(async () => {
  client.disconnect();
  await server.stop();
});

export const memory: StoreUnderTest = { name: 'memory', create: (clock) => memoryStore({ clock }) };
export const redis: StoreUnderTest = {
  name: 'Redis',
  create: (clock) => redisStore({ client, prefix: `test${made++}:`, clock }),
};

/** Every file in test/stores runs over each entry. */
export const stores = [memory, redis];
