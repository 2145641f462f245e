import { writeFileSync } from 'node:fs';
import type { ServerResponse } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { RedisServer } from '../../scripts/redis-server';
import { until } from '../support/until';
import {
  newClient,
  replaced,
  scratchDirectory,
  shipped,
  startGateway,
  startNginx,
  startService,
  stopAll,
} from './gateway-rig';

const SITE = shipped('examples/gateway/nginx.conf');
const RULES = shipped('examples/gateway/limits.yaml');
const FORWARDED_FOR = /proxy_set_header X-Forwarded-For .*;/;
const LOGIN = 'POST /login';
const FIVE_THEN_REFUSED = [200, 200, 200, 200, 200, 429];

type Gateway = Awaited<ReturnType<typeof startGateway>>;
let redis: RedisServer;
let service: Awaited<ReturnType<typeof startService>>;
/** The first reads the shipped rules, and the second a copy that may be edited. */
let gateway: Gateway, second: Gateway;
let nginx: number, secondNginx: number;
let rulesCopy: string;

beforeAll(async () => {
  [redis, service] = await Promise.all([RedisServer.start(), startService()]);
  rulesCopy = join(scratchDirectory(), 'limits.yaml');
  writeFileSync(rulesCopy, RULES);
  const env = { UPSTREAM: `http://127.0.0.1:${service.port}`, REDIS_URL: `redis://127.0.0.1:${redis.port}` };
  [gateway, second] = await Promise.all([startGateway(env), startGateway({ ...env, RULES: rulesCopy })]);
  for (const { output } of [gateway, second]) expect(output).toMatch(/^Limiting .*\n$/);
  nginx = await startNginx(SITE, gateway.port);
  secondNginx = await startNginx(SITE, second.port);
});
beforeEach(() => void Object.assign(service, { seen: [], answer: undefined }));
afterAll(() => Promise.all([stopAll(), redis?.stop()]));

async function eventually(condition: () => Promise<boolean>) {
  for (let tries = 0; !(await condition()); tries++) {
    if (tries === 300) throw new Error(`Never became true: ${condition}`);
    await sleep(50);
  }
}

const scraper = newClient();
async function metric(name: string, labels = '') {
  const { text } = await scraper.send(gateway.metricsPort, 'GET /metrics');
  const line = text.split('\n').find((each) => each.startsWith(`${name}{`) && each.includes(labels));
  return Number(line?.split(' ').at(-1));
}

test('the gateway is under 60 lines, and the manual shows the files that are tested', () => {
  expect(shipped('examples/gateway/gateway.mts').split('\n').length).toBeLessThan(60);
  expect(shipped('docs/where-to-limit.md')).toContain('```nginx\n' + SITE + '```');
  expect(shipped('docs/where-to-limit.md')).toContain('```yaml\n' + RULES + '```');
});

describe('clients', () => {
  test('each address has its own limit, and a refused request never reaches the service', async () => {
    const [heavy, other] = [newClient(), newClient()];
    expect(await heavy.statuses(6, nginx, LOGIN)).toEqual(FIVE_THEN_REFUSED);
    const refusal = await heavy.send(nginx, LOGIN, {}, 'password=guess');
    expect(refusal.status).toBe(429);
    expect(refusal.headers['content-type']).toMatch('application/problem+json');
    expect(Number(refusal.headers['retry-after'])).toBeGreaterThan(800);

    expect(await other.send(nginx, LOGIN)).toMatchObject({ status: 200, remaining: 4 });
    const senders = service.seen.map(({ headers }) => headers['x-forwarded-for']);
    expect(senders).toEqual([...Array(5).fill(heavy.address), other.address]);
  });

  const documented = shipped('docs/proxies.md').match(new RegExp(FORWARDED_FOR, 'g')) ?? [];
  test.each([...new Set([FORWARDED_FOR.exec(SITE)![0], ...documented])])(
    'no header dodges a limit or frames another client, with %s',
    async (line) => {
      const port = await startNginx(replaced(SITE, FORWARDED_FOR, line), gateway.port);
      const [liar, victim] = [newClient(), newClient()];
      const claims = [
        { 'x-forwarded-for': victim.address },
        { 'x-forwarded-for': `${victim.address}, 127.0.0.1` },
        { 'x-forwarded-for': ['192.0.2.1', victim.address] },
        { 'x-forwarded-for': 'unknown', connection: 'close, x-forwarded-for' },
        { x_forwarded_for: victim.address, 'x-real-ip': victim.address, forwarded: `for=${victim.address}` },
        { 'x-forwarded-for': '192.0.2.2' },
      ];
      const statuses = [];
      for (const claim of claims) statuses.push((await liar.send(port, LOGIN, claim)).status);
      expect(statuses).toEqual(FIVE_THEN_REFUSED);
      expect(await victim.send(port, LOGIN)).toMatchObject({ status: 200, remaining: 4 });
    },
  );

  test('behind a load balancer, the appending line finds the client', async () => {
    const appending = documented.find((line) => line.includes('$proxy_add_x_forwarded_for'))!;
    const site = replaced(SITE, FORWARDED_FOR, appending);
    const balancer = await startNginx(site, await startNginx(site, gateway.port));
    const [liar, victim] = [newClient(), newClient()];
    const claim = { 'x-forwarded-for': victim.address };
    expect(await liar.statuses(6, balancer, LOGIN, claim)).toEqual(FIVE_THEN_REFUSED);
    expect(await victim.send(balancer, LOGIN)).toMatchObject({ status: 200, remaining: 4 });
  });

  test('without that line, a client does pick its address, as the manual warns', async () => {
    const port = await startNginx(replaced(SITE, FORWARDED_FOR, ''), gateway.port);
    const [liar, victim] = [newClient(), newClient()];
    await liar.statuses(5, port, LOGIN, { 'x-forwarded-for': victim.address });
    expect((await victim.send(nginx, LOGIN)).status).toBe(429);
  });

  test('a client that goes round nginx is not believed', async () => {
    const [liar, victim] = [newClient(), newClient()];
    await liar.statuses(5, gateway.port, LOGIN, { 'x-forwarded-for': victim.address });
    expect((await liar.send(nginx, LOGIN)).status).toBe(429);
    expect((await victim.send(nginx, LOGIN)).remaining).toBe(4);
  });
});

describe('passing through', () => {
  // Not UTF-8, and larger than nginx's buffers.
  const BYTES = Buffer.from(Array.from({ length: 300_000 }, (_, i) => (i * 7) % 256));

  test.each([
    ['application/json', Buffer.from('{ "id": 12345678901234567890, "cut short": ')],
    ['text/plain; charset=iso-8859-1', Buffer.from('café', 'latin1')],
    ['multipart/form-data; boundary=x', BYTES],
    [undefined, BYTES],
  ])('a request of type %s arrives as it was sent', async (type, body) => {
    const url = '/files/a%20b;v=1?z=1&flag&z=a+b%2Fc&next=/x/../y?q';
    const headers = {
      host: 'api.example.com',
      authorization: 'Bearer t',
      ...(type && { 'content-type': type }),
    };
    expect((await newClient().send(nginx, `PUT ${url}`, headers, body)).status).toBe(200);
    const [seen] = service.seen;
    expect(seen).toMatchObject({ method: 'PUT', url });
    expect(seen.body.equals(body)).toBe(true);
    expect(seen.headers['content-type']).toBe(type);
    expect(seen.headers).toMatchObject({
      authorization: 'Bearer t',
      'x-forwarded-host': 'api.example.com',
      'x-forwarded-proto': 'http',
    });
  });

  test.each([201, 302, 404, 429, 500, 503])(
    "a %i comes back whole, from one call, with our limit headers in place of the service's",
    async (status) => {
      const body = gzipSync(BYTES);
      const own = {
        'content-encoding': 'gzip',
        'set-cookie': ['a=1', 'b=2'],
        location: '/x',
        'retry-after': '7',
      };
      const theirs = { 'X-RateLimit-Limit': 9, 'X-RateLimit-Remaining': 8, 'X-RateLimit-Reset': 7 };
      service.answer = (response) => response.writeHead(status, { ...own, ...theirs }).end(body);
      const response = await newClient().send(nginx);
      expect(response).toMatchObject({
        status,
        remaining: 99,
        headers: { ...own, 'x-ratelimit-limit': '100' },
      });
      expect(Number(response.headers['x-ratelimit-reset'])).toBeGreaterThan(Date.now() / 1000);
      expect(response.bytes.equals(body)).toBe(true);
      expect(service.seen).toHaveLength(1);
    },
  );

  test('a service that hangs up gives a 502 that says nothing of its address', async () => {
    service.answer = (response) => response.destroy();
    const text = '{"error":"The service did not answer"}';
    expect(await newClient().send(nginx)).toMatchObject({ status: 502, remaining: 99, text });
  });
});

describe.each([
  ['through nginx', () => nginx],
  ['straight to the gateway', () => gateway.port],
])('spellings of a limited path, %s', (_, port) => {
  const outcomes = async (paths: string[]) => {
    const client = newClient();
    const all = [];
    for (const path of paths) all.push([path, (await client.send(port(), `POST ${path}`)).status]);
    return all;
  };

  test("share the path's limit", async () => {
    const client = newClient();
    await client.statuses(5, port(), LOGIN);
    const paths = ['/%6cogin', '/LOGIN', '/login/', '/login//', '/login;x', '/login?x', '/login#x'];
    for (const path of paths)
      expect([path, (await client.send(port(), `POST ${path}`)).status]).toEqual([path, 429]);
    // nginx cuts the origin off, and the gateway refuses it.
    expect([400, 429]).toContain((await client.send(port(), 'POST http://api.example.com/login')).status);
    expect(service.seen).toHaveLength(5);
  });

  test('or are refused, where servers disagree on them', async () => {
    const dots = [
      '/x/../login',
      '/./login',
      '/%2e/login',
      '/x/.%2E/login',
      '/login/.',
      '/login/.#',
      '/x/..;/login',
    ];
    const slashes = [
      '//login',
      '//x/login',
      '/%2Flogin',
      '/login%2f',
      '/x\\..\\login',
      '/%5clogin',
      '/;x/login',
    ];
    const paths = [...dots, ...slashes, '/%zz'];
    expect(await outcomes(paths)).toEqual(paths.map((path) => [path, 400]));
    expect(service.seen).toEqual([]);
  });

  test('leave ordinary paths alone', async () => {
    const paths = ['/', '/.well-known/a', '/v1.2/a..b', '/a//b', '/caf%C3%A9', '/a?to=//b/./%2f'];
    expect(await outcomes(paths)).toEqual(paths.map((path) => [path, 200]));
    expect(service.seen.map(({ url }) => url)).toEqual(paths);
  });
});

test('metrics are on their own port, and not behind nginx', async () => {
  const refused = () => metric('rate_limiter_requests_total', 'outcome="refused",degraded="false"');
  const before = await refused();
  await newClient().statuses(7, nginx, LOGIN);
  expect((await refused()) - before).toBe(2);

  const host = `127.0.0.1:${gateway.metricsPort}`;
  for (const path of ['/metrics', `http://${host}/metrics`])
    expect((await newClient().send(nginx, `GET ${path}`, { host })).text).toBe('from the service');
});

test('two gateways share a limit', async () => {
  const client = newClient();
  const ports = Array.from({ length: 20 }, (_, i) => (i % 2 ? nginx : secondNginx));
  const responses = await Promise.all(ports.map((port) => client.send(port, LOGIN)));
  expect(responses.map(({ status }) => status).sort()).toEqual([
    ...Array(5).fill(200),
    ...Array(15).fill(429),
  ]);
  expect(service.seen).toHaveLength(5);
});

test('an edit of the rules takes effect and keeps the counts, and a bad one changes nothing', async () => {
  const client = newClient();
  expect(await client.statuses(6, secondNginx, LOGIN)).toEqual(FIVE_THEN_REFUSED);
  writeFileSync(rulesCopy, replaced(RULES, 'limit: 5', 'limit: 7'));
  await eventually(async () => (await client.send(secondNginx, LOGIN)).status === 200);
  expect(await client.statuses(2, secondNginx, LOGIN)).toEqual([200, 429]);

  writeFileSync(rulesCopy, replaced(RULES, 'limit: 5', 'limt: 9'));
  await until(() => second.output.includes('The last good rules stay in force'));
  expect(await client.send(secondNginx, LOGIN)).toMatchObject({
    status: 429,
    headers: { 'x-ratelimit-limit': '7' },
  });
});

test('SIGTERM lets a request finish', async () => {
  let held: ServerResponse | undefined;
  service.answer = (response) => (held = response);
  const pending = newClient().send(secondNginx);
  await until(() => held);
  second.child.kill('SIGTERM');
  service.answer = undefined;
  const latecomer = newClient();
  await eventually(async () => (await latecomer.send(secondNginx)).status !== 200);
  held!.end('finished');
  expect(await pending).toMatchObject({ status: 200, text: 'finished' });
  expect(await second.closed).toEqual([0, null]);
});

test('with Redis down it still answers and limits, and goes back to Redis afterwards', async () => {
  await redis.kill();
  expect(await newClient().statuses(6, nginx, LOGIN)).toEqual(FIVE_THEN_REFUSED);
  expect(await metric('rate_limiter_store_healthy')).toBe(0);
  await redis.restart();
  await eventually(async () => (await metric('rate_limiter_store_healthy')) === 1);
});

test('it names the settings that are missing', async () => {
  const { child, output } = await startGateway({});
  expect(child.exitCode).toBe(1);
  expect(output).toContain('Error: Set UPSTREAM');
});
