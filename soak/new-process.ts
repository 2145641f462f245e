// A short-lived process whose calls must wait for a connection. Arguments: the strain, the way to the store.
// It sends its one record entry, and then 0.
import { setTimeout as sleep } from 'node:timers/promises';
import { createLimiter, type Decision, type Limiter } from 'rate-limiter-kit';
import { TcpProxy } from '../scripts/tcp-proxy';
import type { Write } from './record';
import { connect, type StoreAccess } from './store-client';

const LIMIT = 3;
const CALLS = 6;
const ROUND_TRIP_MS = 70;
const CONNECT_MS = 300;
/** Long enough for the client to learn that its connection was closed. */
const IDLE_MS = 100;

const name = process.argv[2] as 'cold-start' | 'slow-connect';
const access = JSON.parse(process.argv[3]!) as StoreAccess;
const key = `process-${process.pid}`;
const write: Write = (entry) => void process.send!(entry);

/** Points `access` at proxies of this process, so that the apps' connections are left alone. */
async function startOwnNetwork(): Promise<TcpProxy[]> {
  if ('sqlitePath' in access) return [];
  if ('postgresUrl' in access) {
    const url = new URL(access.postgresUrl);
    const proxy = await TcpProxy.start(Number(url.port));
    url.port = `${proxy.port}`;
    access.postgresUrl = url.href;
    return [proxy];
  }
  return Promise.all(
    Object.values(access.natMap).map(async (address) => {
      const proxy = await TcpProxy.start(address.port);
      address.port = proxy.port;
      return proxy;
    }),
  );
}

function newLimiter(): Limiter {
  const limiter = createLimiter({ name, limit: LIMIT, window: '1h', store: connect(access).store });
  // The record shows an outage by its degraded decisions.
  limiter.on('storeError', () => undefined);
  return limiter;
}

/** Each call is the first of a new client, far from the store. */
function startCold(proxies: TcpProxy[]): Promise<Decision[]> {
  for (const proxy of proxies) proxy.latencyMs = ROUND_TRIP_MS / 2;
  return Promise.all(Array.from({ length: CALLS }, () => newLimiter().consume(key)));
}

/** After one call the idle connections are closed, and new ones are slow to open. */
async function reconnectSlowly(proxies: TcpProxy[]): Promise<Decision[]> {
  const limiter = newLimiter();
  const first = await limiter.consume(key);
  await sleep(IDLE_MS);
  for (const proxy of proxies) {
    proxy.connectDelayMs = CONNECT_MS;
    proxy.cut();
    proxy.heal();
  }
  await sleep(IDLE_MS);
  return [first, ...(await Promise.all(Array.from({ length: CALLS - 1 }, () => limiter.consume(key))))];
}

async function run(): Promise<void> {
  const proxies = await startOwnNetwork();
  const fromMs = Date.now();
  const decisions = await (name === 'cold-start' ? startCold : reconnectSlowly)(proxies);
  const admitted = [decisions.filter(({ allowed }) => allowed).length];
  const degraded = decisions.filter((decision) => decision.degraded).length;
  write({ type: 'burst', name, limit: LIMIT, leaseMs: 0, fromMs, toMs: Date.now(), admitted, degraded });
  process.send!(0);
}

process.on('disconnect', () => process.exit());
void run();
