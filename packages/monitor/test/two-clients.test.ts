import * as renamed from '@prometheus-io/client';
import { register } from 'prom-client';
import { createLimiter } from 'rate-limiter-kit';
import { prometheus } from 'rate-limiter-kit/prometheus';

const COUNTED = /^rate_limiter_requests_total\{.*"allowed".*\} 1$/m;

test("a registry of @prometheus-io/client gets that client's metrics", async () => {
  const limiter = createLimiter({ limit: 1, window: '1m' });
  const registry = new renamed.Registry();
  prometheus(limiter, { registry });
  await limiter.consume('ann');
  expect(await registry.metrics()).toMatch(COUNTED);
  expect(registry.getSingleMetric('rate_limiter_requests_total')).toBeInstanceOf(renamed.Counter);
  await limiter.close();
});

test('with no registry, the global one of each client gets them', async () => {
  const limiter = createLimiter({ limit: 1, window: '1m' });
  const stop = prometheus(limiter);
  await limiter.consume('ann');
  for (const registry of [register, renamed.register]) expect(await registry.metrics()).toMatch(COUNTED);
  stop();
  for (const registry of [register, renamed.register]) expect(registry.getMetricsAsArray()).toEqual([]);
  await limiter.close();
});
