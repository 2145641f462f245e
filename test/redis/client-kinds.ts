import { Cluster, Redis } from 'ioredis';
import { Cluster as Cluster5, Redis as Redis5 } from 'ioredis5';
import type { RedisStoreOptions } from 'rate-limiter-kit/redis';
import { createClient, createCluster } from 'redis';
import { createClient as createClient4, createCluster as createCluster4 } from 'redis4';
import { createClient as createClient5, createCluster as createCluster5 } from 'redis5';

/** Nothing here is cast, so tsc checks that `redisStore` takes each client's own type. */
export interface OpenClient {
  client: RedisStoreOptions['client'];
  close(): unknown;
}

export interface ClientOptions {
  keyPrefix?: string;
  stringNumbers?: boolean;
  lazyConnect?: boolean;
  enableAutoPipelining?: boolean;
  enableOfflineQueue?: boolean;
}

type Open = (port: number, options?: ClientOptions) => Promise<OpenClient>;

const host = '127.0.0.1';
const ignore = () => undefined;

/** Left to connect in the background, as an application would. */
function ioredis(client: Redis | Redis5 | Cluster | Cluster5): Promise<OpenClient> {
  (client as NodeJS.EventEmitter).on('error', ignore);
  return Promise.resolve({ client, close: () => client.disconnect() });
}

function forCluster({ stringNumbers = false, ...options }: ClientOptions = {}) {
  return { ...options, redisOptions: { stringNumbers } };
}

type NodeRedis = OpenClient['client'] & NodeJS.EventEmitter & { connect(): Promise<unknown> };

async function nodeRedis<C extends NodeRedis>(client: C, close: (client: C) => unknown) {
  await client.on('error', ignore).connect();
  return { client, close: () => close(client) };
}

const destroy = (client: { destroy(): void }) => client.destroy();
const disconnect = (client: { disconnect(): Promise<void> }) => client.disconnect();
const at = (port: number) => ({ socket: { host, port } });

export const standaloneClients: Record<ClientName, Open> = {
  'ioredis 6': (port, options = {}) => ioredis(new Redis(port, host, options)),
  'ioredis 5': (port, options = {}) => ioredis(new Redis5(port, host, options)),
  'node-redis 6': (port, options) => nodeRedis(createClient({ ...at(port), ...options }), destroy),
  'node-redis 5': (port) => nodeRedis(createClient5(at(port)), destroy),
  'node-redis 4': (port) => nodeRedis(createClient4(at(port)), disconnect),
};

/** Clients whose commands take callbacks. */
export const legacyClients: Record<string, Open> = {
  'node-redis 6 legacy()': async (port) => {
    const { client, close } = await nodeRedis(createClient(at(port)), destroy);
    return { client: client.legacy(), close };
  },
  'node-redis 5 legacy()': async (port) => {
    const { client, close } = await nodeRedis(createClient5(at(port)), destroy);
    return { client: client.legacy(), close };
  },
  'node-redis 4 legacyMode': (port) =>
    nodeRedis(createClient4({ ...at(port), legacyMode: true }), disconnect),
};

export const clusterClients: Record<ClientName, Open> = {
  'ioredis 6': (port, options) => ioredis(new Cluster([{ host, port }], forCluster(options))),
  'ioredis 5': (port, options) => ioredis(new Cluster5([{ host, port }], forCluster(options))),
  'node-redis 6': (port, options) => nodeRedis(createCluster({ rootNodes: [at(port)], ...options }), destroy),
  'node-redis 5': (port) => nodeRedis(createCluster5({ rootNodes: [at(port)] }), destroy),
  'node-redis 4': (port) => nodeRedis(createCluster4({ rootNodes: [at(port)] }), disconnect),
};

export const CLIENT_NAMES = [
  'ioredis 6',
  'ioredis 5',
  'node-redis 6',
  'node-redis 5',
  'node-redis 4',
] as const;
export type ClientName = (typeof CLIENT_NAMES)[number];

/** A 'warning' listener that keeps the expected warning of a node-redis 4 Cluster off the console. */
export function printOtherWarnings({ code, message }: { code: string; message: string }) {
  if (code !== 'UNSUPPORTED_CLIENT') process.emitWarning(message, { code });
}
