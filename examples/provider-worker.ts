// One of several workers that share a provider's limits of 10 calls a second and 1,000 a day.
// Set REDIS_URL and PROVIDER_URL, and start as many as you like.
// In your app: npx tsx provider-worker.ts
// In a clone of this repository: npm run example examples/provider-worker.ts
import { once } from 'node:events';
import { Redis } from 'ioredis';
import { createLimiter, type Limiter, RateLimiterError, type Store } from 'rate-limiter-kit';
import { redisStore } from 'rate-limiter-kit/redis';

export function providerLimiter(store: Store, storeTimeout?: string): Limiter {
  return createLimiter({
    store,
    storeTimeout,
    // With the default, each worker would count alone during an outage, and three would send 30 a second.
    onStoreError: 'refuse',
    rules: [
      // The extra 100 ms allow for calls that take different times to arrive.
      { name: 'second', key: 'global', algorithm: 'sliding-log', limit: 10, window: '1100ms' },
      // Up to 10 calls that start before midnight can arrive after it.
      { name: 'day', key: 'global', algorithm: 'calendar-window', limit: 990, window: 'day' },
    ],
  });
}

/** Makes calls until a turn is more than 30 seconds away, and answers how many milliseconds away it is. */
export async function work(limiter: Limiter, call: () => Promise<unknown>): Promise<number> {
  for (;;) {
    try {
      await limiter.wait('provider', { maxWait: '30s' });
    } catch (error) {
      if (error instanceof RateLimiterError && error.code === 'WAIT_TOO_LONG') return error.retryAfterMs!;
      throw error;
    }
    await call();
  }
}

async function main({ REDIS_URL, PROVIDER_URL }: NodeJS.ProcessEnv): Promise<void> {
  if (!REDIS_URL || !PROVIDER_URL) throw new Error('Set REDIS_URL and PROVIDER_URL.');
  const client = new Redis(REDIS_URL);
  const limiter = providerLimiter(redisStore({ client }));
  try {
    await once(client, 'ready');
    const retryAfterMs = await work(limiter, async () => (await fetch(PROVIDER_URL)).text());
    console.log(`No turn within 30 seconds. Start again in ${Math.ceil(retryAfterMs / 1000)} seconds.`);
  } finally {
    await limiter.close();
    client.disconnect();
  }
}

// A test imports this file and starts what it needs by itself.
if (process.env.NODE_ENV !== 'test') {
  main(process.env).catch((error: Error) => {
    console.error(error.message);
    process.exitCode = 1;
  });
}
