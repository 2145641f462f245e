import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { redisStore } from 'rate-limiter-kit/redis';
import { RedisServer } from '../../scripts/redis-server';
import { until } from '../support/until';
import { closeAll, member } from './rig';

test('totals equal the requests of real processes, whether they are killed or closed', async () => {
  const server = await RedisServer.start();
  const client = new Redis(server.port, '127.0.0.1');
  const execArgv = ['--import', 'tsx', '--require', './scripts/embed-require.cjs'];
  const start = () =>
    fork(join(__dirname, 'process.ts'), [`${server.port}`], { execArgv, cwd: join(__dirname, '../..') });
  const [killed, closed] = [start(), start()];
  const send = (child: ChildProcess, requests: number) => (child.send(requests), once(child, 'message'));
  try {
    await Promise.all([once(killed, 'message'), once(closed, 'message')]);
    const { total, figures } = member(redisStore({ client }));
    await Promise.all([send(killed, 300), send(closed, 200)]);
    await until(async () => (await total()) === 500);
    const pids = async () => (await figures.read('5m')).coverage.processes.map(({ pid }) => pid);
    expect(await pids()).toEqual(expect.arrayContaining([killed.pid, closed.pid]));

    killed.kill('SIGKILL');
    await send(closed, 7);
    closed.send('close');
    expect(await once(closed, 'exit')).toEqual([0, null]);
    expect((await figures.read('5m')).traffic.totals).toMatchObject({ admitted: 100, refused: 407 });
    expect(await pids()).not.toContain(closed.pid);
  } finally {
    killed.kill();
    closed.kill();
    await closeAll();
    client.disconnect();
    await server.stop();
  }
});
