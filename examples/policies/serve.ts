// Serves a policy example on PORT. It counts in the Redis that REDIS_URL names, or else in memory.
import type { AddressInfo } from 'node:net';
import type { Express, Request } from 'express';
import { Redis } from 'ioredis';
import { type Limiter, memoryStore, type Store } from 'rate-limiter-kit';
import { redisStore } from 'rate-limiter-kit/redis';

export interface Storage {
  store?: Store;
  storeTimeout?: string;
}

export interface Example {
  app: Express;
  limiter: Limiter<Request>;
}

export function serve(createApp: (storage: Storage) => Example): void {
  const { PORT = 3000, REDIS_URL } = process.env;
  const listen = (storage: Storage): void => {
    const server = createApp(storage).app.listen(Number(PORT), '127.0.0.1', (error) => {
      if (error) throw error;
      console.log(`Listening on http://127.0.0.1:${(server.address() as AddressInfo).port}`);
    });
  };
  if (!REDIS_URL) return listen({ store: memoryStore() });
  const client = new Redis(REDIS_URL).on('error', (error) => console.error(`Redis: ${error.message}`));
  listen({ store: redisStore({ client }) });
}
