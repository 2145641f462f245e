import { performance } from 'node:perf_hooks';
import { Redis } from 'ioredis';
import { createLimiter, type LimiterOptions, type Store } from 'rate-limiter-kit';
import { redisStore, type RedisStoreOptions } from 'rate-limiter-kit/redis';
import { RedisServer } from '../../scripts/redis-server';
import { TcpProxy } from '../../scripts/tcp-proxy';
import { Twemproxy } from '../../scripts/twemproxy';
import { until } from '../support/until';

/** For tests in which nothing should time out, however busy the machine is. */
export const PATIENT = { storeTimeout: '20s' };

const cleanUps: (() => unknown)[] = [];
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

export function afterTest(cleanUp: () => unknown) {
  cleanUps.push(cleanUp);
}

export async function startServer(...setup: Parameters<typeof RedisServer.start>) {
  const server = await RedisServer.start(...setup);
  cleanUps.push(() => server.stop());
  return server;
}

export async function startProxy(server: RedisServer) {
  const proxy = await TcpProxy.start(server.port);
  cleanUps.push(() => proxy.stop());
  return proxy;
}

export async function startTwemproxy(...setup: Parameters<typeof Twemproxy.start>) {
  const proxy = await Twemproxy.start(...setup);
  cleanUps.push(() => proxy.stop());
  return proxy;
}

/** A connected plain client. node-redis is slow to load, so only the tests that use it do. */
export async function clientNamed(name: 'ioredis 6' | 'node-redis', { port }: { port: number }) {
  if (name === 'ioredis 6') return readyClientOf({ port });
  const client = (await import('redis')).createClient({ socket: { host: '127.0.0.1', port } });
  cleanUps.push(() => client.destroy());
  return client.on('error', () => undefined).connect();
}

/** Keeps a client's connection errors off the console, and closes it after the test. */
export function adopt(client: Redis) {
  cleanUps.push(() => client.disconnect());
  return client.on('error', () => undefined);
}

export function clientOf({ port }: { port: number }, Client = Redis) {
  return adopt(new Client(port, '127.0.0.1'));
}

export async function readyClientOf(server: { port: number }, Client = Redis) {
  const client = clientOf(server, Client);
  await client.ping();
  return client;
}

/** A limiter of 5 an hour, unless `options` say otherwise, with a record of its events. */
export function limiterIn(store: Store, options: Partial<LimiterOptions> = {}) {
  const rule = options.rules ? {} : { limit: 5, window: '1h' };
  const limiter = createLimiter({ ...rule, store, ...options } as LimiterOptions);
  cleanUps.push(() => limiter.close());
  const events: string[] = [];
  const errors: Error[] = [];
  limiter.on('storeError', (error) => void (events.push('storeError'), errors.push(error)));
  limiter.on('storeRecovered', () => void events.push('storeRecovered'));
  limiter.on('warning', ({ code }) => void events.push(code));

  return {
    limiter,
    events,
    errors,
    /** Whether each of `count` requests in a row was admitted. */
    async admitted(key: string, count: number) {
      const answers: boolean[] = [];
      while (answers.length < count) answers.push((await limiter.consume(key)).allowed);
      return answers;
    },
  };
}

/** The same in a store on `client`. */
export function limiterOn(client: RedisStoreOptions['client'], options: Partial<LimiterOptions> = {}) {
  const rig = limiterIn(redisStore({ client }), options);
  return {
    ...rig,
    /** Sends nothing: the store has to notice by itself, within 5 s of the client's return. */
    async recovery() {
      await until(() => (client as Redis).status === 'ready');
      const returnedMs = performance.now();
      await until(() => rig.limiter.stats().healthy);
      expect(performance.now() - returnedMs).toBeLessThan(5000);
    },
  };
}

export async function kill(server: RedisServer, client: Redis) {
  await server.kill();
  await until(() => client.status !== 'ready');
}

/** Whether `answer` comes before the event loop turns, and so without any timer or I/O. */
export function comesAtOnce(answer: Promise<unknown>) {
  const turned = new Promise((resolve) => setImmediate(resolve, false));
  return Promise.race([turned, answer.then(() => true)]);
}

export function queued(client: Redis) {
  const { offlineQueue, commandQueue } = client as unknown as Record<string, { length: number }>;
  return offlineQueue!.length + commandQueue!.length;
}

/** With nothing written back, the count in Redis shows which calls it has run. */
export const limiterWithoutWriteBackOn: typeof limiterOn = (client, options) =>
  limiterOn(client, { onStoreError: 'fallback', ...options });

export const ONE_OUTAGE = ['storeError', 'storeRecovered'];
export const FIVE_OF_SIX = [true, true, true, true, true, false];
