import calculateSlot from 'cluster-key-slot';
import { createLimiter, type Limiter, type Rule } from 'rate-limiter-kit';
import { redisStore } from 'rate-limiter-kit/redis';
import { command, RedisCluster } from '../../scripts/redis-cluster';
import { CLIENT_NAMES, clusterClients, type OpenClient, printOtherWarnings } from './client-kinds';
import { attrOn, userAndTeam } from './cluster-keys';

const ONE_AN_HOUR: Rule[] = [{ name: 'api', limit: 1, window: '1h' }];
const times = <T>(count: number, make: (index: number) => T) =>
  Promise.all(Array.from({ length: count }, (_, index) => make(index)));

let cluster: RedisCluster;
const onEachNode = (name: string, ...args: string[]) =>
  Promise.all(cluster.servers.map((server) => command(server, name, ...args)));
const counterKeys = () => onEachNode('KEYS', '*:sliding-window:*') as Promise<string[][]>;
const statistic = async (section: string, pattern: RegExp) =>
  (await onEachNode('INFO', section)).map((text) => Number(pattern.exec(String(text))?.[1] ?? 0));

beforeAll(async () => void (cluster = await RedisCluster.start()));
beforeEach(() => onEachNode('FLUSHALL'));
afterAll(() => cluster.stop());

describe.each(CLIENT_NAMES)('%s', (name) => {
  let open: OpenClient;
  const limiters: Limiter[] = [];
  beforeAll(async () => void (open = await clusterClients[name](cluster.servers[0]!.port)));
  afterEach(() => Promise.all(limiters.splice(0).map((limiter) => limiter.close())));
  afterAll(() => open.close());

  function limiterOf(rules: Rule[], prefix = 'rl:') {
    const store = redisStore({ client: open.client, prefix });
    limiters.push(createLimiter({ rules, store, storeTimeout: '5s', onStoreError: 'refuse' }));
    limiters.at(-1)!.on('warning', printOtherWarnings);
    return limiters.at(-1)!;
  }

  test("clients spread over the slots, and one client's rules share a slot and a call", async () => {
    const limiter = limiterOf([...ONE_AN_HOUR, { name: 'daily', limit: 9, window: '1d' }]);
    let calls = 0;
    limiter.on('storeCall', () => calls++);
    await limiter.consume('ann');
    expect(calls).toBe(1);
    expect((await counterKeys()).flat().map((key) => calculateSlot(key))).toEqual(
      Array(2).fill(calculateSlot('ann')),
    );

    await times(90, (index) => limiter.consume(`user${index}`));
    for (const keys of await counterKeys()) expect(keys.length).toBeGreaterThan(30);
  });

  test("one turn's calls are pipelined to each node", async () => {
    const limiter = limiterOf(ONE_AN_HOUR);
    await times(30, (index) => limiter.consume(`warm${index}`));
    await onEachNode('CONFIG', 'RESETSTAT');
    await times(150, (index) => limiter.consume(`user${index}`));
    for (const calls of await statistic('commandstats', /evalsha:calls=(\d+)/))
      expect(calls).toBeGreaterThan(35);
    // The connections that ask for these figures count too.
    for (const reads of await statistic('stats', /total_reads_processed:(\d+)/))
      expect(reads).toBeLessThan(25);
  });

  test('every call goes straight to the node that has its key', async () => {
    const limiter = limiterOf([{ name: 'api', limit: 100, window: '1h' }]);
    await onEachNode('CONFIG', 'RESETSTAT');
    let admitted = 0;
    for (let round = 0; round < 12; round++)
      admitted += (await times(10, () => limiter.consume('ann'))).filter(({ allowed }) => allowed).length;
    expect(admitted).toBe(100);
    expect(await statistic('errorstats', /MOVED:count=(\d+)/)).toEqual([0, 0, 0]);
  });

  test('a node that has lost the script is sent it once', async () => {
    // A longer rule would add the question about eviction, which is also an EVAL.
    const limiter = limiterOf([{ name: 'api', limit: 1, window: '1m' }]);
    await limiter.consume('ann');
    await onEachNode('SCRIPT', 'FLUSH');
    await onEachNode('CONFIG', 'RESETSTAT');
    const decisions = await times(60, (index) => limiter.consume(`user${index}`));
    expect(decisions.filter(({ allowed }) => allowed)).toHaveLength(60);
    expect(await statistic('commandstats', /eval:calls=(\d+)/)).toEqual([1, 1, 1]);
  });

  test.each(['rl:', '{app}:'])(
    'any key counts on its own and is listed when blocked, under %s',
    async (prefix) => {
      const keys = ['}x', '{}', '{', '{a}', 'a', '%', '%7B', 'a:b', '用户', '🙂', 'x'.repeat(10_000)];
      const limiter = limiterOf([...ONE_AN_HOUR, { name: '{odd}', limit: 5, window: '1h' }], prefix);
      const subjects = [...keys, { key: '' }];
      const consume = () => Promise.all(subjects.map((subject) => limiter.consume(subject)));
      const first = await consume();
      expect(first).toMatchObject(subjects.map(() => ({ allowed: true, degraded: false })));
      expect(await consume()).toMatchObject(subjects.map(() => ({ allowed: false, degraded: false })));

      await Promise.all(subjects.map((subject) => limiter.block(subject, '1h', { rule: 'api' })));
      expect((await limiter.blocked()).map(({ key }) => key).sort()).toEqual(
        first.map(({ results }) => results[0]!.key).sort(),
      );
    },
  );

  test('blocked() sees every node', async () => {
    const limiter = limiterOf(ONE_AN_HOUR);
    await times(30, (index) => limiter.block(`user${index}`, '1h'));
    for (const keys of await counterKeys()) expect(keys).not.toHaveLength(0);
    expect(await limiter.blocked()).toHaveLength(30);
  });

  describe.each(['sliding-window', 'leaky-bucket'] as const)(
    'a %s rule for each user, and a global rule',
    (algorithm) => {
      const perUser = { algorithm, limit: 3, ...(algorithm === 'leaky-bucket' && { queue: 2 }) };
      const consume = (limiter: Limiter, user: string) => limiter.consume({ attrs: { user } });
      const remaining = async (limiter: Limiter, user: string) =>
        (await limiter.peek({ attrs: { user } }, { cost: { user: 0, team: 0 } })).results.map(
          (result) => result.remaining,
        );

      test("a user's refusal gives the global charge back", async () => {
        const limiter = limiterOf(userAndTeam(perUser, { key: 'global', limit: 20 }));
        const decisions = await times(10, () => consume(limiter, 'ann'));
        expect(decisions.filter(({ allowed }) => allowed)).toHaveLength(3);
        expect(await remaining(limiter, 'ann')).toEqual([0, 17]);
      });

      test('a crowd gets no more than the global limit, and only the admitted pay', async () => {
        const limiter = limiterOf(userAndTeam(perUser, { key: 'global', limit: 20 }));
        const decisions = await times(60, (index) => consume(limiter, `user${index % 30}`));
        expect(decisions.filter(({ allowed }) => allowed)).toHaveLength(20);
        const left = await times(30, (index) => remaining(limiter, `user${index}`));
        expect(left.reduce((spent, [user]) => spent + 3 - user!, 0)).toBe(20);
      });
    },
  );

  test('a full queue books no place in a queue of another slot, and starts its block', async () => {
    const queue = { algorithm: 'leaky-bucket', limit: 1 } as const;
    const limiter = limiterOf(userAndTeam({ ...queue, queue: 5 }, { ...queue, queue: 0, blockFor: '1d' }));
    const attrs = { user: await attrOn(limiter, 'user', 0), team: await attrOn(limiter, 'team', 1) };
    await limiter.consume({ attrs });
    const elsewhere = async () =>
      (await limiter.peek({ attrs: { ...attrs, team: 'other' } })).results[0]!.remaining;
    const before = await elsewhere();
    expect(await limiter.consume({ attrs })).toMatchObject({ allowed: false, rule: 'team' });
    expect(await elsewhere()).toBe(before);
    expect(await limiter.blocked()).toMatchObject([{ rule: 'team' }]);
  });
});
