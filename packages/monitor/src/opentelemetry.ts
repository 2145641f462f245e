import { type Attributes, type Meter, metrics, type ObservableResult } from '@opentelemetry/api';
import type { Limiter } from 'rate-limiter-core';
import { engineOf, fields, validate } from 'rate-limiter-core/internal';
import { checkLimiter } from './limiter';
import { type Reading, READINGS } from './metrics/catalogue';
import { hasMethod, nameSchema } from './metrics/options';
import { defaultName, Roster } from './metrics/roster';
import { sharedWeakMap } from './metrics/shared-map';
import type { Labels } from './metrics/tally';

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

const rosters = new WeakMap<Meter, Roster>();
/** A meter takes the same instruments from several copies of the package, so each copy has a roster of its own. */
const rostersOfAllCopies = sharedWeakMap<Set<Roster>>('opentelemetry');

function attributesOf(labels: Labels): Attributes {
  return Object.fromEntries(
    Object.entries(labels).map(([label, value]) => [
      `rate_limiter.${label === 'limiter' ? 'name' : label}`,
      label === 'degraded' ? value === 'true' : value,
    ]),
  );
}

/** Returns a function that ends the observing. */
function observe(meter: Meter, reading: Reading, roster: Roster): () => void {
  const options = { description: reading.help, unit: reading.unit };
  const instrument =
    reading.kind === 'counter'
      ? meter.createObservableCounter(reading.name, options)
      : meter.createObservableGauge(reading.name, options);
  const callback = (result: ObservableResult): void => {
    for (const [labels, value] of roster.read(reading)) result.observe(value, attributesOf(labels));
  };
  instrument.addCallback(callback);
  return () => instrument.removeCallback(callback);
}

function createRoster(meter: Meter): Roster {
  const roster: Roster = new Roster({
    recorder({ name, help, unit, bucketsSeconds }, limiter): (seconds: number) => void {
      const advice = { explicitBucketBoundaries: [...bucketsSeconds] };
      const histogram = meter.createHistogram(name, { description: help, unit, advice });
      const attributes = attributesOf({ limiter });
      return (seconds) => histogram.record(seconds, attributes);
    },
    leave(_limiter, last): void {
      if (!last) return;
      for (const end of ends) end();
      rosters.delete(meter);
      rostersOfAllCopies.get(meter)!.delete(roster);
    },
  });
  const ends = READINGS.map((reading) => observe(meter, reading, roster));
  rosters.set(meter, roster);
  rostersOfAllCopies.set(meter, (rostersOfAllCopies.get(meter) ?? new Set<Roster>()).add(roster));
  return roster;
}

/** Exports a limiter's metrics through OpenTelemetry. Returns a function that stops it. */
export function openTelemetry<Req>(limiter: Limiter<Req>, options: OpenTelemetryOptions = {}): () => void {
  const checked = checkLimiter(limiter);
  const { meter = metrics.getMeter('rate-limiter-kit'), name = defaultName(checked) } = validate(
    optionsSchema,
    options,
  );
  const stop = (rosters.get(meter) ?? createRoster(meter)).add(checked, name);
  if ([...rostersOfAllCopies.get(meter)!].filter((roster) => roster.has(name)).length > 1) {
    const message = `Another copy of this package exports a limiter named ${JSON.stringify(name)} on this meter, so their numbers get mixed up. Give each its own "name", or stop the first.`;
    engineOf(checked)!.events.warnOnce('DUPLICATE_METRICS', message);
  }
  return stop;
}
