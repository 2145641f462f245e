// What reconciling costs a long rule while Redis is healthy. The two settings take short turns, so they meet the same noise.
// Run it with: npx tsx --require ./scripts/embed-require.cjs bench/probes/redis-reconcile.ts
import assert from 'node:assert/strict';
import { Cluster, Redis } from 'ioredis';
import { createLimiter, type Limiter } from 'rate-limiter-kit';
import { redisStore } from 'rate-limiter-kit/redis';
import { RedisCluster } from '../../scripts/redis-cluster';
import { RedisServer } from '../../scripts/redis-server';
import { addresses } from '../harness/addresses';
import { cpuUs } from '../harness/meters';

const KEYS = addresses(10_000);
const WARM_UP_TURNS = 20;
const TURNS = 80;
/** Shorter than the pause after which the store drops all its kept replies, as it would not under steady traffic. */
const TURN_MS = 60;

interface Contender {
  readonly limiter: Limiter;
  calls: number;
  elapsedMs: number;
  cpuUs: number;
}

async function compare(servers: readonly RedisServer[], inFlight: number): Promise<void> {
  const nodes = servers.map(({ port }) => ({ host: '127.0.0.1', port }));
  const observers = nodes.map((node) => new Redis(node));
  const client = nodes.length > 1 ? new Cluster(nodes) : new Redis(nodes[0]!);
  const allCpuUs = async (): Promise<number> => {
    const text = (await Promise.all(observers.map((observer) => observer.info('cpu')))).join('');
    const seconds = [...text.matchAll(/^used_cpu_(?:sys|user):([\d.]+)/gm)].map(([, value]) => Number(value));
    return cpuUs() + seconds.reduce((sum, value) => sum + value * 1e6, 0);
  };
  const [reconciling, plain] = [{}, { onStoreError: 'fallback' as const }].map((options, i): Contender => {
    const store = redisStore({ client, prefix: `${inFlight}-${i}:` });
    const limiter = createLimiter({ limit: 1e9, window: '1h', store, ...options });
    return { limiter, calls: 0, elapsedMs: 0, cpuUs: 0 };
  }) as [Contender, Contender];

  for (let turn = -WARM_UP_TURNS; turn < TURNS; turn++) {
    for (const contender of [reconciling, plain]) {
      if (turn === 0) Object.assign(contender, { calls: 0, elapsedMs: 0, cpuUs: 0 });
      const [startUs, startMs] = [await allCpuUs(), performance.now()];
      const worker = async (): Promise<void> => {
        for (; performance.now() < startMs + TURN_MS; contender.calls++)
          assert(!(await contender.limiter.consume(KEYS[Math.floor(Math.random() * KEYS.length)]!)).degraded);
      };
      await Promise.all(Array.from({ length: inFlight }, worker));
      contender.elapsedMs += performance.now() - startMs;
      contender.cpuUs += (await allCpuUs()) - startUs;
    }
  }
  const figures = (each: Contender): string =>
    `${Math.round((each.calls / each.elapsedMs) * 1000)}/s, ${(each.cpuUs / each.calls).toFixed(1)} µs of CPU`;
  console.log(
    `${nodes.length} node(s), ${inFlight} in flight: default ${figures(reconciling)}; 'fallback' ${figures(plain)}`,
  );
  await Promise.all([reconciling.limiter.close(), plain.limiter.close()]);
  for (const each of [client, ...observers]) each.disconnect();
}

async function main(): Promise<void> {
  const [server, cluster] = await Promise.all([RedisServer.start(), RedisCluster.start()]);
  for (const servers of [[server], cluster.servers])
    for (const inFlight of [128, 1]) await compare(servers, inFlight);
  await Promise.all([server.stop(), cluster.stop()]);
}

void main();
