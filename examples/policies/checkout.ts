// Two checkouts a second, queued. Processes with the same REDIS_URL share the queue.
// In your app, beside a copy of serve.ts: npx tsx checkout.ts
// In a clone of this repository: npm run example examples/policies/checkout.ts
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

// A test imports this file and starts what it needs by itself.
if (process.env.NODE_ENV !== 'test') serve(createApp);
