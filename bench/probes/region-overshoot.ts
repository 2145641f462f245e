import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { createLimiter } from 'rate-limiter-kit';
import { multiRegionStore, redisStore } from 'rate-limiter-kit/redis';
import { TcpProxy } from '../../scripts/tcp-proxy';
import { REGIONS } from '../contenders/regions';
import { type Sample, serve } from '../harness/probe';

const { latencyMs, syncIntervalMs, limit, windowMs, perSecond, phaseMs } = REGIONS;
const ISOLATED = 2;

/** The most of `timesMs` in any one window that lies between the two times. */
function peak(timesMs: number[], fromMs: number, toMs: number): number {
  const within = timesMs.filter((timeMs) => timeMs >= fromMs && timeMs < toMs);
  let [first, most] = [0, 0];
  within.forEach((timeMs, last) => {
    while (within[first]! <= timeMs - windowMs) first++;
    most = Math.max(most, last - first + 1);
  });
  return most;
}

await serve<{ ports: number[] }>(async ({ ports }) => {
  const cutLinks: TcpProxy[] = [];
  async function connect(from: number, to: number): Promise<Redis> {
    let port = ports[to]!;
    if (from !== to) {
      const link = Object.assign(await TcpProxy.start(port), { latencyMs });
      if (from === ISOLATED || to === ISOLATED) cutLinks.push(link);
      port = link.port;
    }
    const client = new Redis(port, '127.0.0.1', { retryStrategy: (): number => 100 });
    await client.on('error', () => undefined).ping();
    return client;
  }

  let [dropped, laggingUntilMs] = [0, 0];
  const limiters = await Promise.all(
    ports.map(async (_, own) => {
      const clients = await Promise.all(ports.map((_port, to) => connect(own, to)));
      const remotes = clients.map((client) => redisStore({ client }));
      const local = remotes.splice(own, 1)[0]!;
      const store = multiRegionStore({ local, remotes, syncInterval: syncIntervalMs });
      const limiter = createLimiter({ limit, window: windowMs, store });
      limiter.on('warning', () => undefined);
      limiter.on('regionSync', (sync) => {
        dropped += sync.dropped;
        if (sync.lagMs > 2 * (syncIntervalMs + 2 * latencyMs)) laggingUntilMs = performance.now();
      });
      // A first delivery also loads the script and learns the server's clock.
      await limiter.consume('warm-up');
      return limiter;
    }),
  );
  await setTimeout(1500);

  return async (): Promise<Sample> => {
    const admittedMs: number[] = [];
    async function offer(): Promise<number> {
      const startMs = performance.now();
      for (let sent = 0; performance.now() - startMs < phaseMs; await setTimeout(1)) {
        for (; sent < ((performance.now() - startMs) * perSecond) / 1000; sent++) {
          for (const limiter of limiters) {
            void limiter.consume('key').then(({ allowed, degraded }) => {
              assert(!degraded);
              if (allowed) admittedMs.push(performance.now());
            });
          }
        }
      }
      return performance.now();
    }
    const cutMs = await offer();
    for (const link of cutLinks) link.cut();
    const healedMs = await offer();
    for (const link of cutLinks) link.heal();
    const endMs = await offer();
    const caughtUpMs = Math.max(healedMs, laggingUntilMs);
    return {
      connected: peak(admittedMs, 0, cutMs),
      partitioned: peak(admittedMs, cutMs - windowMs, caughtUpMs + windowMs),
      healed: peak(admittedMs, caughtUpMs, endMs),
      connectedMean: (admittedMs.filter((timeMs) => timeMs < cutMs).length * windowMs) / phaseMs,
      catchUpMs: caughtUpMs - healedMs,
      dropped,
    };
  };
});
