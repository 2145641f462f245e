// In your app: npx tsx koa.ts
// In a clone of this repository: npm run example examples/koa.ts
import type { AddressInfo } from 'node:net';
import Router from '@koa/router';
import Koa from 'koa';
import { rateLimit } from 'rate-limiter-kit/koa';

const router = new Router();
router.get('/', (ctx) => {
  ctx.body = { remaining: ctx.state.rateLimit?.remaining };
});

// A tighter limit on one route, on top of the app's.
router.post('/login', rateLimit({ limit: 3, window: '15m' }), (ctx) => {
  ctx.body = { welcome: true };
});

const app = new Koa();
app.use(rateLimit({ limit: 100, window: '1m' }));
app.use(router.routes());

const server = app.listen(Number(process.env.PORT ?? 3000), '127.0.0.1', () => {
  console.log(`Listening on http://127.0.0.1:${(server.address() as AddressInfo).port}`);
});
