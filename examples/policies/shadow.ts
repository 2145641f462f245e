// Tries a tighter limit without refusing anybody. Try, four times: curl -i localhost:3000
// In your app, beside a copy of serve.ts: npx tsx shadow.ts
// In a clone of this repository: npm run example examples/policies/shadow.ts
import express from 'express';
import { rateLimit } from 'rate-limiter-kit/express';
import { type Example, serve, type Storage } from './serve';

export function createApp(storage: Storage, log: (line: string) => void = console.log): Example {
  const limit = rateLimit({
    ...storage,
    rules: [
      { name: 'current', limit: 10, window: '1m' },
      { name: 'proposed', limit: 3, window: '1m', mode: 'shadow' },
    ],
  });
  limit.limiter.on('decision', ({ results }) => {
    for (const { shadow, allowed, rule, key } of results)
      if (shadow && !allowed) log(`${rule} would refuse ${key}`);
  });

  const app = express();
  app.get('/', limit, (_req, res) => void res.send('Hello!'));
  return { app, limiter: limit.limiter };
}

// A test imports this file and starts what it needs by itself.
if (process.env.NODE_ENV !== 'test') serve(createApp);
