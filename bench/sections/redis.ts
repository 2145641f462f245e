import { RedisCluster } from '../../scripts/redis-cluster';
import { RedisServer } from '../../scripts/redis-server';
import { CLIENTS, OURS } from '../contenders/app';
import { REDIS_CONTENDERS, type RedisSetup } from '../contenders/redis';
import { figure, printHeading, printTable, times } from '../harness/report';
import { compare } from '../harness/rounds';

const NAMES = Object.keys(REDIS_CONTENDERS) as RedisSetup['limiter'][];
const IN_FLIGHT = 128;
const LOADS = [
  { load: '128 in flight, 10,000 keys', inFlight: IN_FLIGHT, keys: CLIENTS, atLeast: 2 },
  { load: '128 in flight, one key', inFlight: IN_FLIGHT, keys: 1, atLeast: 4 },
  { load: 'One in flight', inFlight: 1, keys: CLIENTS, atLeast: 0.85 },
];
const COLUMNS = [
  'Load',
  'Limiter',
  'Calls per second',
  'Against the fastest peer',
  'Redis CPU, µs per call',
  'Target',
];

async function race(
  names: typeof NAMES,
  ports: number[],
  { load, atLeast, ...shape }: Omit<(typeof LOADS)[0], 'atLeast'> & { atLeast?: number },
): Promise<string[][]> {
  const setups = names.map((limiter): RedisSetup => ({ limiter, ports, ...shape }));
  const median = await compare('redis-load', setups, { launches: 4, warmUps: 3, rounds: 7 });
  const rates = names.map((_, i) => median(i, 'perSecond'));
  return names.map((limiter, i) => {
    const ratio = rates[i]! / Math.max(...rates.slice(1));
    const target =
      limiter === OURS && atLeast ? `≥ ${times(atLeast)}: ${ratio >= atLeast ? 'met' : 'MISSED'}` : '';
    return [load, limiter, figure(rates[i]!), times(ratio), figure(median(i, 'redisUs'), 1), target];
  });
}

export async function redis(): Promise<void> {
  printHeading(
    'Redis',
    'One loopback server, ioredis with default options, the default algorithm. Every peer is a fixed window.',
  );
  const server = await RedisServer.start();
  const ports = [server.port];
  try {
    const rows: string[][] = [];
    for (const load of LOADS) rows.push(...(await race(NAMES, ports, load)));
    printTable(COLUMNS, rows);

    const once = { launches: 1, rounds: 1 };
    const fills = NAMES.map((limiter): RedisSetup => ({
      limiter,
      ports,
      inFlight: IN_FLIGHT,
      keys: 100_000,
      fill: true,
    }));
    const filled = await compare('redis-load', fills, once);
    printTable(
      ['Limiter', 'Bytes in Redis per key seen once'],
      NAMES.map((name, i) => [name, figure(filled(i, 'bytes'))]),
    );

    const flooded = await compare(
      'redis-load',
      [{ limiter: OURS, ports, inFlight: IN_FLIGHT, keys: 1, flood: true }],
      once,
    );
    // A script call cannot carry more calls than are in flight.
    const local = 1 - (flooded(0, 'scripts') * IN_FLIGHT) / flooded(0, 'calls');
    console.log(
      `\nA refused client's flood: ${figure(flooded(0, 'calls'))} calls made ${figure(flooded(0, 'scripts'))} script calls, ` +
        `so at least ${figure(local * 100, 2)}% never reached Redis (≥ 99%: ${local >= 0.99 ? 'met' : 'MISSED'}).`,
    );
  } finally {
    await server.stop();
  }
}

export async function cluster(): Promise<void> {
  printHeading(
    'Redis Cluster',
    'Three loopback primaries. rate-limit-redis needs another set-up there, and is left out.',
  );
  const nodes = await RedisCluster.start({ replicas: 0 });
  try {
    const ports = nodes.servers.map(({ port }) => port);
    const rows: string[][] = [];
    for (const load of LOADS.slice(0, 2))
      rows.push(...(await race(NAMES.slice(0, 3), ports, { ...load, atLeast: undefined })));
    printTable(COLUMNS, rows);
  } finally {
    await nodes.stop();
  }
}
