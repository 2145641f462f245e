// Two checkouts a second, queued. Processes with the same REDIS_URL share the queue.
// Run with: npx tsx --require ./scripts/embed-require.cjs examples/policies/checkout.ts
import express from 'express';
import { rateLimit } from 'rate-limiter-kit/express';
import { type Example, serve, type Storage } from './serve';

export function createApp(storage: Storage, log: (line: string) => void = console.log): Example {
  const limit = rateLimit({
    ...storage,
    name: 'checkout',
    key: 'global',
    algorithm: 'leaky-bucket',
    limit: 2,
    window: '1s',
    queue: 100,
    maxWait: '2s',
  });
  limit.limiter.on('decision', ({ allowed, delayMs }) =>
    log(allowed ? `Queued for ${delayMs} ms` : 'Refused'),
  );

  const app = express();
  app.post('/checkout', limit, (_req, res) => void res.json({ startedAtMs: Date.now() }));
  return { app, limiter: limit.limiter };
}

if (require.main === module) serve(createApp);
