import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import request from 'supertest';
import WebSocket from 'ws';
import { until } from '../support/until';

const stops: (() => Promise<unknown>)[] = [];
afterEach(() => Promise.all(stops.splice(0).map((stop) => stop())));

/** Runs an example until it prints its URL or exits. */
async function run(name: string, port = '0') {
  const loaders = ['--import', 'tsx', '--require', './scripts/embed-require.cjs'];
  const child = spawn(process.execPath, [...loaders, `examples/${name}.ts`], {
    cwd: join(__dirname, '../..'),
    env: { ...process.env, PORT: port },
  });
  const closed = once(child, 'close');
  stops.push(() => (child.kill(), closed));

  const output = { stdout: '', stderr: '' };
  child.stderr.on('data', (chunk) => (output.stderr += chunk));
  child.stdout.on('data', (chunk) => (output.stdout += chunk));
  await Promise.race([once(child.stdout, 'data'), closed]);
  return {
    ...output,
    exitCode: child.exitCode,
    url: /\w+:\/\/127\.0\.0\.1:\d+/.exec(output.stdout)?.[0] ?? '',
  };
}

async function serve(name: string) {
  const example = await run(name);
  expect(example).toMatchObject({ stderr: '', exitCode: null });
  return example;
}

describe('demo', () => {
  test('prints what to try and allows 5 requests in 10 seconds', async () => {
    const { url, stdout } = await serve('demo');
    expect(stdout).toContain(`curl -i ${url}/`);
    for (const remaining of [4, 3, 2, 1, 0])
      await request(url).get('/').expect(200, { message: 'Hello!', remaining });
    await request(url)
      .get('/')
      .expect(429)
      .expect('retry-after', /^([1-9]|10)$/);
  });

  test('links to a dashboard that uses up none of the limit', async () => {
    const { url, stdout } = await serve('demo');
    expect(stdout).toContain(`${url}/dashboard`);
    await request(url).get('/dashboard').expect(200).expect('content-type', /html/);
    await request(url).get('/dashboard').set('host', 'elsewhere.example').expect(403);
    const poll = () =>
      request(url).get('/dashboard').set('x-rate-limiter-call', '{"action":"overview","period":"5m"}');
    for (let i = 0; i < 6; i++) await poll().expect(200);
    await request(url).get('/').expect(200, { message: 'Hello!', remaining: 4 });
    expect((await poll()).body.traffic.totals.admitted).toBe(1);
  });

  test('says so when its port is taken', async () => {
    const { port } = new URL((await serve('demo')).url);
    const { exitCode, stderr } = await run('demo', port);
    expect(exitCode).toBe(1);
    expect(stderr).toMatch(new RegExp(`^Port ${port} is already in use.*PORT.*\n$`));
  });

  test('says so when PORT is no port', async () => {
    expect(await run('demo', 'http')).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/^PORT must be/),
    });
  });
});

test.each(['express', 'fastify', 'koa', 'node', 'fetch', 'hono', 'nest'])(
  '%s limits the app, and its login more tightly',
  async (name) => {
    const { url } = await serve(name);
    await request(url).get('/').expect(200, { remaining: 99 });
    for (const status of [200, 200, 200, 429]) {
      await request(url).post('/login').expect(status).expect('x-ratelimit-limit', '3');
    }
    await request(url).get('/').expect(200);
  },
);

test("chat passes 3 of a user's 10 simultaneous messages, over all their connections", async () => {
  const { url } = await serve('chat');
  const enter = async (user: string) => {
    const socket = new WebSocket(`${url}/?user=${user}`);
    const received: Record<string, unknown>[] = [];
    socket.on('message', (data) => received.push(JSON.parse(data.toString())));
    await once(socket, 'open');
    return { socket, received };
  };
  const [laptop, phone, bob] = await Promise.all([enter('ann'), enter('ann'), enter('bob')]);
  const refusals = () => [...laptop.received, ...phone.received].filter(({ error }) => error);

  for (let index = 0; index < 10; index++) (index % 2 ? laptop : phone).socket.send('hi');
  await until(() => refusals().length + bob.received.length === 10);
  bob.socket.send('hello');
  await until(() => bob.received.some(({ user }) => user !== 'ann'));

  expect(refusals()).toEqual(Array(7).fill({ error: 'Too many messages', retryAfterMs: expect.any(Number) }));
  expect(bob.received).toEqual([
    ...Array(3).fill({ user: 'ann', text: 'hi' }),
    { user: 'bob', text: 'hello' },
  ]);
});

test('chat refuses a sixth connection from one address', async () => {
  const { url } = await serve('chat');
  for (let index = 0; index < 5; index++) await once(new WebSocket(url), 'open');
  await expect(once(new WebSocket(url), 'open')).rejects.toThrow('429');
});
