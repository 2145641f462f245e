import { metrics } from '@opentelemetry/api';
import { createLimiter } from 'rate-limiter-kit';
import { openTelemetry } from 'rate-limiter-kit/opentelemetry';

export async function twoRequests(): Promise<boolean[]> {
  const limiter = createLimiter({ limit: 1, window: '1h' });
  openTelemetry(limiter, { meter: metrics.getMeter('app') });
  return [(await limiter.consume('key')).allowed, (await limiter.consume('key')).allowed];
}
