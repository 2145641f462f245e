import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { Redis } from 'ioredis';
import { Pool } from 'pg';
import { createLimiter, type LimiterOptions, type Store } from 'rate-limiter-kit';
import { postgresStore } from 'rate-limiter-kit/postgres';
import { redisStore } from 'rate-limiter-kit/redis';
import { sqliteStore } from 'rate-limiter-kit/sqlite';
import { PostgresServer } from '../../scripts/postgres-server';
import { RedisServer } from '../../scripts/redis-server';
import { TcpProxy } from '../../scripts/tcp-proxy';
import { allDatabases, type DatabaseKind } from '../support/databases';
import { matrix } from '../support/matrix';
import { allowOutagesInSuite } from '../support/outages';
import { postgresDatabase, redisDatabase } from '../support/shared-servers';
import { passTimeUntil, simulatePlatform } from '../support/simulated-platform';

allowOutagesInSuite();

type Clock = (() => number) | undefined;

/** One process's way to a store. */
export interface Link {
  store: Store;
  /** Calls fail until `heal`. */
  cut(): void;
  heal(): void;
  /** Calls get no answer until the result is called. */
  stall(): () => void;
  proxy?: TcpProxy;
  client?: Redis;
}

const cleanUps: (() => unknown)[] = [];
let redisServer: Promise<RedisServer> | undefined;
let postgresServer: Promise<PostgresServer> | undefined;
let directory: string;
let made = 0;

beforeAll(() => void (directory = mkdtempSync(join(tmpdir(), 'sqlite-'))));
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});
afterAll(async () => {
  rmSync(directory, { recursive: true });
  await Promise.all([redisServer, postgresServer].map(async (server) => (await server)?.stop()));
});

interface Server {
  url: string;
  port: number;
  /** Only a server of this file's own can be frozen. */
  own?: RedisServer | PostgresServer;
}

async function through({ url, port, own }: Server) {
  const proxy = await TcpProxy.start(port);
  cleanUps.push(() => proxy.stop());
  const stall = () => {
    const thaw = () => own.thaw();
    cleanUps.push(thaw);
    own.freeze();
    return thaw;
  };
  const faults = { proxy, cut: () => proxy.cut(), heal: () => proxy.heal(), stall };
  return { faults, url: url.replace(`:${port}`, `:${proxy.port}`) };
}

function redisOn(start: () => Promise<Server>) {
  let server: Promise<Server> | undefined;
  async function link(prefix: string, clock: Clock): Promise<Link> {
    const { faults, url } = await through(await (server ??= start()));
    const client = new Redis(url, { retryStrategy: () => 10 });
    cleanUps.push(() => client.disconnect());
    await client.on('error', () => undefined).ping();
    return { ...faults, client, store: redisStore({ client, prefix, clock }) };
  }
  return { name: 'Redis', link, repliesBeforeCommit: 0 };
}

function postgresOn(start: () => Promise<Server>) {
  let server: Promise<Server> | undefined;
  async function link(table: string, clock: Clock): Promise<Link> {
    const { faults, url } = await through(await (server ??= start()));
    const pool = new Pool({ connectionString: url }).on('error', () => undefined);
    cleanUps.push(() => pool.end());
    return { ...faults, store: postgresStore({ pool, table, clock }) };
  }
  return { name: 'PostgreSQL', link, repliesBeforeCommit: 1 };
}

function onShared({ name, repliesBeforeCommit, shared, connect }: DatabaseKind) {
  let server: Promise<Server> | undefined;
  async function link(table: string, clock: Clock): Promise<Link> {
    const { faults, url } = await through(await (server ??= shared()));
    const client = connect(url);
    cleanUps.push(() => client.close());
    return { ...faults, store: client.store(table, clock) };
  }
  return { name, link, repliesBeforeCommit };
}

export const redis = redisOn(async () => {
  const own = await (redisServer = RedisServer.start());
  return { url: `redis://127.0.0.1:${own.port}`, port: own.port, own };
});
export const postgres = postgresOn(async () => {
  const own = await (postgresServer = PostgresServer.start());
  return { url: own.url, port: own.port, own };
});
export const sharedRedis = redisOn(redisDatabase);
export const onSharedServers = matrix(
  () => [sharedRedis, postgresOn(postgresDatabase)],
  () => allDatabases().map(onShared),
)();

export const sqlite = {
  name: 'SQLite',
  async link(file: string, clock: Clock): Promise<Link> {
    const [database, other] = [0, 1].map(() => new Database(join(directory, file)));
    cleanUps.push(() => [database, other].map((each) => each.close()));
    database.exec('PRAGMA synchronous = OFF');
    const stall = () => {
      // Each try would otherwise wait for a real millisecond.
      database.exec('PRAGMA busy_timeout = 0');
      other.exec('BEGIN EXCLUSIVE');
      return () => void other.exec('COMMIT');
    };
    return {
      store: sqliteStore({ database, clock }),
      cut: () => void database.exec('PRAGMA query_only = ON'),
      heal: () => void database.exec('PRAGMA query_only = OFF'),
      stall,
    };
  },
};

let simulating = false;

/** SQLite, with no real time for the rest of the test. Wait with `passTimeUntil`, or the platform's `sleep`. */
export const simulated = {
  name: 'SQLite',
  link(file: string, clock: Clock): Promise<Link> {
    if (!simulating) cleanUps.push(simulatePlatform(), () => (simulating = false));
    simulating = true;
    return sqlite.link(file, clock);
  },
};

/** Processes that share one store and one clock, which starts at noon on 15 January. */
export function fleet(kind: Pick<typeof redis, 'link'>, options: object, { realClock = false } = {}) {
  const name = `test${made++}`;
  const time = { nowMs: Date.UTC(2026, 0, 15, 12) };
  const link = () => kind.link(name, realClock ? undefined : () => time.nowMs);

  async function start(own: object = {}, wrap = (store: Store) => store) {
    const faults = await link();
    const store = wrap(faults.store);
    // A broken connection fails at once, so only a test of a stall needs a short timeout.
    const limiter = createLimiter({ storeTimeout: '2s', ...options, ...own, store } as LimiterOptions);
    cleanUps.push(() => limiter.close());
    const [warnings, notices]: [{ code: string; message: string }[], object[]] = [[], []];
    limiter.on('storeError', () => undefined);
    limiter.on('warning', (warning) => warnings.push(warning));
    limiter.on('threshold', (notice) => notices.push(notice));
    const write = async () =>
      (await Promise.allSettled([limiter.reset('nobody', { rule: limiter.rules[0].name })]))[0].status ===
      'fulfilled';
    const reaches = () => passTimeUntil(write);
    await reaches();
    return {
      ...faults,
      name,
      store,
      limiter,
      warnings,
      notices,
      /** Cuts the link, and waits until the limiter no longer tries it. */
      async fail() {
        faults.cut();
        // A call that ioredis has already sent would wait for its whole timeout.
        await passTimeUntil(() => faults.client?.status !== 'ready');
        for (let failures = 0; failures < 3; failures++) await write();
      },
      async recover() {
        faults.heal();
        await reaches();
      },
    };
  }

  let observer: ReturnType<typeof start> | undefined;
  /** Reads the store through a link that has no faults. */
  async function stored(subject: string | object = 'ann') {
    const { limiter } = await (observer ??= start({ storeTimeout: '20s' }));
    return limiter.usage(subject as string);
  }

  return {
    time,
    link,
    start,
    stored,
    used: async (subject?: string | object) => (await stored(subject))[0]!.used,
  };
}

/** Calls `fault` once, just before the first write-back is sent. The result lets time pass until then. */
export function beforeWriteBack({ store }: Pick<Link, 'store'>, fault: () => void) {
  const contract = store as unknown as { decide(charges: object[], ...rest): unknown };
  const { decide } = contract;
  contract.decide = (charges, ...rest) => {
    if (charges.some((charge) => 'writeBack' in charge)) {
      contract.decide = decide;
      fault();
    }
    return decide.call(store, charges, ...rest);
  };
  return passTimeUntil(() => contract.decide === decide);
}
