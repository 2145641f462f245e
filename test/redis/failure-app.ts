// A process that meets an outage, listens to no event, and then has nothing more to do.
import { Redis } from 'ioredis';
import { createLimiter } from 'rate-limiter-kit';
import { redisStore } from 'rate-limiter-kit/redis';

async function main() {
  const client = new Redis(Number(process.argv[2]), '127.0.0.1').on('error', () => undefined);
  const store = redisStore({ client });
  const limiters = ['first', 'second'].map((name) =>
    createLimiter({ name, limit: 5, window: '1h', store, storeTimeout: 1000, onStoreError: 'fallback' }),
  );
  await client.ping();
  const charged = await limiters[0]!.consume('a');
  await client.client('PAUSE', 600_000);
  const decisions = await Promise.all(Array.from({ length: 400 }, (_, i) => limiters[i % 2]!.consume('a')));
  void charged.refund();
  await Promise.all(limiters.map((limiter) => limiter.close()));
  client.disconnect();
  console.log(`${decisions.filter(({ allowed }) => allowed).length} admitted`);
}

void main();
