// Free and paid plans by API key. Try: curl -i -H 'x-api-key: free-key' localhost:3000
// In your app, beside a copy of serve.ts: npx tsx plans.ts
// In a clone of this repository: npm run example examples/policies/plans.ts
import express from 'express';
import { rateLimit } from 'rate-limiter-kit/express';
import { type Example, serve, type Storage } from './serve';

export function createApp(storage: Storage): Example {
  // Stands in for your database.
  const accounts = new Map([
    ['free-key', { account: 'ann', plan: 'free' }],
    ['paid-key', { account: 'bob', plan: 'paid' }],
  ]);
  const findAccount = async (apiKey = ''): Promise<{ account: string; plan: string } | undefined> =>
    accounts.get(apiKey);

  const customers = { key: 'attr:account', match: { attrs: { plan: ['free', 'paid'] } } } as const;
  const limit = rateLimit({
    ...storage,
    attrs: (req) => findAccount(req.get('x-api-key')),
    rules: [
      {
        name: 'burst',
        ...customers,
        algorithm: 'token-bucket',
        window: '1s',
        limit: { by: 'plan', values: { free: 5, paid: 50 } },
      },
      {
        name: 'daily',
        ...customers,
        algorithm: 'calendar-window',
        window: 'day',
        limit: { by: 'plan', values: { free: 20, paid: 10_000 } },
      },
      { name: 'anonymous', match: { attrs: { plan: null } }, limit: 3, window: '1m' },
      { name: 'site', key: 'global', limit: 500, window: '1s' },
    ],
  });

  const app = express();
  app.post('/upgrade', (req, res) => {
    const account = accounts.get(req.get('x-api-key') ?? '');
    if (account) account.plan = 'paid';
    res.sendStatus(account ? 204 : 401);
  });
  app.get('/', limit, (req, res) => {
    res.json(Object.fromEntries(req.rateLimit!.results.map(({ rule, remaining }) => [rule, remaining])));
  });
  return { app, limiter: limit.limiter };
}

// A test imports this file and starts what it needs by itself.
if (process.env.NODE_ENV !== 'test') serve(createApp);
