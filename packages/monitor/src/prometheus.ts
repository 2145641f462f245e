import type { Histogram, Registry } from 'prom-client';
import { type Attrs, type Limiter, shared } from 'rate-limiter-core';
import { fields, validate } from 'rate-limiter-core/options';
import { adminOf } from 'rate-limiter-limiter/admin';
import { type Reading, READINGS, type Timing, TIMINGS } from './metrics/catalogue';
import { defaultName, ExportedLimiters } from './metrics/exported-limiters';
import { hasMethod, nameSchema } from './metrics/options';
import installed from './metrics/prometheus-clients.cjs';
import { nameOf } from './metrics/prometheus-name';

type PrometheusOptions = {
  /** A `Registry` of prom-client or `@prometheus-io/client`. Default: the global registry of each that is installed. */
  registry?: {
    getSingleMetric(name: string): unknown;
    removeSingleMetric(name: string): void;
    metrics(): Promise<string>;
  };
  /** The `limiter` label. Default: the name of the limiter's first rule. */
  name?: string;
};

type Client = (typeof installed.clients)[number];

const optionsSchema = fields({
  registry: hasMethod<Registry>(
    'getSingleMetric',
    'must be a prom-client Registry, or one of @prometheus-io/client',
  ),
  name: nameSchema,
});

/** By a registry's first metric and not by the registry, so that one that was cleared starts afresh. */
const exportedByMetric = shared('prometheus', () => new WeakMap<object, ExportedLimiters>());

function exportedIn(registry: Registry): ExportedLimiters | undefined {
  const first = registry.getSingleMetric(nameOf(READINGS[0]!));
  return first && exportedByMetric.get(first);
}

function registerReading(
  { Counter, Gauge }: Client,
  registry: Registry,
  reading: Reading,
  exported: ExportedLimiters,
): object {
  const config = {
    name: nameOf(reading),
    help: reading.help,
    labelNames: ['limiter', ...(reading.labels ?? [])],
    aggregator: reading.acrossWorkers ?? ('sum' as const),
    registers: [registry],
    // A counter cannot be set, so each scrape builds it anew. That also drops the series of removed rules.
    collect(): void {
      metric.reset();
      for (const [labels, value] of exported.read(reading)) metric.inc(labels, value);
    },
  };
  const metric = reading.kind === 'counter' ? new Counter(config) : new Gauge(config);
  return metric;
}

function registerTiming(client: Client, registry: Registry, timing: Timing): Histogram<'limiter'> {
  return new client.Histogram({
    name: nameOf(timing),
    help: timing.help,
    labelNames: ['limiter'],
    buckets: [...timing.bucketsSeconds],
    registers: [registry],
  });
}

function registerAll(client: Client, registry: Registry): ExportedLimiters {
  const histograms = new Map(TIMINGS.map((timing) => [timing, registerTiming(client, registry, timing)]));
  const exported: ExportedLimiters = new ExportedLimiters({
    recorder(timing, limiter): (seconds: number) => void {
      const histogram = histograms.get(timing)!;
      const labels = { limiter };
      histogram.zero(labels);
      return (seconds) => histogram.observe(labels, seconds);
    },
    remove(limiter, last): void {
      for (const histogram of histograms.values()) histogram.remove({ limiter });
      if (!last || exportedIn(registry) !== exported) return;
      for (const metric of [...READINGS, ...TIMINGS]) registry.removeSingleMetric(nameOf(metric));
    },
  });
  for (const reading of READINGS)
    exportedByMetric.set(registerReading(client, registry, reading, exported), exported);
  return exported;
}

/** prom-client does not export its version. Until version 14, `push` took a callback as its second argument. */
function isRecent({ Pushgateway }: Client): boolean {
  return Pushgateway.prototype.push.length < 2;
}

/** With no registry it is every client, since nothing shows which one the app serves. */
function clientsFor(registry: Registry | undefined): Client[] {
  const { clients, failures } = installed;
  if (clients.length === 0) {
    throw new Error(
      'rate-limiter-kit/prometheus could load no Prometheus client. Install one with: npm install prom-client, or from Node 22: npm install @prometheus-io/client',
      { cause: new AggregateError(failures) },
    );
  }
  const owner = clients.find((client) => registry instanceof client.Registry);
  const usable = (owner === undefined ? clients : [owner]).filter(isRecent);
  if (usable.length > 0) return registry === undefined ? usable : usable.slice(0, 1);
  throw new Error(
    'rate-limiter-kit/prometheus needs prom-client 14 or later, and an older version is installed. Upgrade it with: npm install prom-client@latest',
  );
}

/** Exports a limiter's metrics to Prometheus. Returns a function that stops it and removes its series. */
export function prometheus<Req, A = Attrs>(
  limiter: Limiter<Req, A>,
  options: PrometheusOptions = {},
): () => void {
  const admin = adminOf(limiter);
  const { registry, name = defaultName(admin) } = validate(optionsSchema, options);
  const targets = clientsFor(registry).map((client) => {
    const target = registry ?? client.register;
    return exportedIn(target) ?? registerAll(client, target);
  });
  // An app clears only the registry that it serves, so a name is taken only if all have it. Then `add` says so.
  const free = targets.filter((exported) => !exported.has(name));
  const stops = (free.length > 0 ? free : targets).map((exported) => exported.add(admin, name));
  return () => stops.forEach((stop) => stop());
}
