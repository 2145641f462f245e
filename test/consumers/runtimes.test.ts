import { join } from 'node:path';
import { command } from '../../scripts/redis-cluster';
import { RedisServer } from '../../scripts/redis-server';
import { until } from '../support/until';
import { expectRefusal } from './answers';
import { copyProject, run, serve, type Server, versioned } from './project';

const STORE_TIMEOUT_MS = 500;
/** For a machine that is building other projects at the same time. */
const SLACK_MS = 400;

let dir: string;
let commands: Record<string, [string, ...string[]]>;
beforeAll(async () => {
  dir = await copyProject('runtimes', ['bun@1.5.0', 'deno@2.9.6', ...versioned('hono', 'ioredis', 'redis')]);
  const bin = (name: string) => join(dir, 'node_modules/.bin', name);
  // The `deno` command is a Node script, and killing it would leave Deno itself running.
  const deno = (await run(dir, bin('deno'), 'eval', 'console.log(Deno.execPath())')).trim();
  commands = {
    Bun: [bin('bun'), '--no-install'],
    Deno: [deno, 'run', '--no-prompt', '--allow-net=127.0.0.1', '--allow-env'],
  };
});

describe.each([
  ['Bun', 'ioredis'],
  ['Bun', 'redis'],
  ['Deno', 'ioredis'],
  ['Deno', 'redis'],
])('%s with the %s package', (runtime, client) => {
  let redis: RedisServer;
  let server: Server;
  beforeAll(async () => {
    redis = await RedisServer.start();
    server = await serve(
      dir,
      ...commands[runtime]!,
      'server.mjs',
      client,
      `${redis.port}`,
      `${STORE_TIMEOUT_MS}`,
    );
  });
  afterAll(async () => {
    await server?.stop();
    await redis.stop();
  });

  const consume = async (store: string, key: string, count = 1) =>
    (await fetch(`${server.url}/consume/${store}/${key}/${count}`)).json();

  test.each(['memory', 'redis'])('the core admits exactly the limit of a burst in %s', async (store) => {
    expect(await consume(store, 'burst', 1000)).toMatchObject({ allowed: 100, degraded: 0 });
  });

  test.each(['fetch', 'hono'])("/%s counts in Redis, by the connection's address", async (adapter) => {
    const url = `${server.url}/${adapter}`;
    for (const remaining of [1, 0]) {
      const response = await fetch(url);
      expect(response.headers.get('x-ratelimit-remaining')).toBe(`${remaining}`);
      expect(await response.json()).toMatchObject({ remaining, degraded: false });
    }
    await expectRefusal(fetch(url), 2);
    expect(await command(redis, 'KEYS', `${adapter}:*:default`)).toEqual([
      expect.stringContaining('127.0.0.1'),
    ]);
    expect(server.output.stderr).toBe('');
  });

  test.each([
    ['frozen', () => redis.freeze(), () => redis.thaw()],
    ['killed', () => redis.kill(), () => redis.restart()],
  ])(
    'answers within storeTimeout while Redis is %s, and uses it again when it is back',
    async (state, fail, mend) => {
      await fail();
      const { tookMs, ...decisions } = await consume('redis', state);
      await mend();

      expect(decisions).toEqual({ allowed: 1, degraded: 1 });
      expect(tookMs).toBeLessThan(STORE_TIMEOUT_MS + SLACK_MS);
      if (state === 'frozen') expect(tookMs).toBeGreaterThan(STORE_TIMEOUT_MS * 0.9);
      await until(async () => (await consume('redis', state)).degraded === 0);
    },
  );
});
