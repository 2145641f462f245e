import { RedisServer } from '../../scripts/redis-server';
import { TcpProxy } from '../../scripts/tcp-proxy';
import { CLIENTS } from '../contenders/app';
import { REGIONS } from '../contenders/regions';
import { figure, printHeading, printTable, times, verdict } from '../harness/report';
import { compare, ONCE } from '../harness/rounds';

const { latencyMs, syncIntervalMs, limit, windowMs, perSecond } = REGIONS;

async function latency([local, ...far]: number[]): Promise<void> {
  const links = await Promise.all(far.map((port) => TcpProxy.start(port)));
  try {
    const remotes = links.map((link) => Object.assign(link, { latencyMs }).port);
    const setups = [{ ports: [local] }, { ports: [local, ...remotes] }];
    const median = await compare('region-latency', setups, { launches: 2, warmUps: 2, rounds: 5 });
    const row = (label: string, measure: string, atMost?: number): string[] => {
      const [plain, multi] = [median(0, measure), median(1, measure)];
      return [
        label,
        figure(plain),
        figure(multi),
        times(multi / plain),
        atMost ? verdict(multi / plain, atMost) : '',
      ];
    };
    printTable(
      [
        `µs per decision, one in flight, ${figure(CLIENTS)} keys`,
        'redisStore',
        'multiRegionStore',
        'Ratio',
        'Target',
      ],
      [row('Median', 'medianUs', 1.2), row('99th percentile', 'p99Us'), row('Mean', 'meanUs')],
    );
  } finally {
    await Promise.all(links.map((link) => link.stop()));
  }
}

async function overshoot(ports: number[]): Promise<void> {
  const measured = await compare('region-overshoot', [{ ports }], ONCE);
  const delayMs = syncIntervalMs + 1.5 * (2 * latencyMs);
  const bound = limit + ((ports.length - 1) * perSecond * delayMs) / 1000;
  const row = (label: string, measure: string, most: number): string[] => {
    const peak = measured(0, measure);
    return [label, figure(peak), `≤ ${figure(most)}: ${peak <= most ? 'met' : 'MISSED'}`];
  };
  printTable(
    [
      `Limit ${figure(limit)} per ${windowMs / 1000} s, ${figure(perSecond)} a second offered to each region`,
      'Most admitted in any window',
      'Bound',
    ],
    [
      row('Connected', 'connected', bound),
      row('One region cut off, until it has caught up', 'partitioned', ports.length * limit),
      row('Healed', 'healed', bound),
    ],
  );
  console.log(
    `\nConnected, a window admitted ${figure(measured(0, 'connectedMean'))} on average. ` +
      `The lag was normal ${figure(measured(0, 'catchUpMs'))} ms after the healing, and ${figure(measured(0, 'dropped'))} outdated charges were dropped.`,
  );
}

export async function regions(): Promise<void> {
  printHeading(
    'Regions',
    `Three loopback servers, with proxies between them that add ${latencyMs} ms each way. Usage is sent every ${syncIntervalMs} ms.`,
  );
  const servers = await Promise.all([0, 1, 2].map(() => RedisServer.start()));
  try {
    const ports = servers.map(({ port }) => port);
    await latency(ports);
    await overshoot(ports);
  } finally {
    await Promise.all(servers.map((server) => server.stop()));
  }
}
