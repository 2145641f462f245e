// Three server processes with simulated customers, on one Redis.
// In your app, with a copy of this directory: DEMO_REDIS_URL=redis://127.0.0.1:6379 npx tsx fleet/demo.ts
// In a clone of this repository, where it can start a Redis of its own: npm run demo:fleet
import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { simulateTraffic } from './traffic';

function urlOf(child: ChildProcess): Promise<string> {
  return new Promise((resolve, reject) => {
    child.once('message', (port) => resolve(`http://127.0.0.1:${Number(port)}/`));
    child.once('exit', () => reject(new Error('A server did not start.')));
  });
}

/** Only a clone of this repository has this script. */
async function startRedis(): Promise<{ port: number; stop(): Promise<unknown> }> {
  const { RedisServer } = await import('../../scripts/redis-server');
  return RedisServer.start();
}

async function demonstrate(): Promise<void> {
  const interrupted = new Promise<void>((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => resolve());
  });
  const redis = process.env.DEMO_REDIS_URL ? undefined : await startRedis();
  const redisUrl = process.env.DEMO_REDIS_URL || `redis://127.0.0.1:${redis!.port}`;
  const children = [0, 1, 2].map(() => fork(join(process.argv[1]!, '..', 'server.ts'), [redisUrl]));
  const exits = children.map((child) => once(child, 'exit'));
  try {
    const urls = await Promise.race([interrupted, Promise.all(children.map(urlOf))]);
    if (!urls) return;
    const stopTraffic = simulateTraffic(urls);
    console.log(`Three processes share one Redis, and simulated customers are calling them. Open the dashboard:

  ${urls[0]}dashboard

Look up "Acme Robotics", which has outgrown its plan, and raise its limit. Or block "Pricewatch Scraper".
The other processes show the same figures, at ${urls[1]}dashboard and ${urls[2]}dashboard

A terminal shows the same lists. In your app, write "npx rate-limiter" for "node dist/cli.mjs":

  node dist/cli.mjs top --redis ${redisUrl}

Press Ctrl+C to stop.`);
    await Promise.race([interrupted, Promise.all(exits)]);
    stopTraffic();
  } finally {
    for (const child of children) child.kill();
    await Promise.all(exits);
    await redis?.stop();
  }
}

demonstrate().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
