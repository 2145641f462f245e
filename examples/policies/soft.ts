// Five a minute, and two more an hour on an overdraft. Try, eight times: curl -i localhost:3000
// In your app, beside a copy of serve.ts: npx tsx soft.ts
// In a clone of this repository: npm run example examples/policies/soft.ts
import express from 'express';
import { rateLimit } from 'rate-limiter-kit/express';
import { type Example, serve, type Storage } from './serve';

export function createApp(storage: Storage, log: (line: string) => void = console.log): Example {
  const limit = rateLimit({ ...storage, limit: 5, window: '1m', soft: { limit: 2, window: '1h' } });
  limit.limiter.on('decision', ({ results }) => {
    for (const { soft, key } of results) if (soft) log(`${key} is on its overdraft`);
  });

  const app = express();
  app.get('/', limit, (req, res) => void res.json({ overLimit: req.rateLimit!.soft }));
  return { app, limiter: limit.limiter };
}

// A test imports this file and starts what it needs by itself.
if (process.env.NODE_ENV !== 'test') serve(createApp);
