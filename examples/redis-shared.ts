// Two server processes that share one limit.
// In your app: REDIS_URL=redis://127.0.0.1:6379 npx tsx redis-shared.ts
// In a clone of this repository, where it can start a Redis of its own: npm run example:redis
import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import express from 'express';
import { Redis } from 'ioredis';
import { rateLimit } from 'rate-limiter-kit/express';
import { redisStore } from 'rate-limiter-kit/redis';

/** What each of your servers would run. */
function serve(redisUrl: string, prefix: string): void {
  const client = new Redis(redisUrl);
  const app = express();
  app.use(rateLimit({ limit: 5, window: '1m', store: redisStore({ client, prefix }) }));
  app.get('/', (_req, res) => void res.send('Hello!'));

  client.on('error', (error) => {
    console.error(`Cannot reach Redis: ${error.message}`);
    process.exit(1);
  });
  client.once('ready', () => {
    const server = app.listen(0, '127.0.0.1', () => process.send!((server.address() as AddressInfo).port));
  });
  process.on('disconnect', () => process.exit());
}

function urlOf(child: ChildProcess): Promise<string> {
  return new Promise((resolve, reject) => {
    child.once('message', (port) => resolve(`http://127.0.0.1:${Number(port)}/`));
    child.once('exit', () => reject(new Error('A server did not start. Check REDIS_URL, or unset it.')));
  });
}

/** Only a clone of this repository has this script. */
async function startRedis(): Promise<{ port: number; stop(): Promise<unknown> }> {
  const { RedisServer } = await import('../scripts/redis-server');
  return RedisServer.start();
}

async function demonstrate(): Promise<void> {
  const redis = process.env.REDIS_URL ? undefined : await startRedis();
  const env = { ...process.env, REDIS_URL: process.env.REDIS_URL || `redis://127.0.0.1:${redis!.port}` };
  // A prefix for this run, so that the next starts from zero.
  const children = [0, 1].map(() => fork(process.argv[1]!, ['serve', `example-${process.pid}:`], { env }));
  const exits = children.map((child) => once(child, 'exit'));
  try {
    const urls = await Promise.all(children.map(urlOf));
    console.log('Servers A and B share a limit of 5 requests a minute.');
    for (let request = 0; request < 8; request++) {
      const { status, headers } = await fetch(urls[request % 2]!);
      console.log(`${'AB'[request % 2]}: ${status}, ${headers.get('x-ratelimit-remaining')} left`);
    }
  } finally {
    for (const child of children) child.kill();
    await Promise.all(exits);
    await redis?.stop();
  }
}

if (process.argv[2] === 'serve') {
  serve(process.env.REDIS_URL!, process.argv[3]!);
} else {
  demonstrate().catch((error: Error) => {
    console.error(error.message);
    process.exitCode = 1;
  });
}
