// Run with --expose-gc. Prints, for each case, whether a finished request's context was collected.
import { AsyncLocalStorage } from 'node:async_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'better-sqlite3';
import { Cluster, Redis } from 'ioredis';
import { Pool } from 'pg';
import { createLimiter, type LimiterOptions, memoryStore } from 'rate-limiter-kit';
import { dashboard } from 'rate-limiter-kit/dashboard';
import { postgresStore } from 'rate-limiter-kit/postgres';
import { multiRegionStore, redisStore } from 'rate-limiter-kit/redis';
import { sqliteStore } from 'rate-limiter-kit/sqlite';

const [port, clusterPort] = process.argv.slice(2).map(Number) as [number, number];
const postgresUrl = process.argv[4];
const storage = new AsyncLocalStorage<object>();
/** Keeps each limiter reachable, as an application would. */
const limiters: unknown[] = [];

function open(options: Partial<LimiterOptions>) {
  const limiter = createLimiter({ limit: 1, window: '1h', storeTimeout: 5000, ...options } as LimiterOptions);
  limiter.on('storeError', () => undefined);
  limiters.push(limiter);
  return limiter;
}

async function connect() {
  const client = new Redis(port, '127.0.0.1').on('error', () => undefined);
  await client.ping();
  return client;
}

const storeOn = (client: Redis | Cluster) => redisStore({ client, prefix: `${Math.random()}:` });

async function isCollected(request: () => Promise<unknown>) {
  const context = new WeakRef({});
  await storage.run(context.deref()!, request);
  for (let tries = 0; tries < 10; tries++) {
    await sleep(20);
    gc!();
    if (context.deref() === undefined) return true;
  }
  return false;
}

async function consumes(options: Partial<LimiterOptions>, degraded = false) {
  const limiter = open(options);
  return isCollected(async () => {
    if ((await limiter.consume('ann')).degraded !== degraded) throw new Error('The store misbehaved.');
  });
}

const cases: Record<string, () => Promise<boolean>> = {
  'a timer of the application': () => isCollected(async () => void setInterval(() => undefined, 1000)),
  'the memory store': () => consumes({}),
  'the dashboard': () => {
    const limiter = open({});
    dashboard(limiter, { authorize: () => true });
    return isCollected(() => limiter.consume('ann'));
  },
  'a wait queue that others still use': () => {
    const limiter = open({ store: memoryStore({ clock: () => 1e12 }) });
    const outside = AsyncLocalStorage.snapshot();
    return isCollected(() => {
      const first = limiter.wait('ann');
      void outside(() => limiter.wait('ann'));
      return first;
    });
  },
  'a wait that was aborted at the head of its queue': async () => {
    const limiter = open({});
    await limiter.consume('ann');
    const outside = AsyncLocalStorage.snapshot();
    return isCollected(() => {
      const first = limiter.wait('ann', { signal: AbortSignal.timeout(10) });
      void outside(() => limiter.wait('ann'));
      return first.catch(() => undefined);
    });
  },
  'a Redis that is never idle': async () => {
    const client = await connect();
    const limiter = open({ store: storeOn(client), limit: 1e9 });
    const outside = AsyncLocalStorage.snapshot();
    let busy = true;
    const load = async () => {
      while (busy) await limiter.consume('bob');
    };
    await limiter.consume('bob');
    await sleep(30);
    return isCollected(async () => {
      await limiter.consume('ann');
      void outside(load);
    }).finally(() => (busy = false));
  },
  'a client that connects on first use': () =>
    consumes({ store: storeOn(new Redis(port, '127.0.0.1', { lazyConnect: true })) }),
  'a Cluster': async () => {
    const client = new Cluster([{ host: '127.0.0.1', port: clusterPort }]);
    await new Promise((resolve) => client.once('ready', resolve));
    return consumes({ store: storeOn(client) });
  },
  'a Redis that is down': async () => {
    const client = await connect();
    const store = storeOn(client);
    client.disconnect();
    await new Promise((resolve) => client.once('end', resolve));
    return consumes({ store }, true);
  },
  'a Redis that timed out': async () => {
    const client = await connect();
    const limiter = open({ store: storeOn(client), storeTimeout: 20 });
    client.stream.pause();
    return isCollected(async () => {
      if (!(await limiter.consume('ann')).degraded) throw new Error('The store answered.');
      // The client holds an unanswered command, and with it the request, until the reply comes.
      client.stream.resume();
    });
  },
  SQLite: () => consumes({ store: sqliteStore({ database: new Database(':memory:') }) }),
  'a PostgreSQL pool that connects on first use': () =>
    consumes({ store: postgresStore({ pool: new Pool({ connectionString: postgresUrl }) }) }),
  'a PostgreSQL pool that has ended': async () => {
    const pool = new Pool({ connectionString: postgresUrl });
    await pool.end();
    return consumes({ store: postgresStore({ pool }) }, true);
  },
  'a region that is down': async () => {
    const [local, remote] = [await connect(), await connect()];
    const store = multiRegionStore({ local: storeOn(local), remotes: [storeOn(remote)] });
    remote.disconnect();
    return consumes({ store });
  },
};

async function main() {
  const collected: Record<string, boolean> = {};
  for (const [name, run] of Object.entries(cases)) collected[name] = await run();
  process.stdout.write(JSON.stringify(collected), () => process.exit());
}

void main();
