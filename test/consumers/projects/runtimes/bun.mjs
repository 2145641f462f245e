// What only Bun has: an address that belongs to one Request object, and bodies that it sends by itself.
/* global Bun, ReadableStream, Response */
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { methodOverride } from 'hono/method-override';
import { rateLimit as fetchLimit } from 'rate-limiter-kit/fetch';
import { keepAddress, rateLimit } from 'rate-limiter-kit/hono';

const app = new Hono().onError((error, c) => c.text(error.message, 500));
const hourly = { limit: 10, window: '1h' };

app.use('/kept/*', keepAddress);
app.use('/limited/*', rateLimit({ ...hourly, key: 'global', limit: 100 }));
for (const start of ['kept', 'limited', 'lost']) {
  for (const [name, deny] of Object.entries({ denied: ['127.0.0.1'], counted: ['192.0.2.1'] })) {
    const limit = rateLimit({ ...hourly, deny });
    const used = async (c) => c.json(10 - (await limit.limiter.peek('127.0.0.1', { cost: 0 })).remaining);
    const path = `/${start}/${name}`;
    app.post(`${path}/bodyLimit`, bodyLimit({ maxSize: 100 }), limit, used);
    app.mount(
      `${path}/mount`,
      new Hono().onError((error, c) => c.text(error.message, 500)).use(limit, used).fetch,
    );
    app.post(`${path}/methodOverride`, methodOverride({ app, query: '_method' }));
    app.delete(`${path}/methodOverride`, limit, used);
  }
}

app.use('/override', rateLimit(hourly), methodOverride({ app, query: '_method' }));
app.delete('/override', (c) => c.json(c.get('rateLimit').remaining));

const file = () => new Response(Bun.file('package.json'));
const bodies = {
  file,
  copied: () => new Response(file().body),
  text: () => new Response('text'),
};
const slots = { key: 'global', algorithm: 'concurrency', limit: 1, window: '1m' };
const endless = () => new Response(new ReadableStream({ start: (controller) => controller.enqueue('a') }));
const routes = {};
for (const [name, respond] of Object.entries({ ...bodies, endless })) {
  routes[`/bare/${name}`] = respond;
  for (const [kind, rule] of Object.entries({ slots, plain: { ...hourly, key: 'global' } })) {
    routes[`/fetch/${kind}/${name}`] = fetchLimit(rule)(respond);
    app.get(`/hono/${kind}/${name}`, rateLimit(rule), respond);
  }
}

const { port } = Bun.serve({ hostname: '127.0.0.1', port: 0, routes, fetch: app.fetch });
console.log(`http://127.0.0.1:${port}`);
