// In your app: npx tsx node.ts
// In a clone of this repository: npm run example examples/node.ts
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { rateLimit } from 'rate-limiter-kit/node';

const limit = rateLimit({ limit: 100, window: '1m' });
// A tighter limit on one route, on top of the app's.
const limitLogin = rateLimit({ limit: 3, window: '15m' });

const server = createServer(async (req, res) => {
  if (!(await limit(req, res))) return;
  const isLogin = req.method === 'POST' && req.url === '/login';
  if (isLogin && !(await limitLogin(req, res))) return;

  res.setHeader('content-type', 'application/json');
  res.end(JSON.stringify(isLogin ? { welcome: true } : { remaining: req.rateLimit?.remaining }));
});

server.listen(Number(process.env.PORT ?? 3000), '127.0.0.1', () => {
  console.log(`Listening on http://127.0.0.1:${(server.address() as AddressInfo).port}`);
});
