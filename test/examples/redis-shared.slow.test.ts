import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { command } from '../../scripts/redis-cluster';
import { RedisServer } from '../../scripts/redis-server';

const OUTPUT = `Servers A and B share a limit of 5 requests a minute.
A: 200, 4 left
B: 200, 3 left
A: 200, 2 left
B: 200, 1 left
A: 200, 0 left
B: 429, 0 left
A: 429, 0 left
B: 429, 0 left
`;

function run(redisUrl: string) {
  const args = ['--import', 'tsx', '--require', './scripts/embed-require.cjs', 'examples/redis-shared.ts'];
  return promisify(execFile)(process.execPath, args, {
    cwd: join(__dirname, '../..'),
    env: { ...process.env, REDIS_URL: redisUrl },
  });
}

test('two servers share one limit, on a Redis that the example starts', async () => {
  expect(await run('')).toEqual({ stdout: OUTPUT, stderr: '' });
});

test('it counts in the Redis that REDIS_URL names', async () => {
  const server = await RedisServer.start();
  try {
    expect(await run(`redis://127.0.0.1:${server.port}`)).toEqual({ stdout: OUTPUT, stderr: '' });
    expect(await command(server, 'KEYS', 'example-*:sliding-window:*')).toHaveLength(1);
  } finally {
    await server.stop();
  }
});
