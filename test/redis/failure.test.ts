import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { freePort } from '../../scripts/free-port';
import { allowOutagesInSuite } from '../support/outages';
import { until } from '../support/until';
import {
  comesAtOnce,
  FIVE_OF_SIX,
  limiterWithoutWriteBackOn as limiterOn,
  ONE_OUTAGE,
  PATIENT,
  queued,
  readyClientOf,
  startProxy,
  startServer,
} from './failure-rig';

allowOutagesInSuite();

test('frozen: answers in time, stops sending, and charges no late call after the thaw', async () => {
  const server = await startServer();
  const client = await readyClientOf(server);
  const { limiter, events, errors, admitted, recovery } = limiterOn(client);
  await limiter.consume('a');
  server.freeze();
  const answer = await Promise.race([limiter.consume('a'), sleep(2000, 'no answer', { ref: false })]);
  expect(answer).toMatchObject({ allowed: true, degraded: true });
  expect(errors[0]!.message).toBe('Redis did not answer within 250 ms.');
  expect(await admitted('a', 5)).toEqual(FIVE_OF_SIX.slice(1));
  expect(await comesAtOnce(limiter.consume('a'))).toBe(true);
  await admitted('a', 500);
  // Three calls opened the breaker, and the rest are probes.
  expect(queued(client)).toBeLessThanOrEqual(6);

  server.thaw();
  await recovery();
  expect(await limiter.consume('a')).toMatchObject({ degraded: false, remaining: 3 });
  expect(events).toEqual(ONE_OUTAGE);
});

test('a call whose reply is lost is sent again, and charged once', async () => {
  const proxy = await startProxy(await startServer());
  const { limiter, events } = limiterOn(await readyClientOf(proxy), PATIENT);
  await limiter.consume('a');
  proxy.dropReplies = true;
  const answer = limiter.consume('a');
  await until(() => proxy.droppedBytes > 0);
  proxy.cut();
  proxy.heal();
  expect(await answer).toMatchObject({ degraded: false, remaining: 3 });
  expect(await limiter.consume('a')).toMatchObject({ degraded: false, remaining: 2 });
  expect(events).toEqual([]);
});

describe('a missing permission', () => {
  async function limiterWithout(...rules: string[]) {
    const client = await readyClientOf(await startServer());
    const rig = limiterOn(client, PATIENT);
    await rig.limiter.block('a', '1h');
    await client.call('ACL', 'SETUSER', 'default', ...rules);
    return rig;
  }

  test.each([
    [['-evalsha'], 'Add +evalsha to its ACL.'],
    [['resetkeys', '~other:*'], "Add a pattern for the store's prefix"],
    [['-time'], 'Add +time to its ACL.'],
  ])('%j is explained by the storeError', async (rules, advice) => {
    const { limiter, errors } = await limiterWithout(...rules);
    await limiter.consume('b');
    expect(errors[0]!.message).toMatch(advice);
  });

  test.each(['scan', 'mget', 'time'])('for %s makes blocked() fail, and is named', async (command) => {
    const { limiter } = await limiterWithout(`-${command}`);
    await expect(limiter.blocked()).rejects.toThrow(`Add +${command} to its ACL.`);
  });

  test('for GET does not matter to blocked()', async () => {
    const { limiter } = await limiterWithout('-get');
    expect(await limiter.blocked()).toMatchObject([{ key: 'a' }]);
  });
});

test('flushed scripts are loaded again, and no count is lost', async () => {
  const client = await readyClientOf(await startServer());
  const { limiter, events } = limiterOn(client, { ...PATIENT, limit: 500 });
  await limiter.consume('a');
  await client.script('FLUSH');
  await Promise.all(Array.from({ length: 200 }, () => limiter.consume('a')));
  expect(await limiter.consume('a')).toMatchObject({ degraded: false, remaining: 298 });
  expect(events).toEqual([]);
});

describe.each([
  {
    fault: 'out of memory',
    message: /OOM/,
    begin: (client: Redis) => client.config('SET', 'maxmemory', '1'),
    end: (client: Redis) => client.config('SET', 'maxmemory', '0'),
  },
  {
    fault: 'demoted to read-only',
    message: /READONLY.*is a replica/,
    begin: async (client: Redis) => client.replicaof('127.0.0.1', await freePort()),
    end: (client: Redis) => client.replicaof('NO', 'ONE'),
  },
])('$fault', ({ message, begin, end }) => {
  test('is one outage, though Redis still answers reads and may take a deletion', async () => {
    const client = await readyClientOf(await startServer());
    const { limiter, events, errors, admitted, recovery } = limiterOn(client, PATIENT);
    await limiter.consume('a');
    await admitted('spent', 5);
    await begin(client);
    expect(await limiter.consume('a')).toMatchObject({ allowed: true, degraded: true });
    expect(await limiter.consume('spent')).toMatchObject({ allowed: false, degraded: false });
    await Promise.allSettled([limiter.reset('other')]);
    expect(await admitted('a', 5)).toEqual(FIVE_OF_SIX.slice(1));
    expect(errors[0]!.message).toMatch(message);
    expect(events).toEqual(['storeError']);

    await end(client);
    await recovery();
    expect(await limiter.consume('a')).toMatchObject({ degraded: false, remaining: 3 });
    expect(events).toEqual(ONE_OUTAGE);
  });
});

describe('a corrupt value', () => {
  const damages: Record<string, (client: Redis, key: string) => Promise<unknown>> = {
    text: (client, key) => client.set(key, 'garbage'),
    bytes: (client, key) => client.set(key, Buffer.alloc(41 + 48, 0xff)),
    hash: (client, key) => client.multi().del(key).hset(key, 'field', 'value').exec(),
  };

  test.each([
    'sliding-window',
    'sliding-log',
    'sliding-counter',
    'fixed-window',
    'token-bucket',
    'concurrency',
  ] as const)('starts its own %s count again, and leaves the rest of the batch alone', async (algorithm) => {
    const client = await readyClientOf(await startServer());
    const { limiter, events } = limiterOn(client, { ...PATIENT, algorithm });
    let remaining = 5;
    for (const [name, damage] of Object.entries(damages)) {
      await limiter.consume(name);
      const keys = (await client.keys(`*${name}*`)).filter((key) => !key.includes(':call:'));
      expect(keys).toHaveLength(1);
      await damage(client, keys[0]!);
      expect(await Promise.all([name, 'sound', name].map((key) => limiter.consume(key)))).toMatchObject(
        [4, --remaining, 3].map((left) => ({ degraded: false, remaining: left })),
      );
      expect(await client.pttl(keys[0]!)).toBeGreaterThan(0);
    }
    expect(events).toEqual(['CORRUPT_VALUE']);
  });
});

test('a closed limiter stops probing, even for a call that fails after the close', async () => {
  const server = await startServer();
  const client = await readyClientOf(server);
  const { limiter } = limiterOn(client);
  await limiter.consume('a');
  await client.ping();
  server.freeze();
  await Promise.all([limiter.consume('a'), limiter.close()]);
  await sleep(300);
  expect(queued(client)).toBe(1);
});
