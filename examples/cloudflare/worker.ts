// A Cloudflare Worker whose limits hold across all isolates and locations. Run it here with `npx wrangler dev`.
import { env } from 'cloudflare:workers';
import { Hono } from 'hono';
import { durableObjectStore } from 'rate-limiter-kit/cloudflare';
import { rateLimit } from 'rate-limiter-kit/hono';

export { RateLimitObject } from 'rate-limiter-kit/cloudflare';

const app = new Hono();

app.use(
  rateLimit({
    store: durableObjectStore({ namespace: env.RATE_LIMITS }),
    rules: [
      { name: 'burst', limit: 20, window: '1m' },
      { name: 'daily', limit: 1000, window: '1d' },
    ],
  }),
);

app.get('/', (c) => {
  const { remaining, degraded } = c.get('rateLimit');
  return c.json({ message: 'Hello!', remaining, degraded });
});

export default app;
