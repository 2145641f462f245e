// One process of browser-processes.test.ts. It serves several apps, each with its own prefix on one Redis.
import type { AddressInfo } from 'node:net';
import express from 'express';
import { Redis } from 'ioredis';
import { dashboard } from 'rate-limiter-kit/dashboard';
import { rateLimit } from 'rate-limiter-kit/express';
import { redisStore } from 'rate-limiter-kit/redis';

const client = new Redis(Number(process.argv[2]), '127.0.0.1', { retryStrategy: () => 20 }).on(
  'error',
  () => undefined,
);
const server = express();

/** An API key is `sk-PLAN-ACCOUNT-…`. */
function customerOf(key: string | undefined) {
  const [, plan, account] = /^sk-(\w+)-([^-]+)-/.exec(key ?? '') ?? [];
  return { plan, account };
}

function mount(
  name: string,
  options: object,
  others: Omit<Parameters<typeof dashboard>[1], 'authorize'> = {},
) {
  const limit = rateLimit({
    store: redisStore({ client, prefix: `${name}:` }),
    storeTimeout: '5s',
    trustProxy: 1,
    attrs: (req) => customerOf(req.get('x-api-key')),
    ...(options as { rules: [] }),
  });
  limit.limiter.on('storeError', () => undefined);
  server.use(`/${name}/dashboard`, dashboard(limit.limiter, { authorize: () => true, ...others }));
  server.use(`/${name}`, limit, (_, res) => void res.end());
}

const byKey = 'header:x-api-key';
const byPlan = { by: 'plan', values: { free: 2, paid: 5 } };
const hourly = { limit: 100, window: '1h' };
const fleet = { fleet: true, label: 'attr:account' } as const;

mount('plans', { rules: [{ name: 'api', key: byKey, limit: byPlan, window: '1h' }], overrides: true }, fleet);
mount(
  'daily',
  {
    rules: [
      { name: 'account', key: 'attr:account', ...hourly },
      { name: 'daily', key: byKey, algorithm: 'calendar-window', limit: byPlan, window: 'day' },
    ],
  },
  {
    lookup: (text) =>
      text.startsWith('sk-')
        ? { headers: { 'x-api-key': text }, attrs: { plan: customerOf(text).plan } }
        : undefined,
  },
);
mount('kinds', {
  rules: [
    {
      name: 'tokens',
      key: 'attr:account',
      limit: 1500,
      cost: 1000,
      window: '1h',
      match: { path: '/kinds/tokens' },
    },
    { name: 'keyed', key: byKey, limit: 1, window: '1h', match: { path: '/kinds/keyed' } },
    { name: 'login', key: ['ip', 'attr:account'], limit: 1, window: '1h', match: { path: '/kinds/login' } },
    { name: 'everyone', key: 'global', limit: 1, window: '1h', match: { path: '/kinds/everyone' } },
  ],
});
mount(
  'accounts',
  {
    exempt: ['192.0.2.200'],
    rules: [
      { name: 'account', key: 'attr:account', ...hourly },
      { name: 'trial', limit: 1, window: '1h', mode: 'shadow' },
    ],
  },
  fleet,
);
mount('reasons', {
  deny: ['203.0.113.0/24'],
  onStoreError: 'refuse',
  rules: [
    { name: 'POST /v1/organisations/:organisation/exports', ...hourly },
    { name: 'everyone', key: 'global', limit: 1, window: '1h' },
  ],
});
mount('plain', { rules: [{ name: 'address', ...hourly }] });

process.on('disconnect', () => process.exit());
client.once('ready', () => {
  const listener = server.listen(0, '127.0.0.1', () =>
    process.send!((listener.address() as AddressInfo).port),
  );
});
