// A monthly quota from each customer's billing date, with a usage endpoint and notices.
// Try: curl -i -X POST -H 'x-api-key: acme-key' 'localhost:3000/jobs?units=8000', then GET /usage with the same key.
// In your app, beside a copy of serve.ts: npx tsx quota.ts
// In a clone of this repository: npm run example examples/policies/quota.ts
import express from 'express';
import { rateLimit } from 'rate-limiter-kit/express';
import { type Example, serve, type Storage } from './serve';

const CUSTOMERS = new Map([
  ['acme-key', { org: 'acme', quota: 10_000, billedFrom: '2024-10-31T09:00', zone: 'Europe/Paris' }],
  ['globex-key', { org: 'globex', quota: 'unlimited', billedFrom: '2024-06-15', zone: 'Asia/Tokyo' }],
]);

export function createApp(storage: Storage, notify: (text: string) => void = console.log): Example {
  const limit = rateLimit({
    ...storage,
    attrs: (req) => CUSTOMERS.get(req.get('x-api-key') ?? ''),
    rules: [
      {
        name: 'monthly',
        key: 'attr:org',
        algorithm: 'calendar-window',
        window: 'month',
        limit: 'attr:quota',
        anchor: 'attr:billedFrom',
        timeZone: 'attr:zone',
        notifyAt: [0.8, 1],
      },
    ],
  });
  const { limiter } = limit;
  limiter.on('threshold', ({ attrs, threshold }) => notify(`${attrs.org} has reached ${threshold * 100}%.`));

  const app = express();
  app.use((req, res, next) => (CUSTOMERS.has(req.get('x-api-key') ?? '') ? next() : res.sendStatus(401)));
  // This route is not limited, so a customer whose quota is spent can still read it.
  app.get('/usage', async (req, res) => res.json(await limiter.usage(req)));
  app.post('/jobs', limit, async (req, res) => {
    // The query stands in for the units that a real job would measure.
    await req.rateLimit!.settle(Number(req.query.units ?? 1));
    res.sendStatus(204);
  });
  return { app, limiter };
}

// A test imports this file and starts what it needs by itself.
if (process.env.NODE_ENV !== 'test') serve(createApp);
