import { Cluster, Redis } from 'ioredis';
import { Cluster as Cluster5, Redis as Redis5 } from 'ioredis5';
import type { RedisStoreOptions } from 'rate-limiter-kit/redis';
import { createClient, createCluster } from 'redis';

/** Nothing here is cast, so tsc checks that `redisStore` takes each client's own type. */
export interface OpenClient {
  client: RedisStoreOptions['client'];
  close(): void;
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

export const standaloneClients: Record<ClientName, Open> = {
  'ioredis 6': (port, options = {}) => ioredis(new Redis(port, host, options)),
  'ioredis 5': (port, options = {}) => ioredis(new Redis5(port, host, options)),
  'node-redis': async (port, options) => {
    const client = await createClient({ socket: { host, port }, ...options })
      .on('error', ignore)
      .connect();
    return { client, close: () => client.destroy() };
  },
};

export const clusterClients: Record<ClientName, Open> = {
  'ioredis 6': (port, options) => ioredis(new Cluster([{ host, port }], forCluster(options))),
  'ioredis 5': (port, options) => ioredis(new Cluster5([{ host, port }], forCluster(options))),
  'node-redis': async (port, options) => {
    const client = createCluster({ rootNodes: [{ socket: { host, port } }], ...options });
    await client.on('error', ignore).connect();
    return { client, close: () => client.destroy() };
  },
};

export const CLIENT_NAMES = ['ioredis 6', 'ioredis 5', 'node-redis'] as const;
export type ClientName = (typeof CLIENT_NAMES)[number];
