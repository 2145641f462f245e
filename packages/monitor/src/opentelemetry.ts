import type { Attributes, Meter, ObservableResult } from '@opentelemetry/api';
import * as api from '@opentelemetry/api';
import { type Attrs, type Limiter, RateLimiterError, shared } from 'rate-limiter-core';
import { fields, validate } from 'rate-limiter-core/options';
import { adminOf } from 'rate-limiter-limiter/admin';
import { type Reading, READINGS } from './metrics/catalogue';
import { defaultName, ExportedLimiters } from './metrics/exported-limiters';
import { hasMethod, nameSchema } from './metrics/options';
import type { Labels } from './metrics/tally';
// With an old version, importing `metrics` by name would fail before `checkVersion` could say why.

type OpenTelemetryOptions = {
  /** Default: a meter of the global provider, which must be set by now. */
  meter?: Meter;
  /** The `rate_limiter.name` attribute. Default: the name of the limiter's first rule. */
  name?: string;
};

const optionsSchema = fields({
  meter: hasMethod<Meter>('createObservableCounter', 'must be a Meter, as getMeter() gives'),
  name: nameSchema,
});

const exportedByMeter = new WeakMap<Meter, ExportedLimiters>();
/** A meter takes the same instruments from several copies of the package, so each copy keeps its own list of limiters. */
const exportedByAllCopies = shared('opentelemetry', () => new WeakMap<object, Set<ExportedLimiters>>());

function attributesOf(labels: Labels): Attributes {
  return Object.fromEntries(
    Object.entries(labels).map(([label, value]) => [
      `rate_limiter.${label === 'limiter' ? 'name' : label}`,
      label === 'degraded' ? value === 'true' : value,
    ]),
  );
}

/** Returns a function that ends the observing. */
function observe(meter: Meter, reading: Reading, exported: ExportedLimiters): () => void {
  const options = { description: reading.help, unit: reading.unit };
  const instrument =
    reading.kind === 'counter'
      ? meter.createObservableCounter(reading.name, options)
      : meter.createObservableGauge(reading.name, options);
  const callback = (result: ObservableResult): void => {
    for (const [labels, value] of exported.read(reading)) result.observe(value, attributesOf(labels));
  };
  instrument.addCallback(callback);
  return () => instrument.removeCallback(callback);
}

function createInstruments(meter: Meter): ExportedLimiters {
  const exported: ExportedLimiters = new ExportedLimiters({
    recorder({ name, help, unit, bucketsSeconds }, limiter): (seconds: number) => void {
      const advice = { explicitBucketBoundaries: [...bucketsSeconds] };
      const histogram = meter.createHistogram(name, { description: help, unit, advice });
      const attributes = attributesOf({ limiter });
      return (seconds) => histogram.record(seconds, attributes);
    },
    remove(_limiter, last): void {
      if (!last) return;
      for (const end of ends) end();
      exportedByMeter.delete(meter);
      exportedByAllCopies.get(meter)!.delete(exported);
    },
  });
  const ends = READINGS.map((reading) => observe(meter, reading, exported));
  exportedByMeter.set(meter, exported);
  exportedByAllCopies.set(
    meter,
    (exportedByAllCopies.get(meter) ?? new Set<ExportedLimiters>()).add(exported),
  );
  return exported;
}

function checkVersion(): void {
  if (api.metrics !== undefined) return;
  throw new Error(
    'rate-limiter-kit/opentelemetry needs @opentelemetry/api 1.4 or later, and the installed version has no metrics API. Upgrade it with: npm install @opentelemetry/api@latest',
  );
}

/** Exports a limiter's metrics through OpenTelemetry. Returns a function that stops it. */
export function openTelemetry<Req, A = Attrs>(
  limiter: Limiter<Req, A>,
  options: OpenTelemetryOptions = {},
): () => void {
  checkVersion();
  const admin = adminOf(limiter);
  const { meter = api.metrics.getMeter('rate-limiter-kit'), name = defaultName(admin) } = validate(
    optionsSchema,
    options,
  );
  const own = exportedByMeter.get(meter);
  if (
    [...(exportedByAllCopies.get(meter) ?? [])].some((exported) => exported !== own && exported.has(name))
  ) {
    const message = `Another copy of this package exports a limiter named ${JSON.stringify(name)} on this meter, and their numbers would get mixed up. Give each its own "name", or stop the first.`;
    throw new RateLimiterError('INVALID_OPTION', message, { option: 'name' });
  }
  return (own ?? createInstruments(meter)).add(admin, name);
}
