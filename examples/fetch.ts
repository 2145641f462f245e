// Handlers that take a Web Request, as in Next.js, Bun and Deno. Here @hono/node-server serves them on Node.
// In your app: npx tsx fetch.ts
// In a clone of this repository: npm run example examples/fetch.ts
import { type HttpBindings, serve } from '@hono/node-server';
import { rateLimit } from 'rate-limiter-kit/fetch';

// A Request has no address. Each server passes it in a second argument of its own.
function peerAddress(_request: Request, { incoming }: HttpBindings): string | undefined {
  return incoming.socket.remoteAddress;
}

const limit = rateLimit({ limit: 100, window: '1m', peerAddress });
// A tighter limit on one route, on top of the app's.
const limitLogin = rateLimit({ limit: 3, window: '15m', peerAddress });

const login = limitLogin((_request, _bindings: unknown) => Response.json({ welcome: true }));

const app = limit((request, bindings: unknown) => {
  if (request.method === 'POST' && new URL(request.url).pathname === '/login')
    return login(request, bindings);
  return Response.json({ remaining: limit.decision(request)?.remaining });
});

serve({ fetch: app, hostname: '127.0.0.1', port: Number(process.env.PORT ?? 3000) }, ({ port }) => {
  console.log(`Listening on http://127.0.0.1:${port}`);
});
