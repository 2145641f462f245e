// One process of a fleet. It decides the number of requests that it is sent, and closes its limiter when told to.
import { Redis } from 'ioredis';
import { createLimiter } from 'rate-limiter-kit';
import { dashboard } from 'rate-limiter-kit/dashboard';
import { redisStore } from 'rate-limiter-kit/redis';

const client = new Redis(Number(process.argv[2]), '127.0.0.1');
const limiter = createLimiter({
  limit: 100,
  window: '1h',
  store: redisStore({ client }),
  storeTimeout: '10s',
});
dashboard(limiter, { authorize: () => false, fleet: true });

async function obey(order: number | 'close') {
  if (order !== 'close') {
    await Promise.all(Array.from({ length: order }, () => limiter.consume('ann')));
    return process.send!('done');
  }
  await limiter.close();
  // Nothing else may keep the process alive.
  client.disconnect();
  process.disconnect!();
}

process.on('message', (order) => void obey(order as number | 'close'));
client.once('ready', () => process.send!('ready'));
