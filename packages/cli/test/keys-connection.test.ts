import { RedisServer } from '../../../scripts/redis-server';
import { expectFailure, rateLimiter } from './command-line';
import { scratchFolder } from './scratch';
import { allowOutage } from '../../../test/support/outages';

const FILE = ['--rules', scratchFolder()({ rules: [{ limit: 3, window: '1h' }] })];
const COMMANDS = [['show', 'a'], ['reset', 'a'], ['block', 'a', '1h'], ['blocked']];

let server: RedisServer;
const url = (access = ':hunter2%40', rest = '') => `redis://${access}@127.0.0.1:${server.port}${rest}`;
const keys = (redis: string, ...args: string[]) => rateLimiter(['keys', ...args, '--redis', redis, ...FILE]);

beforeAll(async () => {
  server = await RedisServer.start(['requirepass hunter2@', 'user reader on >hunter2 ~* +@all -@scripting']);
});
afterAll(() => server.stop());
afterEach(() => jest.restoreAllMocks());

test('takes the password and the database from the URL, or from REDIS_URL', async () => {
  await keys(url(undefined, '/3'), 'block', 'alice', '1h');
  expect((await keys(url(), 'blocked')).stdout).toBe('No key is blocked.\n');
  jest.replaceProperty(process, 'env', { REDIS_URL: url(undefined, '/3') });
  expect((await rateLimiter(['keys', 'blocked'])).stdout).toContain('alice');
});

test('has no default server', async () => {
  jest.replaceProperty(process, 'env', {});
  expectFailure(await rateLimiter(['keys', 'blocked']), 'REDIS_URL', 2);
});

test('names the cause of a refusal, and never the password', async () => {
  expectFailure(await keys(url(':hunter22'), 'blocked'), 'WRONGPASS');
  expectFailure(await keys(url(''), 'blocked'), 'NOAUTH');
  expectFailure(await keys(url(undefined, '/99'), 'blocked'), 'DB index');
  for (const bad of [url(':hunter2%'), url(undefined, '/x'), url().replace('redis', 'http')]) {
    expectFailure(await keys(bad, 'blocked'), 'must look like .*HOST.*Percent-encode', 2);
  }
});

test.each(COMMANDS)(
  '%s fails when Redis runs no scripts, and gives no answer from memory',
  async (...args) => {
    allowOutage();
    expectFailure(await keys(url('reader:hunter2'), ...args), 'Cannot use Redis');
  },
);

test('a frozen server and a stopped one are errors', async () => {
  server.freeze();
  expectFailure(await keys(url(), 'show', 'a'), '(no answer|timed out)');
  await server.kill();
  for (const args of COMMANDS) expectFailure(await keys(url(), ...args), 'ECONNREFUSED');
});

test('says how to install a missing ioredis, which check does not need', async () => {
  jest.resetModules();
  jest.doMock('ioredis', () => {
    throw Object.assign(new Error('Cannot find package'), { code: 'ERR_MODULE_NOT_FOUND' });
  });
  const { rateLimiter: without } = await import('./command-line');
  expect((await without(['check', FILE[1]])).code).toBe(0);
  expectFailure(await without(['keys', 'blocked', '--redis', url()]), 'npm install ioredis');
  jest.dontMock('ioredis');
});
