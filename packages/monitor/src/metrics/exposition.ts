// Prometheus's text format, for the service, which must work where no client library is installed.
import type { Admin } from 'rate-limiter-limiter/admin';
import { type Metric, READINGS, type Timing, TIMINGS } from './catalogue';
import { defaultName, ExportedLimiters } from './exported-limiters';
import { nameOf } from './prometheus-name';
import type { Labels } from './tally';

function escaped(text: string): string {
  return text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n');
}

function line(name: string, labels: Labels, value: number): string {
  const pairs = Object.entries(labels).map(([label, text]) => `${label}="${escaped(text)}"`);
  return `${name}{${pairs.join(',')}} ${value === Infinity ? '+Inf' : value}\n`;
}

function family(metric: Metric, type: string, lines: string[]): string {
  const name = nameOf(metric);
  return `# HELP ${name} ${metric.help}\n# TYPE ${name} ${type}\n${lines.join('')}`;
}

class Histogram {
  private readonly bounds: readonly number[];
  private readonly counts: number[];
  private sum = 0;

  constructor(private readonly timing: Timing) {
    this.bounds = [...timing.bucketsSeconds, Infinity];
    this.counts = this.bounds.map(() => 0);
  }

  readonly record = (seconds: number): void => {
    this.counts[this.bounds.findIndex((bound) => seconds <= bound)]!++;
    this.sum += seconds;
  };

  text(labels: Labels): string {
    const name = nameOf(this.timing);
    let count = 0;
    const buckets = this.bounds.map((bound, i) =>
      line(
        `${name}_bucket`,
        { ...labels, le: bound === Infinity ? '+Inf' : `${bound}` },
        (count += this.counts[i]!),
      ),
    );
    const totals = [line(`${name}_sum`, labels, this.sum), line(`${name}_count`, labels, count)];
    return family(this.timing, 'histogram', [...buckets, ...totals]);
  }
}

/** Starts to count, and gives the function that answers a scrape. */
export function exposition(admin: Admin): () => string {
  const limiter = defaultName(admin);
  const histograms = new Map(TIMINGS.map((timing) => [timing, new Histogram(timing)]));
  const exported = new ExportedLimiters({
    recorder: (timing): Histogram['record'] => histograms.get(timing)!.record,
    remove: (): void => undefined,
  });
  exported.add(admin, limiter);
  return () => {
    const readings = READINGS.map((reading) => {
      const lines = exported.read(reading).map(([labels, value]) => line(nameOf(reading), labels, value));
      return family(reading, reading.kind, lines);
    });
    return [...readings, ...[...histograms.values()].map((each) => each.text({ limiter }))].join('');
  };
}
