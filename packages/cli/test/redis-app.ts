import { Redis } from 'ioredis';
import { createLimiter, type Limiter, type Rule } from 'rate-limiter-kit';
import { redisStore } from 'rate-limiter-kit/redis';
import { RedisServer } from '../../../scripts/redis-server';
import { rateLimiter } from './command-line';

/** A Redis server for the suite, emptied for each test; limiters that stand for the app; and the command, aimed at it. */
export function redisApp() {
  let server: RedisServer;
  let client: Redis;
  const limiters: Limiter[] = [];
  beforeAll(async () => {
    server = await RedisServer.start();
    client = new Redis(server.port, '127.0.0.1');
  });
  beforeEach(() => client.flushall());
  afterEach(() => Promise.all(limiters.splice(0).map((limiter) => limiter.close())));
  afterAll(async () => {
    client.disconnect();
    await server.stop();
  });
  const url = () => `redis://127.0.0.1:${server.port}`;
  return {
    url,
    client: () => client,
    keys: (...args: string[]) => rateLimiter(['keys', ...args, '--redis', url()]),
    app(
      rules: Rule[],
      { prefix = 'rl:', ...options }: { prefix?: string; ipv6Subnet?: number; hashKeys?: boolean } = {},
    ) {
      const limiter = createLimiter({
        rules,
        store: redisStore({ client, prefix }),
        storeTimeout: '5s',
        ...options,
      });
      limiters.push(limiter);
      return limiter;
    },
  };
}
