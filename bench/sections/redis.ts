import { RedisCluster } from '../../scripts/redis-cluster';
import { RedisServer } from '../../scripts/redis-server';
import { CLIENTS, OURS } from '../contenders/app';
import { REDIS_CONTENDERS, type RedisSetup } from '../contenders/redis';
import { figure, printHeading, printTable, times } from '../harness/report';
import { compare } from '../harness/rounds';

const NAMES = Object.keys(REDIS_CONTENDERS) as RedisSetup['limiter'][];
const IN_FLIGHT = 128;
const LOADS = [
  { load: '128 in flight, 10,000 keys', inFlight: IN_FLIGHT, keys: CLIENTS, atLeast: 2.5 },
  { load: '128 in flight, one key', inFlight: IN_FLIGHT, keys: 1, atLeast: 6 },
  { load: 'One in flight', inFlight: 1, keys: CLIENTS, atLeast: 0.8 },
];
const CLUSTER_LOADS = [
  { ...LOADS[0]!, atLeast: 1 },
  { ...LOADS[1]!, atLeast: undefined },
];
const COLUMNS = [
  'Load',
  'Limiter',
  'Calls per second',
  'Against the fastest peer',
  'Node CPU, µs per call',
  'Redis CPU, µs per call',
  'Target',
];

async function race(
  names: typeof NAMES,
  ports: number[],
  { load, atLeast, ...shape }: Omit<(typeof LOADS)[0], 'atLeast'> & { atLeast?: number },
): Promise<string[][]> {
  const setups = names.map((limiter): RedisSetup => ({ limiter, ports, ...shape }));
  // A median would leave out the turns in which a full garbage collection falls.
  const mean = await compare('redis-load', setups, { launches: 4, warmUps: 3, rounds: 7, average: 'mean' });
  const rates = names.map((_, i) => mean(i, 'perSecond'));
  return names.map((limiter, i) => {
    const ratio = rates[i]! / Math.max(...rates.slice(1));
    const target =
      limiter === OURS && atLeast ? `≥ ${times(atLeast)}: ${ratio >= atLeast ? 'met' : 'MISSED'}` : '';
    const cpu = ['nodeUs', 'redisUs'].map((measure) => figure(mean(i, measure), 1));
    return [load, limiter, figure(rates[i]!), times(ratio), ...cpu, target];
  });
}

async function appendOnlyFile(): Promise<void> {
  const server = await RedisServer.start([
    'appendonly yes',
    'appendfsync no',
    'auto-aof-rewrite-percentage 0',
  ]);
  try {
    const setups = [1, 3].map((rules) => ({ port: server.port, rules }));
    const written = await compare('redis-append-only', setups, { launches: 1, rounds: 1 });
    const row = (label: string, measure: string): string[] => [
      label,
      ...setups.map((_, i) => figure(written(i, measure))),
    ];
    printTable(
      ['Bytes in the append-only file per decision', 'One rule', 'Three rules'],
      [
        row('A busy key, with 100 hits across its window', 'busy'),
        row('The same key, in a burst', 'burst'),
        row('A key seen once', 'once'),
        ['A bare `INCR`', figure(written(0, 'incr')), ''],
      ],
    );
  } finally {
    await server.stop();
  }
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
  await appendOnlyFile();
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
    for (const load of CLUSTER_LOADS) rows.push(...(await race(NAMES.slice(0, 3), ports, load)));
    printTable(COLUMNS, rows);
  } finally {
    await nodes.stop();
  }
}
