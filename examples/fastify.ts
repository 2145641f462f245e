// In your app: npx tsx fastify.ts
// In a clone of this repository: npm run example examples/fastify.ts
import fastify from 'fastify';
import { rateLimit } from 'rate-limiter-kit/fastify';

const app = fastify();
app.register(rateLimit, { limit: 100, window: '1m' });

app.get('/', async (request) => ({ remaining: request.rateLimit?.remaining }));

// A route's own rules replace the plugin's, and `false` lifts them.
app.post('/login', { config: { rateLimit: { limit: 3, window: '15m' } } }, async () => ({ welcome: true }));
app.get('/health', { config: { rateLimit: false } }, async () => 'ok');

app.listen({ port: Number(process.env.PORT ?? 3000), host: '127.0.0.1' }, (error, url) => {
  if (error) throw error;
  console.log(`Listening on ${url}`);
});
