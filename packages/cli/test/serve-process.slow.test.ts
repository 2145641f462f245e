import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { Agent, createServer } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { Redis } from 'ioredis';
import { rateLimit } from 'rate-limiter-kit/node';
import { redisStore } from 'rate-limiter-kit/redis';
import { rulesFile } from 'rate-limiter-kit/rules';
import supertest from 'supertest';
import { MongoServer } from '../../../scripts/mongo-server';
import { MysqlServer } from '../../../scripts/mysql-server';
import { RedisServer } from '../../../scripts/redis-server';
import { TcpProxy } from '../../../scripts/tcp-proxy';
import { postgresDatabase, redisDatabase } from '../../../test/support/shared-servers';
import { clientOf, until } from '../../service/test/rig';
import { scratchFolder } from './scratch';

// Each process compiles the command first.
jest.setTimeout(90_000);

const save = scratchFolder();
const HOURLY = save({ rules: [{ name: 'api', limit: 100, window: '1h', match: { path: '/login' } }] });
const cleanUps: (() => unknown)[] = [];
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

function launch(args: string[], env = {}) {
  const loaders = ['--import', 'tsx', '--require', './scripts/embed-require.cjs'];
  const child = spawn(
    process.execPath,
    [...loaders, 'packages/cli/src/bin.ts', 'serve', '--port', '0', ...args],
    {
      cwd: join(__dirname, '../../..'),
      env: { ...process.env, ...env },
    },
  );
  cleanUps.push(() => child.kill('SIGKILL'));
  const output = { log: '' };
  child.stderr.on('data', (chunk) => (output.log += chunk));
  return { child, output, exitCode: once(child, 'close').then(([code]) => code) };
}

async function serve(args: string[], env = {}) {
  const { child, output, exitCode } = launch(args, env);
  const [line] = await Promise.race([
    once(child.stdout, 'data'),
    exitCode.then(() => Promise.reject(new Error(output.log))),
  ]);
  const url = /http\S+/.exec(String(line))![0];
  return { ...clientOf(url), url, output, exitCode, stop: () => ((child as ChildProcess).kill(), exitCode) };
}

function urlOf(server: MongoServer | MysqlServer) {
  cleanUps.push(() => server.stop());
  return server.url;
}

async function nodeApp(url: string) {
  const client = new Redis(url);
  const limit = rateLimit({ rules: rulesFile(HOURLY), store: redisStore({ client }), trustProxy: 1 });
  cleanUps.push(() => limit.limiter.close().then(() => client.disconnect()));
  const http = supertest(createServer(async (req, res) => (await limit(req, res)) && res.end()));
  return (path: string) => http.get(path).set('x-forwarded-for', '192.0.2.1');
}

test('shares a budget with a Node app, and writes back at SIGTERM what it counted in an outage from its start', async () => {
  const redis = await redisDatabase();
  const proxy = await TcpProxy.start(redis.port);
  cleanUps.push(() => proxy.stop());
  const app = await nodeApp(redis.url);
  proxy.cut();
  const service = await serve(['--rules', HOURLY, '--redis', `redis://127.0.0.1:${proxy.port}/${redis.db}`]);
  await service.check('/login').expect(200);
  await service.http.get('/healthz').expect(200, { status: 'degraded' });
  await service.post('usage', { subject: { ip: '192.0.2.1' } }).expect(503);
  proxy.heal();
  await until(() => service.output.log.includes('STORE_RECOVERED'));
  await until(
    async () => (await service.post('usage', { subject: { ip: '192.0.2.1' } })).body[0]?.used === 1,
  );
  await app('/LOGIN/').expect('x-ratelimit-remaining', '98');
  await service.check('/x/..%2flogin').expect('x-ratelimit-remaining', '97');

  proxy.cut();
  await service.check('/login').expect(200);
  proxy.heal();
  expect(await service.stop()).toBe(0);
  await app('/login').expect('x-ratelimit-remaining', '95');
});

test('answers held requests and open connections after SIGTERM, whatever the attrs module leaves running', async () => {
  const rules = save({ rules: [{ algorithm: 'leaky-bucket', limit: 1, window: '1s', queue: 9 }] });
  const attrs = save(
    `setInterval(() => {}, 1000);
    export default (req) => { Promise.reject(new Error(req.headers.key)); return {}; };`,
    'attrs.mjs',
  );
  const service = await serve(['--rules', rules, '--memory', '--attrs', attrs]);
  const [idle, forgotten] = [new Agent({ keepAlive: true }), new Agent({ keepAlive: true })];
  await service.http.get('/healthz').agent(forgotten);
  await service.check('/', { key: 'hunter2' }).agent(idle).expect(200);
  const held = [1, 2].map(() => service.check().expect(200).then());
  await until(async () => /queue_wait_seconds_count.* 2/.test((await service.http.get('/metrics')).text));
  const exitCode = service.stop();
  await service.check().agent(idle).expect(200).expect('connection', 'close');
  await Promise.all(held);
  expect(await exitCode).toBe(0);
  expect(service.output.log).toMatch(/^UNCAUGHT_ERROR: Error at .*attrs\.mjs.*\n$/);
});

test('ends a request that never finishes', async () => {
  const { url } = await serve(['--rules', HOURLY, '--memory']);
  const head =
    'POST /v1/consume HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\ncontent-length: 9\r\n';
  const answers = [head, `${head}\r\n{`].map((start) => {
    const socket = connect(Number(new URL(url).port), '127.0.0.1');
    socket.write(start);
    return text(socket);
  });
  for (const answer of answers) expect(await answer).toMatch(/^HTTP\/1.1 408/);
});

test.each([
  ['postgres', async () => (await postgresDatabase()).url],
  ['mysql', async () => urlOf(await MysqlServer.start('mariadb'))],
  ['mongodb', async () => urlOf(await MongoServer.start())],
  ['sqlite', async () => save('', 'limits.db')],
])('creates its table with --%s, and keeps counts over a restart', async (flag, address) => {
  const args = ['--rules', HOURLY, `--${flag}`, await address()];
  for (const remaining of ['99', '98']) {
    const service = await serve(args);
    await service.check('/login').expect('x-ratelimit-remaining', remaining);
    expect(await service.stop()).toBe(0);
    expect(service.output.log).not.toContain('STORE_UNAVAILABLE');
  }
});

test('a wrong Redis password is a mistake, and is not printed', async () => {
  const redis = await RedisServer.start(['requirepass other']);
  cleanUps.push(() => redis.stop());
  const { exitCode, output } = launch([
    '--rules',
    HOURLY,
    '--redis',
    `redis://:hunter2@127.0.0.1:${redis.port}`,
  ]);
  expect(await exitCode).toBe(1);
  expect(output.log).toMatch(/^error: Cannot use Redis.*WRONGPASS/);
  expect(output.log).not.toContain('hunter2');
});
