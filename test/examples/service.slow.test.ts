import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { freePort } from '../../scripts/free-port';
import { ensureProgram } from '../../scripts/programs';
import { RedisServer } from '../../scripts/redis-server';
import {
  newClient,
  type Proxy,
  ROOT,
  shipped,
  startApp,
  startCounter,
  startProxy,
  startService,
  stopAll,
  TOKEN,
} from './service-rig';

const python = ensureProgram('python');
const MANUAL = readFileSync(join(ROOT, 'docs/gateways.md'), 'utf8');
const LOGIN = 'POST /login';
const FIVE_THEN_REFUSED = [200, 200, 200, 200, 200, 429];
const PROBLEM = 'application/problem+json; charset=utf-8';
const TRUST: Record<Proxy, (address: string) => [string, string][]> = {
  nginx: () => [],
  caddy: (address) => [['method GET', `method GET\ntrusted_proxies ${address}`]],
  traefik: (address) => [["':80'", `':80', forwardedHeaders: { trustedIPs: [${address}] }`]],
};
const denied = newClient();

let app: Awaited<ReturnType<typeof startApp>>;
let service: number, serviceWithoutStore: number, serviceBehindBalancer: number;

beforeAll(async () => {
  const redis = await RedisServer.start();
  try {
    [app, service, serviceBehindBalancer, serviceWithoutStore] = await Promise.all([
      startApp(),
      startService(`${shipped('limits.yaml')}deny: [${denied.address}]\n`, '--memory'),
      startService(shipped('limits.yaml'), '--memory', '--trust-proxy', '1'),
      startService(shipped('limits.yaml'), '--redis', `redis://127.0.0.1:${redis.port}`),
    ]);
  } finally {
    await redis.stop();
  }
}, 120_000);
beforeEach(() => void (app.seen = []));
afterAll(stopAll);

/** An edit that the manual gives. */
function documented(from: string, added: string): [string, string] {
  expect(MANUAL).toContain(added);
  return [from, `${from}\n${added}`];
}

describe.each<[Proxy, number]>([
  ['nginx', 500],
  ['caddy', 502],
  ['traefik', 500],
])('through %s', (proxy, statusWhenDown) => {
  let port: number;
  let counter: Awaited<ReturnType<typeof startCounter>>;
  beforeAll(async () => {
    counter = await startCounter(service);
    port = await startProxy(proxy, counter.port, app.port);
  });

  test('a 200 has the limit headers, which behind Traefik the app must copy', async () => {
    const client = newClient();
    const forged = { 'x-ratelimit-limit': '7' };
    const { status, headers } = await client.send(port, proxy === 'traefik' ? 'GET /copy' : 'GET /', forged);
    expect(status).toBe(200);
    expect(headers).toMatchObject({ 'x-ratelimit-limit': '100', 'x-ratelimit-remaining': '99' });
    expect(Number(headers['x-ratelimit-reset'])).toBeGreaterThan(Date.now() / 1000);
    expect(headers['cache-control']).toBeUndefined();
    expect((await client.send(port)).remaining).toBe(proxy === 'traefik' ? NaN : 98);
  });

  test('a refusal is a true 429 for that client alone, and the app never sees it', async () => {
    const client = newClient();
    await client.statuses(5, port, LOGIN);
    const { status, headers, text } = await client.send(port, LOGIN, {}, 'password=guess');
    expect(status).toBe(429);
    expect(headers).toMatchObject({
      'content-type': PROBLEM,
      'cache-control': 'no-store',
      'x-ratelimit-limit': '5',
      'x-ratelimit-remaining': '0',
    });
    const retryAfter = Number(headers['retry-after']);
    expect(retryAfter).toBeGreaterThan(100);
    expect(JSON.parse(text)).toMatchObject({ status: 429, retryAfter, 'violated-policies': ['login'] });
    expect(app.seen).toHaveLength(5);
    expect((await newClient().send(port, LOGIN)).status).toBe(200);
    expect((await client.send(port, 'GET /login')).status).toBe(200);
  });

  test('a denied address gets 403, as JSON whatever the path ends in', async () => {
    const { status, headers, text } = await denied.send(port, 'GET /index.html');
    expect([status, headers['content-type'], JSON.parse(text).status]).toEqual([403, PROBLEM, 403]);
    expect(app.seen).toEqual([]);
  });

  test('with the store down, a rule that refuses gives 503 and the others admit', async () => {
    const degraded = await startProxy(proxy, serviceWithoutStore, app.port);
    const { status, headers, text } = await newClient().send(degraded, LOGIN);
    expect([status, JSON.parse(text).status]).toEqual([503, 503]);
    expect(Number(headers['retry-after'])).toBeGreaterThan(0);
    expect((await newClient().send(degraded)).status).toBe(200);
  });

  test.each([401, 403, 429, 502])("the app's own %i is left alone", async (status) => {
    expect(await newClient().send(port, `GET /status/${status}`)).toMatchObject({
      status,
      text: 'from the app',
    });
  });

  test.each([
    ['x-forwarded-for', '192.0.2.1'],
    ['x-forwarded-for', ['192.0.2.1, 192.0.2.2', '127.0.0.1']],
    ['x-real-ip', '192.0.2.1'],
    ['x-forwarded-uri', '/'],
    ['x-forwarded-method', 'GET'],
    ['x-request-id', '0123456789abcdef0123456789abcdef'],
    ['x-rate-limiter-token', 'wrong'],
  ])("a client's own %s: %j changes nothing", async (name, value) => {
    const client = newClient();
    expect(await client.statuses(6, port, LOGIN, { [name]: value })).toEqual(FIVE_THEN_REFUSED);
    expect((await client.send(port, LOGIN)).status).toBe(429);
  });

  test("a client's own X-Forwarded-Host does not reach the service", async () => {
    await newClient().send(port, 'GET /', { 'x-forwarded-host': 'other.example.com' });
    expect(counter.lastCheck).toMatch(/^x-forwarded-host: api\.example\.com\r$/im);
  });

  test("the app gets the client's true address, whatever the client says", async () => {
    const client = newClient();
    await client.send(port, 'GET /', { 'x-forwarded-for': '192.0.2.1' });
    expect(String(app.seen[0].headers['x-forwarded-for']).split(', ').at(-1)).toBe(client.address);
  });

  test('behind a load balancer, --trust-proxy finds the client', async () => {
    const balancer = newClient();
    const inner = await startProxy(proxy, serviceBehindBalancer, app.port, ...TRUST[proxy](balancer.address));
    const from = (address: string) => ({
      'x-forwarded-for': `198.51.100.1, ${address}`,
      'x-forwarded-method': 'GET',
      'x-forwarded-uri': '/',
    });
    const [heavy, other] = [from(newClient().address), from(newClient().address)];
    expect(await balancer.statuses(6, inner, LOGIN, heavy)).toEqual(FIVE_THEN_REFUSED);
    expect((await balancer.send(inner, LOGIN, other)).status).toBe(200);
  });

  test('a POST reaches the app whole, and without the token', async () => {
    const [url, body] = ['/files/a%20b?z=1&next=/x/../y', 'café '.repeat(50_000)];
    for (const headers of [{}, { 'transfer-encoding': 'chunked' }])
      expect((await newClient().send(port, `POST ${url}`, headers, body)).status).toBe(200);
    expect(app.seen).toMatchObject(Array(2).fill({ method: 'POST', url, body }));
    expect(JSON.stringify(app.seen.map(({ headers }) => headers))).not.toContain(TOKEN);
  });

  test('admissions and refusals reuse a connection to the service', async () => {
    const { connections, checks } = counter;
    await newClient().statuses(20, port, LOGIN, {}, 'a body');
    expect(counter.checks - checks).toBe(20);
    expect(counter.connections - connections).toBeLessThanOrEqual(1);
  });

  test('no spelling of a path gets round its limit', async () => {
    const client = newClient();
    await client.statuses(5, port, LOGIN);
    const plain = ['/%6cogin', '/LOGIN', '/login/', '/login;x', '/login?x', 'http://api.example.com/login'];
    const dots = ['/./login', '/x/../login', '/x/%2e%2e/login', '/x/..;/login'];
    const slashes = ['//login', '/%2Flogin', '/x\\..\\login', '/;x/login'];
    for (const path of [...plain, ...dots, ...slashes]) {
      const { status } = await client.send(port, `POST ${path}`);
      expect([path, status]).toEqual([path, 429]);
    }
    // A URL parser takes the x for a host. Traefik merges the slashes first, for the app too.
    await client.send(port, 'POST //x/login');
    expect(app.seen.slice(5).map(({ url }) => url)).toEqual(proxy === 'traefik' ? ['/x/login'] : []);
  });

  test('without the token, nothing is admitted', async () => {
    const unknown = await startProxy(proxy, service, app.port, ['X-Rate-Limiter-Token', 'X-Other-Token']);
    expect((await newClient().send(unknown)).status).toBe(401);
    expect(app.seen).toEqual([]);
  });

  test(`with the service down, the client gets ${statusWhenDown}`, async () => {
    const alone = await startProxy(proxy, await freePort(), app.port);
    expect((await newClient().send(alone)).status).toBe(statusWhenDown);
    expect(app.seen).toEqual([]);
  });
});

describe.each<[Proxy, () => [string, string][]]>([
  [
    'nginx',
    () => [
      documented('internal;', 'error_page 502 504 = @open;'),
      documented('error_page 403 = @refused;', 'location @open { return 204; }'),
    ],
  ],
  ['caddy', () => [documented('\n\t}', /```caddyfile\n(handle_errors[^`]*)```/.exec(MANUAL)![1])]],
])('%s, set to fail open', (proxy, edits) => {
  const start = (port: number) => startProxy(proxy, port, app.port, ...edits());

  test('passes a request on whole while the service is down', async () => {
    const port = await start(await freePort());
    expect((await newClient().send(port, 'POST /login?a=1', {}, 'a body')).status).toBe(200);
    expect(app.seen.at(-1)).toMatchObject({ method: 'POST', url: '/login?a=1', body: 'a body' });
    expect(JSON.stringify(app.seen)).not.toContain(TOKEN);
  });

  test('still limits while it is up, and does not repeat a request that the app failed', async () => {
    const [client, port] = [newClient(), await start(service)];
    expect(await client.statuses(6, port, LOGIN)).toEqual(FIVE_THEN_REFUSED);
    app.seen = [];
    expect((await client.send(port, 'POST /hang-up')).status).toBe(502);
    expect(app.seen).toHaveLength(1);
  });
});

describe('nginx with more locations', () => {
  let port: number;
  let counter: Awaited<ReturnType<typeof startCounter>>;
  beforeAll(async () => {
    counter = await startCounter(service);
    const locations = `
      location /tried { try_files $uri /index; }
      location /named { try_files $uri @app; }
      location /missing { error_page 404 = /index; }
      location /private { deny all; }
      location @app { proxy_pass http://127.0.0.1:${app.port}; }`;
    port = await startProxy('nginx', counter.port, app.port, ['location / {', `${locations}\nlocation / {`]);
  });

  test.each(['/tried', '/named', '/missing'])(
    'checks %s once, despite its internal redirect',
    async (path) => {
      const [client, { checks }] = [newClient(), counter];
      for (const remaining of [99, 98])
        expect(await client.send(port, `GET ${path}`)).toMatchObject({
          status: 200,
          text: 'from the app',
          remaining,
        });
      expect(counter.checks - checks).toBe(2);
    },
  );

  test('keeps its own 403, and hides the check', async () => {
    const { status, headers } = await newClient().send(port, 'GET /private');
    expect([status, headers['content-type']]).toEqual([403, 'text/html']);
    expect((await newClient().send(port, 'GET /_limit')).status).toBe(404);
  });
});

test('the Python example is charged what it used, not what it reserved', async () => {
  const port = await startService(shipped('tokens.yaml'), '--memory');
  const env = {
    ...process.env,
    RATE_LIMITER_URL: `http://127.0.0.1:${port}`,
    RATE_LIMITER_TOKEN: TOKEN,
    no_proxy: '*',
  };
  const { stdout } = await promisify(execFile)(
    python,
    ['-I', '-S', join(ROOT, 'examples/service/tokens.py')],
    { env },
  );
  const admitted = [6000, 4500, 3000, 1500, 0].map((left) => `200 ${left} HELLO\n`);
  expect(stdout).toBe(`${admitted.join('')}429 2500 Too many tokens\n`);
});
