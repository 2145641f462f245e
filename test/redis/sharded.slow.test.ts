import calculateSlot from 'cluster-key-slot';
import { Redis } from 'ioredis';
import { multiRegionStore, redisStore } from 'rate-limiter-kit/redis';
import { BLOCKED_SCRIPT } from '../../packages/redis/src/scripts';
import { command } from '../../scripts/redis-cluster';
import { RedisServer } from '../../scripts/redis-server';
import { allowOutage } from '../support/outages';
import { recentBlocks } from '../support/recent-blocks';
import { until } from '../support/until';
import { userAndTeam } from './cluster-keys';
import {
  adopt,
  clientNamed,
  limiterIn as limiterInStore,
  limiterOn,
  PATIENT,
  readyClientOf,
  startServer,
  startTwemproxy,
} from './failure-rig';

const times = <T>(count: number, call: (index: number) => Promise<T>) =>
  Promise.all(Array.from({ length: count }, (_, index) => call(index)));
const admittedOf = (decisions: { allowed: boolean }[]) => decisions.filter(({ allowed }) => allowed).length;

const limiterIn: typeof limiterInStore = (store, options) =>
  limiterInStore(store, { ...PATIENT, ...options });

/** As hosted sharded services do, it answers a plain client, and refuses a call that mixes slots. */
let node: RedisServer;
beforeAll(async () => {
  node = await RedisServer.start(['cluster-enabled yes']);
  await command(node, 'CLUSTER', 'ADDSLOTS', ...Array(16_384).keys());
  await until(async () => String(await command(node, 'CLUSTER', 'INFO')).includes('cluster_state:ok'));
});
beforeEach(() => command(node, 'FLUSHALL'));
afterAll(() => node.stop());

const onNode = (name: Parameters<typeof clientNamed>[0]) => () =>
  Promise.resolve(async () => redisStore({ client: await clientNamed(name, node) }));

async function behindTwemproxy({ sharded = false, hashTag = true } = {}) {
  const servers = await times(3, () => startServer());
  const { port } = await startTwemproxy(servers, { hashTag });
  // twemproxy closes the connection on HELLO, INFO and CLIENT.
  const options = { protocol: 2, enableReadyCheck: false, disableClientInfo: true } as const;
  const newStore = () =>
    Promise.resolve(redisStore({ client: adopt(new Redis(port, '127.0.0.1', options)), sharded }));
  return Object.assign(newStore, { servers });
}

describe.each([
  ['a node that answers CROSSSLOT, with ioredis', onNode('ioredis 6')],
  ['a node that answers CROSSSLOT, with node-redis', onNode('node-redis')],
  ['twemproxy', () => behindTwemproxy()],
])('%s', (_, start) => {
  test('is exact for many clients at once, from the first batch', async () => {
    const { limiter, events } = limiterIn(await (await start())(), { limit: 10 });
    let admitted = 0;
    // Each round's batch would start with another key, and so go to another shard.
    for (let round = 0; round < 8; round++)
      admitted += admittedOf(await times(140, (i) => limiter.consume(`client${(i + round) % 20}`)));
    expect(admitted).toBe(200);
    expect(events).toEqual([]);
  });

  test('decides a first request whose rules have different keys, and charges all or none', async () => {
    const rules = userAndTeam({ limit: 5 }, { limit: 1 });
    const { limiter, events } = limiterIn(await (await start())(), { rules });
    const ask = (team: string) => limiter.consume({ attrs: { user: 'ann', team } });
    expect(await ask('red')).toMatchObject({ allowed: true });
    expect(await ask('red')).toMatchObject({ allowed: false, rule: 'team' });
    expect((await ask('blue')).results).toMatchObject([{ remaining: 3 }, { remaining: 0 }]);
    expect(events).toEqual([]);
  });

  test('takes a first batch of amendments, and lists every block to a new process', async () => {
    const newStore = await start();
    const { limiter, events } = limiterIn(await newStore());
    const keys = Array.from({ length: 30 }, (_, i) => `client${i}`);
    await Promise.all(keys.map((key) => limiter.block(key, '1h')));
    const blocks = await limiterIn(await newStore()).limiter.blocked();
    expect(blocks.map(({ key }) => key).sort()).toEqual(keys.sort());
    expect(events).toEqual([]);
  });

  test('shares overrides, and lists blocks from its index to a new process', async () => {
    const newStore = await start();
    const { limiter } = limiterIn(await newStore(), { name: 'api', overrides: true });
    const keys = Array.from({ length: 30 }, (_, i) => `client${i}`).sort();
    await Promise.all(keys.map((subject) => limiter.override({ rule: 'api', subject, limit: 9 })));
    expect(await recentBlocks(limiter)).toEqual([]);
    await Promise.all(keys.map((key) => limiter.block(key, '1h')));
    await limiter.close();
    const other = limiterIn(await newStore(), { name: 'api', overrides: true }).limiter;
    expect(await recentBlocks(other)).toEqual(keys);
    expect(await other.overrides()).toHaveLength(30);
  });

  test("takes another region's usage once", async () => {
    const newStore = await start();
    const local = redisStore({ client: await readyClientOf(await startServer()) });
    const near = limiterIn(multiRegionStore({ local, remotes: [await newStore()], syncInterval: '1m' }));
    await times(20, (i) => near.limiter.consume(`client${i}`, { cost: 2 }));
    await near.limiter.close();
    const far = limiterIn(await newStore()).limiter;
    expect(await times(20, (i) => far.consume(`client${i}`))).toMatchObject(Array(20).fill({ remaining: 2 }));
    expect(near.events).toEqual([]);
  });
});

test.each([false, true])(
  'a pool with no hash_tag is an error that names it (sharded: %s)',
  async (sharded) => {
    allowOutage();
    const { limiter, errors } = limiterIn(await (await behindTwemproxy({ sharded, hashTag: false }))());
    for (let i = 0; i < 4; i++) expect(await limiter.consume('a')).toMatchObject({ degraded: true });
    expect(errors).toMatchObject([{ message: expect.stringContaining('Set hash_tag: "{}"') }]);
    await expect(limiter.blocked()).rejects.toThrow('hash_tag');
  },
);

test('behind twemproxy, keys of one Cluster slot are still kept apart', async () => {
  const { limiter } = limiterIn(await (await behindTwemproxy({ sharded: true }))());
  const keys: string[] = [];
  for (let n = 0; keys.length < 8; n++) if (calculateSlot(`k${n}`) === 1) keys.push(`k${n}`);
  await Promise.all(keys.map((key) => limiter.consume(key)));
  for (const key of keys) expect(await limiter.consume(key)).toMatchObject({ remaining: 3 });
});

test('behind twemproxy, blocked() fails if a shard is out', async () => {
  const newStore = await behindTwemproxy();
  await newStore.servers[1]!.kill();
  await expect(limiterIn(await newStore()).limiter.blocked()).rejects.toMatchObject({
    code: 'STORE_UNAVAILABLE',
  });
});

test('blocked() works on a server that holds each script to the slot of its declared keys', async () => {
  const client = await readyClientOf(node);
  const { limiter } = limiterOn(client, PATIENT);
  await Promise.all(['a', 'b'].map((key) => limiter.block(key, '1h')));
  // Redis 7 enforces that for a script with this first line.
  const sha = await client.script('LOAD', `#!lua\n${BLOCKED_SCRIPT.source}`);
  const evalsha = client.evalsha.bind(client) as (...args: unknown[]) => Promise<unknown>;
  client.evalsha = (_: unknown, ...rest: unknown[]) => evalsha(sha, ...rest);
  expect((await limiter.blocked()).map(({ key }) => key).sort()).toEqual(['a', 'b']);
});
