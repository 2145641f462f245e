// In your app: npx tsx hono.ts
// In a clone of this repository: npm run example examples/hono.ts
import { serve } from '@hono/node-server';
import { Hono } from 'hono';
import { rateLimit } from 'rate-limiter-kit/hono';

const app = new Hono();
app.use(rateLimit({ limit: 100, window: '1m' }));

app.get('/', (c) => c.json({ remaining: c.get('rateLimit').remaining }));

// A tighter limit on one route, on top of the app's.
app.post('/login', rateLimit({ limit: 3, window: '15m' }), (c) => c.json({ welcome: true }));

serve({ fetch: app.fetch, hostname: '127.0.0.1', port: Number(process.env.PORT ?? 3000) }, ({ port }) => {
  console.log(`Listening on http://127.0.0.1:${port}`);
});
