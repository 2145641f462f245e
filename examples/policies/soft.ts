// Five a minute, and two more an hour on an overdraft. Try, eight times: curl -i localhost:3000
// Run with: npx tsx --require ./scripts/embed-require.cjs examples/policies/soft.ts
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

if (require.main === module) serve(createApp);
