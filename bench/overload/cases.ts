import { equalClients, politeAndGreedy, type Stage } from '../../examples/overload/load/arrivals';
import { OURS } from '../contenders/app';
import { type Handler, type Protection, TOOBUSY, UNPROTECTED } from '../contenders/overload';
import { RUN_MS } from './settings';
import { NO_REFUSALS, ofCapacity, RECOVERS, served, type Target } from './targets';
import { DEADLINE_MS, type Scenario, WARM_UP_MS } from './trial';

export interface Case extends Omit<Scenario, 'capacity' | 'stages'> {
  /** What `OVERLOAD_CASE` calls it. */
  name: string;
  title: string;
  stages(capacity: number): Stage[];
  /** Replaces the measurement, for a handler that is never loaded to its capacity. */
  capacity?: number;
  targets: Target[];
  /** By default all of them run. */
  protections?: Protection[];
}

export const POOL: Handler = { connections: 10, workMs: 50 };
export const CPU: Handler = { workMs: 5 };
export const CLIENTS = 50;
const BEFORE_TROUBLE_MS = 2000;

export function steady(load: number, durationMs = RUN_MS): Case['stages'] {
  return (capacity) => [{ durationMs, clients: equalClients(CLIENTS, load * capacity) }];
}

function greedy(capacity: number): Stage[] {
  return [{ durationMs: RUN_MS, clients: politeAndGreedy(capacity, 3 * capacity) }];
}

/** Every client sends both kinds, so that sharing fairly between clients cannot pass for priority. */
function twoPriorities(capacity: number): Stage[] {
  const high = equalClients(CLIENTS, 0.5 * capacity, 'high').map((client) => ({
    ...client,
    priority: 'high',
  }));
  return [{ durationMs: RUN_MS, clients: [...high, ...equalClients(CLIENTS, 2.5 * capacity)] }];
}

export const MAIN_CASES: Case[] = [
  { name: 'pool', title: 'Pool, 3× load', handler: POOL, stages: steady(3), targets: [ofCapacity(90)] },
  {
    name: 'pool-greedy',
    title: 'Pool, 3×, greedy: polite clients',
    handler: POOL,
    stages: greedy,
    targets: [served(98, 'polite')],
  },
  {
    name: 'cpu-greedy',
    title: 'CPU, 3×, greedy: polite clients',
    handler: CPU,
    stages: greedy,
    targets: [served(98, 'polite'), ofCapacity(75)],
  },
  {
    name: 'cpu-connections',
    title: 'The same, with a new connection for each request',
    handler: CPU,
    stages: greedy,
    newConnections: true,
    targets: [served(95, 'polite'), ofCapacity(60)],
  },
  { name: 'cpu', title: 'CPU, 4× load', handler: CPU, stages: steady(4), targets: [ofCapacity(80)] },
  { name: 'pool-calm', title: 'Pool, 0.7× load', handler: POOL, stages: steady(0.7), targets: [NO_REFUSALS] },
  {
    name: 'cpu-calm',
    title: 'CPU, 0.7× load',
    handler: CPU,
    stages: steady(0.7),
    targets: [NO_REFUSALS],
    protections: [TOOBUSY, OURS],
  },
  {
    name: 'slowdown',
    title: 'A dependency slows from 20 to 100 ms at 400 requests a second, with no overload',
    handler: {
      connections: 100,
      workMs: 20,
      slowdown: { afterMs: WARM_UP_MS + BEFORE_TROUBLE_MS, workMs: 100 },
    },
    // This is what the pool can serve once it has slowed.
    capacity: 1000,
    stages: () => [
      { durationMs: BEFORE_TROUBLE_MS, clients: equalClients(CLIENTS, 400) },
      { durationMs: RUN_MS - BEFORE_TROUBLE_MS, clients: equalClients(CLIENTS, 400, 'slowed') },
    ],
    targets: [served(97, 'slowed')],
  },
  {
    name: 'priority',
    title: 'Pool, 3×: high-priority requests, which are half of the capacity',
    handler: POOL,
    stages: twoPriorities,
    prioritised: true,
    targets: [served(98, 'high')],
  },
  {
    name: 'recovery',
    title: 'Pool, 3×, and then the load falls back to 0.7×',
    handler: POOL,
    stages: (capacity) => [...steady(3, RUN_MS / 2)(capacity), ...steady(0.7, 5000)(capacity)],
    targets: [RECOVERS],
  },
  {
    name: 'pauses',
    title:
      'No bottleneck, 300 to 1,700 ms at 80 a second for 15 s, with five pauses of 250 ms: answers within 3 s',
    handler: {
      connections: 10_000,
      workMs: 1000,
      spreadMs: 700,
      pauses: { atMs: [4500, 6000, 7500, 9000, 10_500], forMs: 250 },
    },
    capacity: 320,
    deadlineMs: 3000,
    stages: steady(0.25, 15_000),
    targets: [served(100, 'all')],
  },
  {
    name: 'hang',
    title: 'Pool, 0.8×, hangs for 5 s: requests from 3 s after that',
    handler: { ...POOL, hang: { afterMs: WARM_UP_MS + BEFORE_TROUBLE_MS, forMs: 5000 } },
    capacity: 200,
    stages: () => [
      { durationMs: BEFORE_TROUBLE_MS + 5000 + 3000, clients: equalClients(CLIENTS, 160) },
      { durationMs: 5000, clients: equalClients(CLIENTS, 160, 'after') },
    ],
    targets: [served(95, 'after')],
  },
];

function otherPool(connections: number, workMs: number, deadlineMs = DEADLINE_MS, runMs = RUN_MS): Case[] {
  const name = `${connections}x${workMs}`;
  const title = `${connections} × ${workMs} ms, answers within ${deadlineMs / 1000} s, for ${runMs / 1000} s`;
  const common = { handler: { connections, workMs }, deadlineMs };
  return [
    {
      ...common,
      name,
      title: `${title}: 3×`,
      stages: steady(3, runMs),
      targets: [ofCapacity(90)],
      protections: [UNPROTECTED, OURS],
    },
    {
      ...common,
      name: `${name}-calm`,
      title: `${title}: 0.7×`,
      stages: steady(0.7, runMs),
      targets: [NO_REFUSALS],
      protections: [OURS],
    },
  ];
}

export const OTHER_POOLS: Case[][] = [
  otherPool(2, 2),
  otherPool(2, 50),
  otherPool(200, 500, 1500, 2 * RUN_MS),
  otherPool(100, 2000, 5000, 4 * RUN_MS),
];
