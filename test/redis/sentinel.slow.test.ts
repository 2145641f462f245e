import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { Redis as Redis5 } from 'ioredis5';
import { adopt, kill, limiterOn, PATIENT, queued, readyClientOf, startServer } from './failure-rig';
import { allowOutagesInSuite } from '../support/outages';

allowOutagesInSuite();

test('through a Sentinel failover, ioredis 5 and 6 keep limiting and come back to the replicated count', async () => {
  const primary = await startServer(['repl-diskless-sync-delay 0']);
  const replica = await readyClientOf(await startServer([`replicaof 127.0.0.1 ${primary.port}`]));
  while (!(await replica.info('replication')).includes('master_link_status:up')) await sleep(20);
  const sentinel = await startServer(
    [
      `sentinel monitor main 127.0.0.1 ${primary.port} 1`,
      'sentinel down-after-milliseconds main 1000',
      'sentinel failover-timeout main 3000',
    ],
    { sentinel: true },
  );
  const admin = await readyClientOf(sentinel);
  const replicas = async () => JSON.stringify(await admin.call('SENTINEL', 'REPLICAS', 'main'));
  while (!/master-link-status\W+ok/.test(await replicas())) await sleep(20);

  const rigs = [Redis, Redis5 as unknown as typeof Redis].map((Client) => {
    const client = adopt(
      new Client({ name: 'main', sentinels: [{ host: '127.0.0.1', port: sentinel.port }] }),
    );
    return { client, ...limiterOn(client, { ...PATIENT, onStoreError: 'fallback' }) };
  });
  for (const { client, limiter } of rigs) {
    await client.ping();
    await limiter.consume('a');
    expect(await client.wait(1, 0)).toBe(1);
  }

  for (const { client } of rigs) await kill(primary, client);
  for (const { client, admitted } of rigs) {
    expect(await admitted('a', 6)).toEqual([true, true, true, true, true, false]);
    expect(queued(client)).toBe(0);
  }

  let remaining = 3;
  for (const { limiter, events, recovery } of rigs) {
    await recovery();
    expect(await limiter.consume('a')).toMatchObject({ degraded: false, remaining: --remaining });
    expect(events).toEqual(['storeError', 'storeRecovered']);
  }
  expect(await replica.info('replication')).toContain('role:master');
});
