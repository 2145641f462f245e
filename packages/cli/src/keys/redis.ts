import { setTimeout as sleep } from 'node:timers/promises';
import { checkServerIdentity, type ConnectionOptions } from 'node:tls';
import type { Cluster, ClusterOptions, Redis, RedisOptions } from 'ioredis';
import { redisStore } from 'rate-limiter-kit/redis';
import { StoreAdmin } from 'rate-limiter-limiter/admin';
import { Failure, UsageError } from '../failure';
import { isStoreFault, loadDriver, storeFault, TIMEOUT_MS, type Work, type LastingStore } from './connection';

type Client = Redis | Cluster;

/** Never quotes the URL, which may hold a password. */
function optionsOf(text: string): RedisOptions & { host: string; port: number } {
  try {
    const url = new URL(text);
    if (
      /^rediss?:$/.test(url.protocol) &&
      url.hostname &&
      /^\/?\d*$/.test(url.pathname) &&
      !url.search &&
      !url.hash
    ) {
      return {
        host: url.hostname.replace(/^\[|\]$/g, ''),
        port: Number(url.port || 6379),
        db: Number(url.pathname.slice(1)),
        username: decodeURIComponent(url.username),
        password: decodeURIComponent(url.password),
        tls: url.protocol === 'rediss:' ? {} : undefined,
      };
    }
  } catch {
    // The advice below fits these too.
  }
  throw new UsageError(
    'The Redis URL must look like redis://[USER:PASSWORD@]HOST[:PORT][/DB], or rediss:// for TLS. ' +
      'Percent-encode any @ : / ? # or % in the password.',
  );
}

/** ioredis tells the cause of a failure only in an event, and carries on in database 0 if SELECT fails. */
function connect(client: Client): Promise<void> {
  let timer: NodeJS.Timeout;
  return new Promise<void>((resolve, reject) => {
    timer = setTimeout(() => reject(new Error(`no answer within ${TIMEOUT_MS} ms`)), TIMEOUT_MS);
    client.on('error', reject);
    client.connect().then(resolve, reject);
  }).finally(() => clearTimeout(timer));
}

/** A node that is alone announces no address, so only a plain client can reach it. */
async function needsClusterClient(client: Redis): Promise<boolean> {
  // A user who may not run INFO can still work with a single server.
  if (!(await client.info('cluster').catch(() => '')).includes('cluster_enabled:1')) return false;
  return !/^cluster_known_nodes:1\b/m.test(await client.cluster('INFO').catch(() => ''));
}

/** Nodes often announce addresses, so a node's certificate may name either the node or the URL's host. */
function tlsForNodes(urlHost: string): ConnectionOptions {
  return {
    checkServerIdentity: (nodeHost, certificate) =>
      checkServerIdentity(nodeHost, certificate) && checkServerIdentity(urlHost, certificate),
  };
}

function clusterOptions(host: string, redisOptions: RedisOptions): ClusterOptions {
  return {
    redisOptions: { ...redisOptions, tls: redisOptions.tls && tlsForNodes(host) },
    // By default the client replaces the host with one of its addresses.
    dnsLookup: (name, done): void => done(null, name),
  };
}

function cannotUse(url: string, cause: string): Failure {
  // A server that does not know a command quotes its arguments.
  return new Failure(
    `Cannot use Redis at ${new URL(url).host}: ${cause.replace(/,? with args beginning with.*/s, '')}`,
  );
}

function ioredis(): Promise<{ Cluster: typeof Cluster; Redis: typeof Redis }> {
  return loadDriver(
    () => import('ioredis'),
    '--redis needs the ioredis package. Install it with: npm install ioredis',
  );
}

/** Connects once, with no retries, to a server or to the Cluster that it is a node of. */
export async function withRedis(url: string, prefix: string, work: Work): Promise<void> {
  const { host, port, ...access } = optionsOf(url);
  const { Cluster, Redis } = await ioredis();
  const redisOptions = { ...access, commandTimeout: TIMEOUT_MS, disconnectTimeout: 0 };
  let client: Client = new Redis(port, host, { ...redisOptions, lazyConnect: true, retryStrategy: null });
  try {
    await connect(client).catch(storeFault);
    if (await needsClusterClient(client)) {
      client.disconnect();
      client = new Cluster([{ host, port }], {
        ...clusterOptions(host, redisOptions),
        lazyConnect: true,
        clusterRetryStrategy: null,
      });
      await connect(client).catch(storeFault);
    }
    await work({
      name: 'Redis',
      scope: `under the prefix "${prefix}"`,
      admin: new StoreAdmin(redisStore({ client, prefix }), TIMEOUT_MS),
    });
  } catch (error) {
    if (!isStoreFault(error)) throw error;
    throw cannotUse(url, error.message);
  } finally {
    client.disconnect();
  }
}

/** A server that is down is an outage. One that refuses the password or the database is a mistake. */
export async function openRedis(url: string, prefix: string): Promise<LastingStore> {
  const { host, port, ...access } = optionsOf(url);
  const { Cluster, Redis } = await ioredis();
  const retryStrategy = (attempt: number): number => Math.min(attempt * 100, 1000);
  const single = new Redis(port, host, { ...access, retryStrategy, disconnectTimeout: 0, lazyConnect: true });
  const fault = await connect(single).catch((error: Error) => error);
  if (fault?.name === 'ReplyError' && !/^(LOADING|BUSY|MASTERDOWN)|max number/.test(fault.message)) {
    single.disconnect();
    throw cannotUse(url, fault.message);
  }
  let client: Client = single;
  if (
    !fault &&
    (await Promise.race([needsClusterClient(single), sleep(TIMEOUT_MS, false, { ref: false })]))
  ) {
    single.disconnect();
    client = new Cluster([{ host, port }], {
      ...clusterOptions(host, access),
      clusterRetryStrategy: retryStrategy,
    });
    // The limiter reports an outage once.
    client.on('error', () => undefined);
  }
  // A store cannot change its client, and nothing tells a Cluster from a single server while it is down.
  const unusable = new Promise<Failure>((resolve) => {
    const cause = 'It is a Cluster, which was out of reach at start-up. Start the service again.';
    single.on('ready', () => {
      void needsClusterClient(single).then((isCluster) => isCluster && resolve(cannotUse(url, cause)));
    });
  });
  return { store: redisStore({ client, prefix }), unusable, close: () => client.disconnect() };
}
