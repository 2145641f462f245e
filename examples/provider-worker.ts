// One of several workers that share a model provider's limits. When one is told to wait, all of them do.
// Set REDIS_URL, OPENAI_API_KEY and MODEL, and start as many as you like, each with its questions as arguments.
// In your app: npx tsx provider-worker.ts "Why is the sky blue?"
// In a clone of this repository: npm run example examples/provider-worker.ts "Why is the sky blue?"
import { once } from 'node:events';
import { Redis } from 'ioredis';
import OpenAI from 'openai';
import { createLimiter, type Limiter, type Store } from 'rate-limiter-kit';
import { withRetry } from 'rate-limiter-kit/client';
import { redisStore } from 'rate-limiter-kit/redis';

export function providerLimiter(store: Store, storeTimeout?: string): Limiter {
  return createLimiter({
    store,
    storeTimeout,
    rules: [
      // The provider allows 10 a second. The extra 100 ms are for calls that take different times to arrive.
      { name: 'second', key: 'global', algorithm: 'sliding-log', limit: 10, window: '1100ms' },
      { name: 'running', key: 'global', algorithm: 'concurrency', limit: 20, window: '30s' },
    ],
  });
}

export function providerClient(
  limiter: Limiter,
  account: { baseURL?: string; apiKey?: string } = {},
): OpenAI {
  // Each of the SDK's own retries would be up to five more attempts.
  return new OpenAI({ ...account, fetch: withRetry(fetch, { limiter }), maxRetries: 0 });
}

async function main({ REDIS_URL, MODEL }: NodeJS.ProcessEnv, questions: string[]): Promise<void> {
  if (!REDIS_URL || !MODEL) throw new Error('Set REDIS_URL, OPENAI_API_KEY and MODEL.');
  const client = new Redis(REDIS_URL);
  const limiter = providerLimiter(redisStore({ client }));
  try {
    await once(client, 'ready');
    const openai = providerClient(limiter);
    const answers = await Promise.all(
      questions.map((input) => openai.responses.create({ model: MODEL, input })),
    );
    for (const answer of answers) console.log(answer.output_text);
  } finally {
    await limiter.close();
    client.disconnect();
  }
}

// A test imports this file and starts what it needs by itself.
if (process.env.NODE_ENV !== 'test') {
  main(process.env, process.argv.slice(2)).catch((error: Error) => {
    console.error(error.message);
    process.exitCode = 1;
  });
}
