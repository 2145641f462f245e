import type { Metric, Reading } from './catalogue';

export function nameOf(metric: Metric & { kind?: Reading['kind'] }): string {
  const unit = metric.unit === 's' ? '_seconds' : '';
  return `${metric.name.replaceAll('.', '_')}${unit}${metric.kind === 'counter' ? '_total' : ''}`;
}
