// In your app: npx tsx express.ts
// In a clone of this repository: npm run example examples/express.ts
import type { AddressInfo } from 'node:net';
import express from 'express';
import { rateLimit } from 'rate-limiter-kit/express';

const app = express();
app.use(rateLimit({ limit: 100, window: '1m' }));

app.get('/', (req, res) => {
  res.json({ remaining: req.rateLimit?.remaining });
});

// A tighter limit on one route, on top of the app's.
app.post('/login', rateLimit({ limit: 3, window: '15m' }), (_req, res) => {
  res.json({ welcome: true });
});

const server = app.listen(Number(process.env.PORT ?? 3000), '127.0.0.1', (error) => {
  if (error) throw error;
  console.log(`Listening on http://127.0.0.1:${(server.address() as AddressInfo).port}`);
});
