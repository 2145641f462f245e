import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Attributes, metrics } from '@opentelemetry/api';
import { AggregationTemporality, MeterProvider, MetricReader } from '@opentelemetry/sdk-metrics';
import Fastify from 'fastify';
import { Redis } from 'ioredis';
import { register, Registry } from 'prom-client';
import { createLimiter, type Limiter, type LimiterOptions, memoryStore } from 'rate-limiter-kit';
import { rateLimit } from 'rate-limiter-kit/fastify';
import { openTelemetry } from 'rate-limiter-kit/opentelemetry';
import { prometheus } from 'rate-limiter-kit/prometheus';
import { multiRegionStore, redisStore } from 'rate-limiter-kit/redis';
import { rulesFile } from 'rate-limiter-kit/rules';
import { RedisServer } from '../../../scripts/redis-server';
import { until } from '../../../test/support/until';
import { allowOutage } from '../../../test/support/outages';
import { busyApp } from './busy-app';
import { failingStores } from './failing-stores';

/** A series, spelt as Prometheus does but with no prefix or `_total`. */
type Point = { name: string; labels: Record<string, unknown>; value: number };
interface Backend {
  attach<Req>(limiter: Limiter<Req>, options?: object): () => void;
  points(): Promise<Point[]>;
}

function promClient(): Backend {
  const registry = new Registry();
  return {
    attach: (limiter, options) => prometheus(limiter, { registry, ...options }),
    points: async () =>
      (await registry.getMetricsAsJSON()).flatMap((metric) =>
        metric.values.map((point) => ({
          ...point,
          name: ((point as { metricName?: string }).metricName ?? metric.name).replace(
            /^rate_limiter_|_total$/g,
            '',
          ),
        })),
      ),
  };
}

class Reader extends MetricReader {
  protected async onForceFlush() {}
  protected async onShutdown() {}
  async metrics() {
    const { resourceMetrics, errors } = await this.collect();
    expect(errors).toEqual([]);
    return resourceMetrics.scopeMetrics.flatMap((scope) => scope.metrics);
  }
}

function sdk(): Backend {
  const reader = new Reader();
  const meter = new MeterProvider({ readers: [reader] }).getMeter('test');
  return {
    attach: (limiter, options) => openTelemetry(limiter, { meter, ...options }),
    points: async () =>
      (await reader.metrics()).flatMap(({ descriptor, dataPoints }) =>
        dataPoints.flatMap(({ attributes, value }) => {
          const name = descriptor.name.replace('rate_limiter.', '').replaceAll('.', '_');
          const labels = Object.fromEntries(
            Object.entries(attributes).map(([key, text]) => [
              key === 'rate_limiter.name' ? 'limiter' : key.replace('rate_limiter.', ''),
              String(text),
            ]),
          );
          if (typeof value === 'number') return [{ name, labels, value }];
          return (['count', 'sum'] as const).map((part) => ({
            name: `${name}_seconds_${part}`,
            labels,
            value: value[part]!,
          }));
        }),
      ),
  };
}

const cleanups: (() => unknown)[] = [];
afterEach(async () => {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
  jest.restoreAllMocks();
});

function open(options: LimiterOptions) {
  const limiter = createLimiter({ store: memoryStore({ clock: () => 1e12 }), ...options });
  cleanups.push(() => limiter.close());
  return limiter;
}

async function send(limiter: Limiter, times: number, subject: Parameters<Limiter['consume']>[0] = 'ann') {
  for (let i = 0; i < times; i++) await limiter.consume(subject);
}

const window = '1m';

describe.each([
  ['prometheus', promClient],
  ['openTelemetry', sdk],
])('%s', (_, create) => {
  let backend: Backend;
  /** The SDK's cumulative reader repeats the last value of a series that is no longer observed. */
  const stale = (values: object) => (create === sdk ? values : {});
  beforeEach(() => void (backend = create()));

  function watched(options: LimiterOptions, name?: string) {
    const limiter = open(options);
    backend.attach(limiter, { name });
    return limiter;
  }

  /** The sums of a metric's series by one label. */
  async function by(label: string, name: string, filter: Record<string, string> = {}) {
    const sums: Record<string, number> = {};
    for (const point of await backend.points()) {
      if (point.name !== name || Object.entries(filter).some(([key, value]) => point.labels[key] !== value))
        continue;
      const key = String(point.labels[label]);
      sums[key] = (sums[key] ?? 0) + point.value;
    }
    return sums;
  }

  async function outcomes(name: string, filter: Record<string, string> = {}) {
    return Object.fromEntries(
      Object.entries(await by('outcome', name, filter)).filter(([, count]) => count > 0),
    );
  }

  const overloadGauges = async () =>
    Object.fromEntries(
      (await backend.points())
        .filter(({ name }) => /^overload_(?!shed)/.test(name))
        .map(({ name, value }) => [name.replace('overload_', ''), value]),
    );

  test('counts shed requests by priority, and under an outcome of their own', async () => {
    const { limiter, send, hold } = await busyApp();
    backend.attach(limiter);
    expect(await by('priority', 'overload_shed')).toEqual({ high: 0, normal: 0, low: 0 });
    expect(await by('outcome', 'requests')).toMatchObject({ shed: 0 });
    expect(await by('reason', 'refusals')).toMatchObject({ overload: 0 });
    await hold();
    for (const plan of ['paid', 'free', 'free']) expect(await send('acme', plan)).toBe(503);
    expect(await by('priority', 'overload_shed')).toEqual({ high: 1, normal: 0, low: 2 });
    expect(await outcomes('requests', { degraded: 'false' })).toEqual({ unlimited: 1, shed: 3 });
    expect(await by('reason', 'refusals')).toMatchObject({ overload: 3, store: 0, limit: 0 });
  });

  test('gives the overload limit, the requests in flight and the queue', async () => {
    const { limiter, send, hold } = await busyApp({}, { maxWait: '10s' });
    backend.attach(limiter);
    await hold();
    void send('ann');
    void send('bob');
    await until(async () => (await overloadGauges()).queued === 2);
    expect(await overloadGauges()).toMatchObject({ limit: 1, in_flight: 1, queued: 2 });
  });

  test('has no overload series until a middleware has the option', async () => {
    const limiter = watched({ limit: 1, window });
    expect(JSON.stringify(await backend.points())).not.toMatch(/overload|shed/);
    await busyApp({ limiter, attrs: undefined }, { maxConcurrency: undefined, key: 'ip', priority: 'low' });
    expect(await overloadGauges()).toEqual({ active: 0, limit: 0, in_flight: 0, queued: 0 });
  });

  test('starts at zero the series that each rule can have', async () => {
    watched({
      rules: [
        { name: 'queue', algorithm: 'leaky-bucket', limit: 1, window },
        { name: 'trial', mode: 'shadow', limit: 1, window, soft: { limit: 1, window } },
      ],
    });
    const common = { allowed: 0, 'refused-elsewhere': 0 };
    expect(await by('outcome', 'decisions', { rule: 'queue' })).toEqual({
      ...common,
      refused: 0,
      delayed: 0,
    });
    expect(await by('outcome', 'decisions', { rule: 'trial' })).toEqual({
      ...common,
      'shadow-refused': 0,
      soft: 0,
    });
    expect(await by('rule', 'near_limit')).toEqual({ queue: 0, trial: 0 });
    expect(await by('outcome', 'requests')).toMatchObject({ allowed: 0, refused: 0, denied: 0 });
  });

  test('counts a request once, and each rule by what it said', async () => {
    const limiter = watched({
      rules: [
        { name: 'tight', limit: 2, window, soft: { limit: 1, window } },
        { name: 'loose', limit: 100, window },
        { name: 'trial', limit: 1, window, mode: 'shadow' },
      ],
    });
    await send(limiter, 5);
    await limiter.peek('ann');
    expect(await outcomes('requests')).toEqual({ allowed: 2, soft: 1, refused: 2 });
    expect(await outcomes('decisions', { rule: 'tight' })).toEqual({ allowed: 2, soft: 1, refused: 2 });
    expect(await outcomes('decisions', { rule: 'loose' })).toEqual({ allowed: 3, 'refused-elsewhere': 2 });
    expect(await outcomes('decisions', { rule: 'trial' })).toEqual({ allowed: 1, 'shadow-refused': 4 });
  });

  test('keeps denied and unlimited requests apart, and clients out of labels', async () => {
    const limiter = watched({
      rules: [
        { name: 'api', limit: 1, window, match: { path: '/api' } },
        { name: 'trial', limit: 0, window, match: { path: '/new' }, mode: 'shadow' },
      ],
      deny: ['192.0.2.1'],
      exempt: ['192.0.2.2'],
    });
    for (const ip of ['192.0.2.1', '192.0.2.2', '192.0.2.3']) await send(limiter, 1, { ip, path: '/api' });
    for (const path of ['/other', '/new']) await send(limiter, 1, { ip: '192.0.2.3', path });
    expect(await outcomes('requests')).toEqual({ denied: 1, unlimited: 3, allowed: 1 });
    expect(await outcomes('decisions')).toEqual({ allowed: 1, 'shadow-refused': 1 });
    expect(JSON.stringify(await backend.points())).not.toContain('192.0');
  });

  test('counts admissions from 80% of the limit as near it', async () => {
    const limiter = watched({ limit: 10, window });
    await send(limiter, 7);
    expect(await by('rule', 'near_limit')).toEqual({ default: 0 });
    await send(limiter, 7);
    expect(await by('rule', 'near_limit')).toEqual({ default: 3 });
  });

  test('an unlimited rule admits, and is never near its limit', async () => {
    await send(watched({ limit: 'unlimited', window }), 3);
    expect(await outcomes('decisions')).toEqual({ allowed: 3 });
    expect(await by('rule', 'near_limit')).toEqual({ default: 0 });
  });

  test('counts refusals by their reason', async () => {
    const limiter = watched({ limit: 1, window, count: 'failed', lockout: '1m', deny: ['192.0.2.1'] });
    const first = await limiter.consume('ann');
    await send(limiter, 2);
    await first.settle(1);
    await send(limiter, 3);
    await send(limiter, 1, '192.0.2.1');
    expect(await by('reason', 'refusals')).toEqual({ limit: 2, blocked: 3, denied: 1, store: 0 });
    expect(await outcomes('requests')).toEqual({ allowed: 1, refused: 5, denied: 1 });
  });

  test('times holds in seconds, and finds a leaky bucket near its limit by its queue', async () => {
    await send(watched({ algorithm: 'leaky-bucket', limit: 120, window, queue: 2 }), 4);
    expect(await outcomes('decisions')).toEqual({ allowed: 1, delayed: 2, refused: 1 });
    expect(await outcomes('requests')).toEqual({ allowed: 1, delayed: 2, refused: 1 });
    expect(await by('limiter', 'queue_wait_seconds_count')).toEqual({ default: 2 });
    expect(await by('limiter', 'queue_wait_seconds_sum')).toEqual({ default: 1.5 });
    expect(await by('rule', 'near_limit')).toEqual({ default: 1 });
  });

  test('shows each limiter its own store, shared or not', async () => {
    const store = memoryStore();
    await send(watched({ name: 'site', limit: 1, window, store }), 2);
    await send(watched({ name: 'login', limit: 5, window, store }), 3);
    const chat = watched({ limit: 1, window, store: memoryStore({ maxKeys: 4 }) }, 'chat');
    chat.on('warning', () => undefined);
    for (let i = 0; i < 10; i++) await send(chat, 1, `user ${i}`);
    expect(await by('limiter', 'requests')).toEqual({ site: 2, login: 3, chat: 10 });
    expect(await by('limiter', 'store_keys')).toEqual({ site: 2, login: 2, chat: 4 });
    expect(await by('limiter', 'store_evictions')).toEqual({ site: 0, login: 0, chat: 6 });
    expect(await by('limiter', 'store_healthy')).toEqual({ site: 1, login: 1, chat: 1 });
  });

  test('follows a rules file', async () => {
    const directory = mkdtempSync(join(tmpdir(), 'metrics-'));
    cleanups.push(() => rmSync(directory, { recursive: true }));
    const file = join(directory, 'rules.json');
    const save = (...names: string[]) =>
      writeFileSync(file, JSON.stringify({ rules: names.map((name) => ({ name, limit: 5, window })) }));
    save('kept', 'old');
    const limiter = watched({ rules: rulesFile(file, { watch: true }) });
    await send(limiter, 2);
    expect(await by('rule', 'decisions')).toEqual({ kept: 2, old: 2 });
    save('kept', 'newer');
    await until(() => limiter.rules.some(({ name }) => name === 'newer'));
    expect(await by('rule', 'decisions')).toEqual({ kept: 2, newer: 0, ...stale({ old: 2 }) });
  });

  test('keeps no series for rules that came and went', async () => {
    const limiter = watched({ limit: 1, window });
    for (let i = 0; i < 100; i++) {
      limiter.update([{ name: `rule ${i}`, limit: 1, window }]);
      await send(limiter, 1);
    }
    expect(await by('rule', 'decisions')).toEqual({ 'rule 99': 1 });
    expect(await by('limiter', 'requests')).toEqual({ default: 100 });
  });

  test("shows the rules of Fastify's routes", async () => {
    const app = Fastify();
    cleanups.push(() => app.close());
    await app.register(rateLimit, { limit: 100, window });
    backend.attach(app.rateLimiter);
    app.get('/users/:id', { config: { rateLimit: { limit: 1, window } } }, () => 'ok');
    await app.ready();
    expect(await by('rule', 'decisions')).toEqual({ default: 0, 'GET /users/:id': 0 });
    for (const url of ['/users/1', '/users/2', '/missing']) await app.inject(url);
    expect(await outcomes('decisions', { rule: 'GET /users/:id' })).toEqual({ allowed: 1, refused: 1 });
    expect(await outcomes('decisions', { rule: 'default' })).toEqual({ allowed: 1 });
  });

  test('stops one limiter, leaves the other, and frees the name', async () => {
    const [site, login] = [
      open({ name: 'site', limit: 9, window }),
      open({ name: 'login', algorithm: 'leaky-bucket', limit: 9, window }),
    ];
    const [stopSite, stopLogin] = [backend.attach(site), backend.attach(login)];
    await backend.points();
    stopLogin();
    await send(site, 1);
    await send(login, 3);
    expect(await by('limiter', 'requests')).toEqual({ site: 1, ...stale({ login: 0 }) });
    expect(await by('limiter', 'store_keys')).toEqual({ site: 1, ...stale({ login: 0 }) });
    expect(await by('limiter', 'queue_wait_seconds_count')).not.toHaveProperty('login');
    stopSite();
    await send(site, 1);
    expect(await by('limiter', 'requests')).toEqual(stale({ site: 1, login: 0 }));
    backend.attach(login);
    stopLogin();
    await send(login, 2);
    expect(await by('limiter', 'requests')).toEqual({ login: 2, ...stale({ site: 1 }) });
  });

  test('names what is wrong with a call', () => {
    const limiter = watched({ limit: 1, window });
    const fault = (code: string, text: string) =>
      expect.objectContaining({ code, message: expect.stringContaining(text) });
    const target = create === sdk ? 'meter' : 'registry';
    expect(() => backend.attach(limiter)).toThrow(fault('INVALID_OPTION', 'its own "name"'));
    expect(() => backend.attach(limiter, { name: '' })).toThrow(fault('INVALID_OPTION', '"name"'));
    expect(() => backend.attach(limiter, { nmae: 'a' })).toThrow(fault('UNKNOWN_OPTION', '"nmae"'));
    expect(() => backend.attach(limiter, { [target]: {} })).toThrow(fault('INVALID_OPTION', target));
    expect(() => backend.attach({} as Limiter)).toThrow(fault('INVALID_ARGUMENT', 'createLimiter'));
  });

  test('shows the lag and the drops of another region', async () => {
    const [near, far] = await Promise.all([RedisServer.start(), RedisServer.start()]);
    const clients = [near, far].map(({ port }) => new Redis(port, '127.0.0.1').on('error', () => undefined));
    cleanups.push(near.stop.bind(near), far.stop.bind(far), () =>
      clients.forEach((each) => each.disconnect()),
    );
    await Promise.all(clients.map((client) => client.ping()));
    const [local, remote] = clients.map((client) => redisStore({ client }));
    const store = multiRegionStore({ local: local!, remotes: [remote!], syncInterval: 5 });
    const limiter = watched({ limit: 5, window, store, storeTimeout: '5s' });
    let lagMs = 0;
    limiter.on('regionSync', (sync) => (lagMs = sync.lagMs));
    limiter.on('warning', () => undefined);
    await far.kill();
    await send(limiter, 3);
    await until(() => lagMs > 0);
    expect((await by('remote', create === sdk ? 'region_lag' : 'region_lag_seconds'))[0]).toBeGreaterThan(0);
    await limiter.close();
    expect(await by('remote', 'region_dropped')).toEqual({ 0: 3 });
  });

  // The metrics hear of an outage from the limiter, whichever store it has.
  test.each(failingStores.filter(({ name }) => name === 'SQLite'))(
    'follows an outage of $name, and leaves its warning in place',
    async ({ start }) => {
      allowOutage();
      const { store, fail, recover, stop } = await start();
      cleanups.push(stop);
      const warn = jest.spyOn(process, 'emitWarning').mockImplementation(() => undefined);
      const rule = { limit: 2, window, store, storeTimeout: '5s' };
      const limiters = [
        watched({ ...rule, name: 'same' }),
        watched({ ...rule, name: 'other', fallbackRules: [{ name: 'ceiling', limit: 1, window }] }),
        watched({ ...rule, name: 'open', onStoreError: 'allow' }),
        watched({ ...rule, name: 'shut', onStoreError: 'refuse' }),
      ];
      const each = (value: number) => ({ same: value, other: value, open: value, shut: value });
      for (const limiter of limiters) await send(limiter, 1);
      expect(await by('limiter', 'requests', { degraded: 'true' })).toEqual(each(0));
      expect(await by('limiter', 'store_outages')).toEqual(each(0));
      expect((await by('limiter', 'store_call_duration_seconds_count')).same).toBeGreaterThanOrEqual(4);
      expect((await by('limiter', 'store_call_duration_seconds_sum')).same).toBeGreaterThan(0);

      await fail();
      for (const limiter of limiters) await send(limiter, 3);
      const degraded = (limiter: string) => outcomes('requests', { limiter, degraded: 'true' });
      expect(await degraded('same')).toEqual({ allowed: 1, refused: 2 });
      expect(await degraded('other')).toEqual({ allowed: 1, refused: 2 });
      expect(await degraded('open')).toEqual({ unchecked: 3 });
      expect(await degraded('shut')).toEqual({ unavailable: 3 });
      expect(await by('rule', 'decisions', { degraded: 'true' })).toEqual({
        ...each(0),
        same: 3,
        ceiling: 3,
      });
      expect(await by('limiter', 'store_healthy')).toEqual(each(0));
      expect(await by('limiter', 'store_outages')).toEqual(each(1));
      expect(await by('limiter', 'store_keys')).toEqual({ ...each(0), same: 1, other: 1 });
      expect(warn).toHaveBeenCalledWith(
        expect.any(String),
        expect.objectContaining({ code: 'STORE_UNAVAILABLE' }),
      );

      await recover();
      await until(() => limiters[0]!.stats().healthy);
      for (const limiter of limiters) await send(limiter, 1);
      expect(await by('limiter', 'store_healthy')).toEqual(each(1));
      expect(await by('limiter', 'store_outages')).toEqual(each(1));
      expect(await by('limiter', 'requests', { degraded: 'false' })).toEqual(each(2));
    },
  );
});

test('prometheus uses the global registry by default, also once that was cleared', async () => {
  const limiter = open({ limit: 1, window });
  const stopFirst = prometheus(limiter);
  register.clear();
  cleanups.push(prometheus(limiter));
  stopFirst();
  expect(await register.metrics()).toContain('rate_limiter_store_healthy{limiter="default"} 1');
});

test('prometheus fits an OpenMetrics registry', async () => {
  const registry = new Registry<typeof Registry.OPENMETRICS_CONTENT_TYPE>();
  registry.setContentType(Registry.OPENMETRICS_CONTENT_TYPE);
  const stop = prometheus(open({ limit: 1, window }), { registry });
  expect(await registry.metrics()).toContain('rate_limiter_store_outages_total{limiter="default"} 0');
  stop();
  expect(registry.getMetricsAsArray()).toEqual([]);
});

test('openTelemetry uses the global provider by default, and gives deltas, units and buckets', async () => {
  const reader = new Reader({ aggregationTemporalitySelector: () => AggregationTemporality.DELTA });
  metrics.setGlobalMeterProvider(new MeterProvider({ readers: [reader] }));
  cleanups.push(() => metrics.disable());
  const limiter = open({ algorithm: 'leaky-bucket', limit: 60, window });
  openTelemetry(limiter);
  await send(limiter, 3);
  await reader.metrics();
  await send(limiter, 1);
  const found = Object.fromEntries(
    (await reader.metrics()).map((metric) => [metric.descriptor.name, metric]),
  );
  const attributes = {
    'rate_limiter.name': 'default',
    'rate_limiter.outcome': 'delayed',
    'rate_limiter.degraded': false,
  };
  expect(found['rate_limiter.requests']!.dataPoints).toContainEqual(
    expect.objectContaining({ attributes, value: 1 }),
  );
  expect(found['rate_limiter.queue.wait']).toMatchObject({
    descriptor: { unit: 's' },
    dataPoints: [{ value: { sum: 3, buckets: { boundaries: expect.arrayContaining([0.01, 60]) } } }],
  });
});

test('openTelemetry no longer observes a removed rule or a stopped limiter', async () => {
  const reader = new Reader({ aggregationTemporalitySelector: () => AggregationTemporality.DELTA });
  const limiter = open({ name: 'old', limit: 1, window });
  const stop = openTelemetry(limiter, { meter: new MeterProvider({ readers: [reader] }).getMeter('test') });
  const rules = async () => {
    const points = (await reader.metrics()).flatMap<{ attributes: Attributes }>(
      ({ dataPoints }) => dataPoints,
    );
    return new Set(points.flatMap(({ attributes }) => attributes['rate_limiter.rule'] ?? []));
  };
  expect(await rules()).toEqual(new Set(['old']));
  limiter.update([{ name: 'newer', limit: 1, window }]);
  expect(await rules()).toEqual(new Set(['newer']));
  stop();
  expect(await reader.metrics()).toEqual([]);
});
