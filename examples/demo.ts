// The server behind `npm start`.
import type { AddressInfo } from 'node:net';
import express from 'express';
import { dashboard } from 'rate-limiter-kit/dashboard';
import { rateLimit } from 'rate-limiter-kit/express';

function fail(message: string): never {
  console.error(message);
  process.exit(1);
}

const port = process.env.PORT || '3000';
if (!/^\d+$/.test(port) || Number(port) > 65_535) {
  fail(`PORT must be a number from 0 to 65535, not ${JSON.stringify(port)}.`);
}

const app = express();
const limit = rateLimit({ limit: 5, window: '10s', overrides: true });
// No password, because the demo listens on loopback only. A real server needs one: see docs/dashboard.md.
const authorize = (req: express.Request): boolean => ['127.0.0.1', 'localhost'].includes(req.hostname);
app.use('/dashboard', dashboard(limit.limiter, { authorize }));
app.get('/', limit, (req, res) => {
  res.json({ message: 'Hello!', remaining: req.rateLimit?.remaining });
});

const server = app.listen(Number(port), '127.0.0.1');
server.on('error', (error: NodeJS.ErrnoException) => {
  fail(
    error.code === 'EADDRINUSE'
      ? `Port ${port} is already in use. Choose another with PORT, or any free one with: PORT=0 npm start`
      : `Cannot listen on port ${port}: ${error.message}`,
  );
});
server.on('listening', () => {
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  console.log(`Listening on ${url}
GET / allows 5 requests per 10 seconds. In another terminal, send six and the last gets a 429:

  for i in 1 2 3 4 5 6; do curl -s -w ' %{http_code}\\n' ${url}; done

See the X-RateLimit and Retry-After headers:

  curl -i ${url}

Watch it live, and reset a client, block it or change its limit:

  ${url}dashboard

Press Ctrl+C to stop.`);
});
