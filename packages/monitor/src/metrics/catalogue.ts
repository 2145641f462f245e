// Every metric, once. Both exporters make their names and instruments from these two lists.
import type { Admin } from 'rate-limiter-limiter/admin';
import { type OverloadState, sumOverload } from '../overload-state';
import type { Sample, Tally } from './tally';

export interface Source {
  readonly admin: Admin;
  readonly tally: Tally;
  /** `admin.on`, until the export is stopped. */
  readonly on: Admin['on'];
}

export interface Metric {
  /** As OpenTelemetry spells it. */
  readonly name: string;
  readonly unit: 's' | `{${string}}`;
  readonly help: string;
}

/** Asked for its values at each collection. */
export interface Reading extends Metric {
  readonly kind: 'counter' | 'gauge';
  /** Beside the limiter's name. */
  readonly labels?: readonly string[];
  /** How prom-client joins the workers of a Node cluster. Default: the sum. */
  readonly acrossWorkers?: 'min' | 'max';
  watch(source: Source): () => Sample[] | number;
}

/** A histogram, told of each duration as it happens. */
export interface Timing extends Metric {
  readonly unit: 's';
  readonly bucketsSeconds: readonly number[];
  watch(source: Source, record: (seconds: number) => void): void;
}

function byRemote(
  { on }: Source,
  next: (last: number, sync: { lagMs: number; dropped: number }) => number,
): () => Sample[] {
  const values = new Map<number, number>();
  on('regionSync', (sync) => values.set(sync.remote, next(values.get(sync.remote) ?? 0, sync)));
  return () => [...values].map(([remote, value]) => [{ remote: `${remote}` }, value]);
}

/** A limiter without the `overload` option has no series. */
function overloadGauge(field: keyof OverloadState): Reading['watch'] {
  return ({ admin }) =>
    () => {
      const state = sumOverload(admin.overload());
      return state === undefined ? [] : Number(state[field]);
    };
}

function shedByPriority({ admin }: Source): Sample[] {
  const stats = admin.overload();
  if (stats.length === 0) return [];
  return (['high', 'normal', 'low'] as const).map((priority) => [
    { priority },
    stats.reduce((sum, { shed }) => sum + shed[priority], 0),
  ]);
}

export const READINGS: readonly Reading[] = [
  {
    name: 'rate_limiter.requests',
    kind: 'counter',
    unit: '{request}',
    help: 'Requests, each counted once, by what became of them.',
    labels: ['outcome', 'degraded'],
    watch: (source) => () => source.tally.requestSamples(),
  },
  {
    name: 'rate_limiter.refusals',
    kind: 'counter',
    unit: '{request}',
    help: 'Requests that were not admitted, by the reason of their decision.',
    labels: ['reason'],
    watch: (source) => () => source.tally.refusalSamples(),
  },
  {
    name: 'rate_limiter.decisions',
    kind: 'counter',
    unit: '{decision}',
    help: 'What each rule said of the requests that it applied to.',
    labels: ['rule', 'outcome', 'degraded'],
    watch: (source) => () => source.tally.ruleSamples(),
  },
  {
    name: 'rate_limiter.near_limit',
    kind: 'counter',
    unit: '{decision}',
    help: 'Admissions that left the client at most a fifth of the limit.',
    labels: ['rule'],
    watch: (source) => () => source.tally.nearLimitSamples(),
  },
  {
    name: 'rate_limiter.store.healthy',
    kind: 'gauge',
    unit: '{store}',
    help: '1 while the store answers, 0 while it or a part of it is out.',
    acrossWorkers: 'min',
    watch: (source) => () => Number(source.admin.stats().healthy),
  },
  {
    name: 'rate_limiter.store.outages',
    kind: 'counter',
    unit: '{outage}',
    help: 'Outages of the store, the present one included.',
    // Not by 'storeError': a listener to that would silence the process warning of an outage.
    watch({ admin, on }) {
      let ended = 0;
      let seen = 0;
      on('storeRecovered', () => ended++);
      return () => (seen = Math.max(seen, ended + Number(!admin.stats().healthy)));
    },
  },
  {
    name: 'rate_limiter.store.keys',
    kind: 'gauge',
    unit: '{key}',
    help: "Counters and blocks that the limiter's store holds in this process's memory.",
    watch: (source) => () => source.admin.stats().keys,
  },
  {
    name: 'rate_limiter.store.evictions',
    kind: 'counter',
    unit: '{key}',
    help: 'Live counts forgotten because the memory store was full.',
    watch: (source) => () => source.admin.stats().evictions,
  },
  {
    name: 'rate_limiter.region.lag',
    kind: 'gauge',
    unit: 's',
    help: 'The age of the oldest usage that another region has yet to confirm.',
    labels: ['remote'],
    acrossWorkers: 'max',
    watch: (source) => byRemote(source, (_, { lagMs }) => lagMs / 1000),
  },
  {
    name: 'rate_limiter.region.dropped',
    kind: 'counter',
    unit: '{update}',
    help: 'Charges, give-backs, resets and blocks that were given up before another region confirmed them.',
    labels: ['remote'],
    watch: (source) => byRemote(source, (sum, { dropped }) => sum + dropped),
  },
  {
    name: 'rate_limiter.overload.active',
    kind: 'gauge',
    unit: '{process}',
    help: '1 while the process is overloaded, else 0.',
    acrossWorkers: 'max',
    watch: overloadGauge('overloaded'),
  },
  {
    name: 'rate_limiter.overload.limit',
    kind: 'gauge',
    unit: '{request}',
    help: 'How many requests may run at once, or 0 while there is no such limit.',
    watch: overloadGauge('limit'),
  },
  {
    name: 'rate_limiter.overload.in_flight',
    kind: 'gauge',
    unit: '{request}',
    help: 'Running requests that count against the overload limit.',
    watch: overloadGauge('inFlight'),
  },
  {
    name: 'rate_limiter.overload.queued',
    kind: 'gauge',
    unit: '{request}',
    help: 'Requests that wait for their turn to start.',
    watch: overloadGauge('queued'),
  },
  {
    name: 'rate_limiter.overload.shed',
    kind: 'counter',
    unit: '{request}',
    help: 'Requests that were shed under overload, by their priority.',
    labels: ['priority'],
    watch: (source) => () => shedByPriority(source),
  },
];

export const TIMINGS: readonly Timing[] = [
  {
    name: 'rate_limiter.queue.wait',
    unit: 's',
    help: 'The holds that leaky buckets gave to admitted requests.',
    bucketsSeconds: [0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60],
    watch: ({ on }, record) =>
      on('decision', ({ allowed, delayMs }) => {
        if (allowed && delayMs > 0) record(delayMs / 1000);
      }),
  },
  {
    name: 'rate_limiter.store.call.duration',
    unit: 's',
    help: 'Answered round trips to a remote store. One may carry many decisions.',
    bucketsSeconds: [0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1],
    watch: ({ on }, record) => on('storeCall', ({ durationMs }) => record(durationMs / 1000)),
  },
];
