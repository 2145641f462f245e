import { Cluster } from 'ioredis';
import type { LimiterOptions } from 'rate-limiter-kit';
import { redisStore } from 'rate-limiter-kit/redis';
import { RedisCluster } from '../../../../scripts/redis-cluster';
import { allowOutage } from '../../../../test/support/outages';
import { usePostgres, useSqlite } from '../../../../test/support/store-kinds';
import { until } from '../../../../test/support/until';
import { failingStores } from '../failing-stores';
import { act, lookUp, open, poll, sees } from './chromium';
import { cleanups, serve } from './rig';

let cluster: RedisCluster;
let client: Cluster;
beforeAll(async () => {
  cluster = await RedisCluster.start();
  client = new Cluster([{ host: '127.0.0.1', port: cluster.servers[0]!.port }]);
  await client.ping();
}, 60_000);
afterAll(() => (client.disconnect(), cluster.stop()));

const KEY = 'sk-live-4f9a1c0de77b';
const DAILY = { algorithm: 'sliding-log', window: '1d' };
const stores = [
  usePostgres(),
  useSqlite(),
  { name: 'Redis Cluster', create: (clock: () => number) => redisStore({ client, clock }) },
];

test.each(stores)(
  'on $name: lists, looks up and resets, and a block and an override expire',
  async ({ create }) => {
    let aheadMs = 0;
    const rules = [
      { name: 'key', key: 'header:x-api-key', limit: 2, ...DAILY },
      { name: 'address', limit: 100, ...DAILY },
      { name: 'org', key: 'attr:org', limit: 100, ...DAILY },
    ];
    const options = {
      rules,
      overrides: true,
      store: create(() => Date.now() + aheadMs),
      storeTimeout: '10s',
    };
    const { limiter, url } = await serve(options as LimiterOptions, undefined, {
      fleet: true,
      label: 'attr:org',
    });
    const subject = { ip: '192.0.2.1', headers: { 'x-api-key': KEY }, attrs: { org: 'acme' } };
    const send = async () => (await limiter.consume(subject)).reason;
    expect([await send(), await send(), await send()]).toEqual([null, null, 'limit']);
    const { page, errors } = await open(url);
    await sees(page, '#refused', /acme.*key · over the limit/);
    await sees(page, '#requests', 'Admitted 2Refused by a rule 1');
    await sees(page, '#totals', 'Healthy');
    await lookUp(page, KEY);
    await sees(page, '.verdict', 'Refused by "key"');
    await act(page, 'key', 'Reset');
    await sees(page, '#outcome.good', 'starts again from zero');

    await act(page, 'key', 'Block', { duration: '5m' });
    await sees(page, '#blocks tr', /acme.*key.*(5m|4m)/);
    expect(await send()).toBe('blocked');
    aheadMs += 301_000;
    await page.click('#blocks >> text=Refresh');
    await sees(page, '#blocks', 'Nobody is blocked');
    await sees(page, '#stored tr', /^key.*Has room 2 of 2 left/);

    await act(page, 'key', 'Override', { limit: '9', duration: '5m' });
    await sees(page, '#overrides tr', /acme.*9for (5m|4m)/);
    expect([await send(), await send(), await send()]).toEqual([null, null, null]);
    aheadMs += 301_000;
    await until(async () => (await limiter.peek(subject)).reason === 'limit');
    await poll(page);
    await sees(page, '#overrides', 'Every limit is as configured');
    await sees(page, '#stored tr', /^key.*Refuses 0 of 2 left/);
    expect(errors).toEqual([]);
  },
  60_000,
);

test('in an outage, says what each rule does, and charts the requests that it refused and admitted', async () => {
  allowOutage();
  const { store, fail, recover, stop } = await failingStores[0]!.start();
  cleanups.push(stop);
  const rules = ['allow', 'refuse', 'fallback'].map((onStoreError) => ({
    name: `${onStoreError}-rule`,
    limit: 9,
    window: '1m',
    match: { path: `/${onStoreError}` },
    onStoreError,
  }));
  const { limiter, url } = await serve({ rules, store, storeTimeout: '2s' } as LimiterOptions);
  limiter.on('storeError', () => undefined);
  await fail();
  for (const path of ['/allow', '/allow', '/refuse']) await limiter.consume({ ip: '192.0.2.1', path });
  const { page } = await open(url);
  await sees(
    page,
    '#alert',
    /allow-rule admits every.*refuse-rule refuses every.*fallback-rule goes on limiting/,
  );
  await sees(page, '#requests', /Admitted 2.*Refused for an outage 1.*Store outage \d\d:\d\d:\d\d to now/);
  await recover();
  await sees(page, '#live', 'Live');
  await page.click('[value="24h"]');
  await sees(page, '#requests', /Store outage (\w+ )?\d\d:\d\d to/);
});

test.each(failingStores)('a limiter with no rules finds that $name is down', async ({ name, start }) => {
  allowOutage();
  const { store, fail, stop } = await start();
  cleanups.push(stop);
  const { limiter, url } = await serve({ rules: [], store, storeTimeout: '2s' });
  limiter.on('storeError', () => undefined);
  const { page } = await open(url);
  await sees(page, '#totals', `${name} storeHealthy`);
  await fail();
  await sees(page, '#totals', `${name} storeDown`);
  await sees(page, '#alert', 'no request is affected');
});
