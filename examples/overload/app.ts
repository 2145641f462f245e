// The service that `npm run demo:overload` starts twice: without the option, and then with it.
import type { AddressInfo } from 'node:net';
import express from 'express';
import { rateLimit } from 'rate-limiter-kit/express';
import { Pool } from './pool';

// Ten connections at 50 ms a query can serve 200 requests a second. The limiter is not told that.
const database = new Pool(10, () => 50);
const app = express();

if (process.argv.includes('--protect')) app.use(rateLimit({ overload: true, trustProxy: 1 }));

app.get('/', async (_req, res) => {
  await database.query();
  res.json({ ok: true });
});

const server = app.listen(0, '127.0.0.1', (error) => {
  if (error) throw error;
  process.send?.((server.address() as AddressInfo).port);
});
// The service must not outlive the demo.
process.on('disconnect', () => process.exit());
