import { Counter, Gauge, Histogram, Pushgateway, register, type Registry } from 'prom-client';
import type { Attrs, Limiter } from 'rate-limiter-core';
import { fields, validate } from 'rate-limiter-core/internal';
import { checkLimiter } from './limiter';
import { type Metric, type Reading, READINGS, type Timing, TIMINGS } from './metrics/catalogue';
import { hasMethod, nameSchema } from './metrics/options';
import { ExportedLimiters } from './metrics/exported-limiters';
import { sharedWeakMap } from './metrics/shared-map';

type PrometheusOptions = {
  /** Default: prom-client's global registry. */
  registry?: Pick<Registry, 'getSingleMetric' | 'removeSingleMetric' | 'metrics'>;
  /** The `limiter` label. Default: the name of the limiter's first rule. */
  name?: string;
};

const optionsSchema = fields({
  registry: hasMethod<Registry>('getSingleMetric', 'must be a prom-client Registry'),
  name: nameSchema,
});

/** By a registry's first metric and not by the registry, so that one that was cleared starts afresh. */
const exportedByMetric = sharedWeakMap<ExportedLimiters>('prometheus');

function nameOf(metric: Metric & { kind?: Reading['kind'] }): string {
  const unit = metric.unit === 's' ? '_seconds' : '';
  return `${metric.name.replaceAll('.', '_')}${unit}${metric.kind === 'counter' ? '_total' : ''}`;
}

function exportedIn(registry: Registry): ExportedLimiters | undefined {
  const first = registry.getSingleMetric(nameOf(READINGS[0]!));
  return first && exportedByMetric.get(first);
}

function registerReading(registry: Registry, reading: Reading, exported: ExportedLimiters): object {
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

function registerTiming(registry: Registry, timing: Timing): Histogram<'limiter'> {
  return new Histogram({
    name: nameOf(timing),
    help: timing.help,
    labelNames: ['limiter'],
    buckets: [...timing.bucketsSeconds],
    registers: [registry],
  });
}

function registerAll(registry: Registry): ExportedLimiters {
  const histograms = new Map(TIMINGS.map((timing) => [timing, registerTiming(registry, timing)]));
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
    exportedByMetric.set(registerReading(registry, reading, exported), exported);
  return exported;
}

/** prom-client does not export its version. Until version 14, `push` took a callback as its second argument. */
function checkVersion(): void {
  if (Pushgateway.prototype.push.length < 2) return;
  throw new Error(
    'rate-limiter-kit/prometheus needs prom-client 14 or later, and an older version is installed. Upgrade it with: npm install prom-client@latest',
  );
}

/** Exports a limiter's metrics through prom-client. Returns a function that stops it and removes its series. */
export function prometheus<Req, A = Attrs>(
  limiter: Limiter<Req, A>,
  options: PrometheusOptions = {},
): () => void {
  checkVersion();
  const checked = checkLimiter(limiter);
  const { registry = register, name } = validate(optionsSchema, options);
  return (exportedIn(registry) ?? registerAll(registry)).add(checked, name);
}
