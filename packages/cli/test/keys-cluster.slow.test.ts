import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Cluster } from 'ioredis';
import { createLimiter } from 'rate-limiter-kit';
import { redisStore } from 'rate-limiter-kit/redis';
import { Certificate } from '../../../scripts/certificate';
import { command, RedisCluster } from '../../../scripts/redis-cluster';
import { RedisServer } from '../../../scripts/redis-server';
import { until } from '../../../test/support/until';
import { expectFailure, rateLimiter } from './command-line';
import { scratchFolder } from './scratch';

const ROOT = join(__dirname, '../../..');
const FILE = ['--rules', scratchFolder()({ rules: [{ limit: 3, window: '1h' }] })];
/** They fall in three slots, one on each primary. */
const SUBJECTS = ['a', 'b', 'c'];
const keysIn = (json: string) =>
  JSON.parse(json)
    .map(({ key }) => key)
    .sort();

describe('a TLS Cluster whose certificate names a host', () => {
  let certificate: Certificate;
  let cluster: RedisCluster;
  beforeAll(async () => {
    certificate = new Certificate();
    cluster = await RedisCluster.start({ certificate });
  });
  afterAll(async () => {
    await cluster.stop();
    certificate.remove();
  });

  const argsFor = (host: string) => ['--redis', `rediss://${host}:${cluster.servers[0].port}`, ...FILE];
  /** In a process of its own, because Node reads the extra authority only when it starts. */
  async function keys(host: string, ...args: string[]) {
    const program = [
      '--import',
      'tsx',
      '--require',
      './scripts/embed-require.cjs',
      'packages/cli/src/bin.ts',
    ];
    const { stdout } = await promisify(execFile)(
      process.execPath,
      [...program, 'keys', ...args, ...argsFor(host)],
      {
        cwd: ROOT,
        env: { ...process.env, NODE_EXTRA_CA_CERTS: certificate.path },
      },
    );
    return stdout;
  }

  test('is reached whether its nodes announce addresses or names', async () => {
    await keys('localhost', 'block', 'a', '1h');
    await cluster.announce('hostname');
    expect(keysIn(await keys('localhost', 'blocked', '--format', 'json'))).toEqual(['a']);
  });

  test('is refused under a name that the certificate lacks', async () => {
    await expect(keys('127.0.0.1', 'blocked')).rejects.toThrow("does not match certificate's altnames");
  });

  test('is refused if the certificate is not trusted', async () => {
    expect(await rateLimiter(['keys', 'blocked', ...argsFor('localhost')])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/self.signed certificate/),
    });
  });
});

test('every command works on one cluster-enabled node that holds all slots', async () => {
  const server = await RedisServer.start(['cluster-enabled yes']);
  async function keys(...args: string[]) {
    const result = await rateLimiter(['keys', ...args, '--redis', `redis://127.0.0.1:${server.port}`]);
    expect(result).toMatchObject({ code: 0, stderr: '' });
    return result.stdout;
  }
  try {
    await command(server, 'CLUSTER', 'ADDSLOTS', ...Array(16_384).keys());
    await until(async () => String(await command(server, 'CLUSTER', 'INFO')).includes('cluster_state:ok'));
    for (const subject of SUBJECTS) await keys('block', subject, '1h', ...FILE);
    expect(keysIn(await keys('blocked', '--format', 'json'))).toEqual(SUBJECTS);
    expect(await keys('show', 'a', ...FILE)).toMatch(/blocked/i);
    await keys('reset', 'a');
    expect(keysIn(await keys('blocked', '--format', 'json', ...FILE))).toEqual(['b', 'c']);
  } finally {
    await server.stop();
  }
});

test('reaches a whole Cluster from one node, and gives no partial list', async () => {
  const cluster = await RedisCluster.start();
  const { port } = cluster.servers[0];
  const client = new Cluster([{ host: '127.0.0.1', port }]).on('error', () => undefined);
  const limiter = createLimiter({
    limit: 3,
    window: '1h',
    store: redisStore({ client }),
    storeTimeout: '5s',
  });
  const onCluster = (...args: string[]) =>
    rateLimiter(['keys', ...args, '--redis', `redis://127.0.0.1:${port}`]);
  try {
    // One for each primary.
    for (const subject of ['a', 'b', 'c']) await limiter.block(subject, '1h');
    expect(JSON.parse((await onCluster('blocked', '--format', 'json')).stdout)).toHaveLength(3);
    await onCluster('reset', 'a');
    expect((await limiter.blocked()).map(({ key }) => key).sort()).toEqual(['b', 'c']);
    await cluster.servers[2].kill();
    expectFailure(await onCluster('blocked'), 'Cannot use Redis');
  } finally {
    await limiter.close();
    client.disconnect();
    await cluster.stop();
  }
});
