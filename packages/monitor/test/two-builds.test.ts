// A process can load both the ESM and the CommonJS build, which are two copies of every module.
import { MeterProvider, MetricReader } from '@opentelemetry/sdk-metrics';
import { Registry } from 'prom-client';

async function loadCopy(name: string) {
  jest.resetModules();
  const { createLimiter } = await import('rate-limiter-kit');
  const { prometheus } = await import('rate-limiter-kit/prometheus');
  const { openTelemetry } = await import('rate-limiter-kit/opentelemetry');
  return { limiter: createLimiter({ rules: [{ name, limit: 5, window: '1h' }] }), prometheus, openTelemetry };
}

class Reader extends MetricReader {
  protected async onForceFlush() {}
  protected async onShutdown() {}
}

test('two copies export to one registry, and the last to stop empties it', async () => {
  const [a, b] = [await loadCopy('a'), await loadCopy('b')];
  expect(a.prometheus).not.toBe(b.prometheus);
  const registry = new Registry();
  const [stopA, stopB] = [a, b].map(({ prometheus, limiter }) => prometheus(limiter, { registry }));
  for (const { limiter } of [a, b, b]) await limiter.consume('ann');
  const counted = async () =>
    (await registry.getSingleMetric('rate_limiter_requests_total')!.get()).values
      .filter(({ value }) => value > 0)
      .map(({ labels, value }) => `${labels.limiter} ${value}`);

  expect(await counted()).toEqual(['a 1', 'b 2']);
  expect(() => b.prometheus(b.limiter, { registry, name: 'a' })).toThrow('exported here already');
  stopA!();
  expect(await counted()).toEqual(['b 2']);
  stopB!();
  expect(registry.getMetricsAsArray()).toEqual([]);
});

test('two copies export to one meter, but not under one name', async () => {
  const [a, b] = [await loadCopy('a'), await loadCopy('b')];
  const reader = new Reader();
  const meter = new MeterProvider({ readers: [reader] }).getMeter('test');
  for (const { openTelemetry, limiter } of [a, b]) openTelemetry(limiter, { meter });
  for (const { limiter } of [a, b, b]) await limiter.consume('ann');

  const { metrics } = (await reader.collect()).resourceMetrics.scopeMetrics[0]!;
  const counted = metrics
    .filter(({ descriptor }) => descriptor.name === 'rate_limiter.requests')
    .flatMap(({ dataPoints }) =>
      dataPoints.flatMap(({ attributes, value }) =>
        value ? `${attributes['rate_limiter.name']} ${value}` : [],
      ),
    );
  expect(counted).toEqual(['a 1', 'b 2']);
  expect(() => b.openTelemetry(b.limiter, { meter, name: 'a' })).toThrow(/Another copy.*own "name"/);
});
