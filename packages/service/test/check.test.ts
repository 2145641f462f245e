import { writeFileSync } from 'node:fs';
import { forNginx } from '../src/nginx';
import { forwarded, until, useServices } from './rig';

const start = useServices();
const rule = (limit: number, more = {}) => ({ name: 'api', limit, window: '1h', ...more });
const left = ({ headers }: { headers: Record<string, string> }) => Number(headers['x-ratelimit-remaining']);

test('admits with the limit headers, and then refuses as a middleware does', async () => {
  const { check } = await start({ rules: [rule(1)], deny: ['203.0.113.0/24'] });
  await check().expect(200, '').expect('x-ratelimit-remaining', '0');
  const { body } = await check().expect(429).expect('retry-after', /^\d+$/);
  expect(body['violated-policies']).toEqual(['api']);
  await check('/', { 'x-forwarded-for': '203.0.113.9' }).expect(403);
});

test('counts every spelling that may lead to a path, and no other path', async () => {
  const { check } = await start([rule(100, { match: { path: ['/api/login', '/café'] } })]);
  const spellings =
    String.raw`/API/Login /api/login/ //api//login /api/%6cogin /api/./login /x/%2e%2e/api/login
    /api/login;x /api;x/login /x/..;/api/login /api/login#x /x#/../api/login /api/login?a=/b http://h/api/login
    /api%2Flogin /x%2f..%2fapi/login /api\login /api%5clogin /x//../api/login /caf%C3%A9`.split(/\s+/);
  const counted = [];
  for (const uri of [...spellings, '/caf\xc3\xa9']) counted.push([uri, left(await check(uri))]);
  expect(counted).toEqual(counted.map(([uri], i) => [uri, 99 - i]));
  for (const uri of ['/api/logins', '/x?/api/login', '/x/api/login'])
    expect(left(await check(uri))).toBeNaN();
});

test("matches by the client's method, and not by that of the check", async () => {
  const { check, http } = await start([rule(5, { match: { method: 'POST' } })]);
  expect(left(await check('/', { 'x-forwarded-method': 'post' }))).toBe(4);
  expect(left(await http.post('/v1/check?page=2').set(forwarded()).expect(200))).toBeNaN();
});

test.each([
  [undefined, '10.0.0.2'],
  [1, '10.0.0.1'],
  [['10.0.0.0/8'], '192.0.2.7'],
])('with trustProxy %j the client is %s', async (trustProxy, ip) => {
  const { check, post } = await start([rule(5)], { trustProxy });
  await check('/', {
    'x-forwarded-for': 'junk, 198.51.100.1, 192.0.2.7, 10.0.0.1, 10.0.0.2',
    'x-real-ip': '198.51.100.1',
  });
  expect((await post('usage', { subject: { ip } })).body[0].used).toBe(1);
});

test.each(['/v1/check', '/v1/check/nginx'])('%s names a header that is missing or bad', async (route) => {
  const { http } = await start([]);
  for (const name of ['X-Forwarded-Uri', 'X-Forwarded-For', 'X-Forwarded-Method']) {
    const missing = await http.get(route).set(forwarded()).unset(name).expect(400);
    expect(missing.body).toMatchObject({
      field: name,
      detail: expect.stringContaining(`${name} is missing`),
    });
    expect((await http.get(route).set(forwarded()).set(name, '/a, /b').expect(400)).body.field).toBe(name);
  }
});

describe('attrs', () => {
  test('sees the original request, without the token, and alone sets attributes and cost', async () => {
    const attrs = jest.fn(() => ({ org: 'acme', tokens: 3 }));
    const { check, post } = await start([rule(10, { key: 'attr:org', cost: 'attr:tokens' })], {
      attrs,
      token: 't',
    });
    const headers = {
      'x-rate-limiter-token': 't',
      'x-forwarded-method': 'PUT',
      'x-forwarded-host': 'a.test',
      tokens: '0',
    };
    expect(left(await check('/a?b', headers))).toBe(7);
    await post('consume', { subject: { path: '/c', headers: { 'X-Key': 'k' } } }).set(
      'x-rate-limiter-token',
      't',
    );
    const [[checked], [consumed]] = attrs.mock.calls as unknown as [[{ headers: object }], [object]];
    expect(checked).toMatchObject({
      ip: '192.0.2.1',
      method: 'PUT',
      url: '/a?b',
      path: '/a',
      headers: { host: 'a.test' },
    });
    expect(checked.headers).not.toHaveProperty('x-rate-limiter-token');
    expect(consumed).toMatchObject({ url: '/c', headers: { 'x-key': 'k' } });
  });

  test.each([
    ['throws', () => JSON.parse('sk-hunter2')],
    ['rejects', () => Promise.reject(new Error('No such key: sk-hunter2'))],
    ['gives text', () => 'sk-hunter2'],
    ['hangs', () => new Promise(() => {})],
  ])('that %s is an error, with no secret in the log', async (_, attrs) => {
    const { nginx, lines } = await start([rule(1)], { attrs });
    const { text } = await nginx('/', { authorization: 'Bearer sk-hunter2' }).expect(500);
    expect(lines).toEqual([expect.stringMatching(/^ATTRS_FAILED/)]);
    expect(text + lines[0]).not.toContain('hunter2');
  });
});

describe('for nginx', () => {
  test('a refusal is a 403 that carries the true one', async () => {
    const { nginx } = await start([rule(1)]);
    await nginx().expect(200);
    const { headers } = await nginx()
      .expect(403)
      .expect('x-rate-limiter-status', '429')
      .expect('retry-after', /\d/);
    expect(JSON.parse(headers['x-rate-limiter-body']!).status).toBe(429);
    expect(forNginx({ status: 429, headers: {}, body: '"é"' }).headers['x-rate-limiter-body']).toBe(
      '"\\u00e9"',
    );
  });

  test('a client that repeats its X-Request-Id is charged each time', async () => {
    const { nginx } = await start([rule(2)]);
    for (const status of [200, 200, 403]) await nginx('/', { 'x-request-id': 'mine' }).expect(status);
  });
});

test('counts a monthly quota in memory, since that was asked for', async () => {
  const { check } = await start([rule(1, { algorithm: 'calendar-window', window: 'month' })]);
  await check().expect(200).expect('x-ratelimit-remaining', '0');
});

test('follows its file, and refuses one with a rule that needs the response', async () => {
  await expect(start([rule(1, { count: 'failed' })])).rejects.toThrow('Rule "api" has "count"');
  const { check, file, lines } = await start([rule(1)]);
  writeFileSync(
    file,
    JSON.stringify({ rules: [{ name: 'slots', algorithm: 'concurrency', limit: 2, window: '1m' }] }),
  );
  await until(() => lines.length > 0);
  expect(lines[0]).toMatch(/"slots" is a concurrency rule.*last good rules/);
  await check().expect('x-ratelimit-limit', '1');
  writeFileSync(file, JSON.stringify({ rules: [rule(50)] }));
  await until(() => lines.length > 1);
  await check().expect('x-ratelimit-limit', '50');
});
