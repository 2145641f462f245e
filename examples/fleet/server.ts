// What each process of the demo runs.
import type { AddressInfo } from 'node:net';
import express from 'express';
import { Redis } from 'ioredis';
import { dashboard } from 'rate-limiter-kit/dashboard';
import { rateLimit } from 'rate-limiter-kit/express';
import { redisStore } from 'rate-limiter-kit/redis';
import { type Customer, CUSTOMERS, DENIED_ADDRESS } from './customers';

function attrsOf(customer: Customer | undefined): Partial<Pick<Customer, 'account' | 'name' | 'plan'>> {
  return { account: customer?.account, name: customer?.name, plan: customer?.plan };
}

// The limiter reports an outage itself.
const client = new Redis(process.argv[2]!).on('error', () => undefined);
const limit = rateLimit({
  store: redisStore({ client }),
  overrides: true,
  deny: [DENIED_ADDRESS],
  attrs: (req) => attrsOf(CUSTOMERS.find(({ apiKey }) => apiKey === req.get('x-api-key'))),
  rules: [
    {
      name: 'burst',
      key: 'header:x-api-key',
      algorithm: 'token-bucket',
      limit: { by: 'plan', values: { free: 20, pro: 60, enterprise: 300 }, default: 10 },
      window: '10s',
    },
    {
      name: 'daily',
      key: 'attr:account',
      algorithm: 'calendar-window',
      limit: { by: 'plan', values: { free: 50_000, pro: 1_000_000, enterprise: 'unlimited' }, default: 1000 },
      window: 'day',
    },
    {
      name: 'tighter-free-plan',
      mode: 'shadow',
      key: 'attr:account',
      match: { attrs: { plan: 'free' } },
      limit: 10,
      window: '1m',
    },
  ],
});

const app = express();
// The simulated clients all connect from this machine, and name their address as a proxy would.
app.set('trust proxy', 'loopback');
app.use(
  '/dashboard',
  dashboard(limit.limiter, {
    // No password, because the demo listens on loopback only. A real server needs one: see docs/dashboard.md.
    authorize: ({ headers }) => /^(127\.0\.0\.1|localhost):\d+$/.test(headers.host ?? ''),
    fleet: true,
    label: 'attr:name',
    lookup(text) {
      const customer = CUSTOMERS.find(({ account, name, apiKey }) =>
        [account, name.toLowerCase(), apiKey].includes(text.toLowerCase()),
      );
      return customer ? { headers: { 'x-api-key': customer.apiKey }, attrs: attrsOf(customer) } : undefined;
    },
  }),
);
app.get('/', limit, (_req, res) => void res.json({ message: 'Hello!' }));

client.once('ready', () => {
  const server = app.listen(0, '127.0.0.1', () => process.send!((server.address() as AddressInfo).port));
});
process.on('disconnect', () => process.exit());
