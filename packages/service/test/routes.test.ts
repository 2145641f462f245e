import Ajv from 'ajv/dist/2020';
import { execFileSync } from 'node:child_process';
import type { Test } from 'supertest';
import { openApi } from '../src/openapi';
import { forwarded, useServices } from './rig';

const start = useServices();
const RULES = [
  { name: 'rpm', key: 'attr:org', limit: 5, window: '1h' },
  { name: 'tpm', key: 'attr:org', limit: 100, window: '1h', unit: 'tokens', cost: 'attr:tokens' },
];
const subject = { attrs: { org: 'acme', tokens: 1 } };
const document = JSON.parse(JSON.stringify(openApi()));
const ajv = new Ajv({ strict: false });

/** Every answer in this file must be one that the document describes. */
async function described(call: Test, status: number) {
  const response = await call.expect(status);
  const operation = document.paths[new URL(call.url).pathname][call.method.toLowerCase()];
  const { content, headers = {} } = operation.responses[status];
  for (const name of Object.keys(headers)) expect(response.headers).toHaveProperty([name.toLowerCase()]);
  if (content === undefined) expect(response.text).toBe('');
  else {
    const schema = { ...content[response.type].schema, components: document.components };
    ajv.validate(schema, response.type.endsWith('json') ? response.body : response.text);
    expect(ajv.errors).toBeNull();
  }
  return response.type.endsWith('json') ? response.body : response.text;
}

test('/openapi.json is valid, and lists the routes that there are', async () => {
  const { http, paths } = await start(RULES, { password: 'p' });
  const served = await described(http.get('/openapi.json'), 200);
  expect(Object.keys(served.paths).sort()).toEqual([...paths].sort());
  // The validator is an ES module, which Jest cannot load.
  const script = `import { Validator } from '@seriousme/openapi-schema-validator';
    console.log(JSON.stringify(await new Validator().validate(JSON.parse(process.argv[1]))));`;
  const args = ['--input-type=module', '-e', script, JSON.stringify(served)];
  expect(JSON.parse(execFileSync(process.execPath, args, { cwd: __dirname, encoding: 'utf8' }))).toEqual({
    valid: true,
  });
});

test('the checks answer as the document says', async () => {
  const { check, nginx } = await start({ rules: [{ limit: 2, window: '1h' }], deny: ['203.0.113.9'] });
  await described(check(), 200);
  await described(nginx(), 200);
  await described(check(), 429);
  await described(nginx(), 403);
  await described(check('/', { 'x-forwarded-for': '203.0.113.9' }), 403);
  await described(check(''), 400);
  await described(check('/a'.repeat(5000)), 414);
});

test('an estimate is reserved, settled once, and shown as usage', async () => {
  const { post } = await start(RULES);
  const { receipt, ...decision } = await described(
    post('consume', { subject, cost: 80, estimate: true }),
    200,
  );
  expect(decision).toMatchObject({ allowed: true, headers: { 'x-ratelimit-remaining': '4' } });
  const refused = await described(post('consume', { subject, cost: 80, estimate: true }), 200);
  expect(refused).toMatchObject({
    allowed: false,
    rule: 'tpm',
    headers: { 'retry-after': expect.any(String) },
  });
  expect(refused).not.toHaveProperty('receipt');
  expect((await described(post('settle', { receipt, cost: { nope: 1 } }), 400)).field).toBe('cost');
  for (const cost of [30, 90])
    expect(await described(post('settle', { receipt, cost }), 200)).toEqual({ exceeded: false });
  expect(await described(post('usage', { subject }), 200)).toMatchObject([{ used: 1 }, { used: 30 }]);
});

test('what has no end is null', async () => {
  const hopeless = await described((await start(RULES)).post('consume', { subject, cost: 101 }), 200);
  expect(hopeless).toMatchObject({ allowed: false, retryAfterMs: null });
  expect(await described((await start([])).post('consume', { subject: 'a' }), 200)).toMatchObject({
    limit: null,
  });
});

test.each([
  ['consume', [], 'body'],
  ['consume', {}, 'subject'],
  ['consume', { subject: 7 }, 'subject'],
  ['consume', { subject: {} }, 'subject'],
  ['consume', { subject: { ip: 'x' } }, 'subject.ip'],
  ['consume', { subject: { user: 'x' } }, 'subject.user'],
  ['consume', { subject: { key: 'x', ip: '::1' } }, 'subject.key'],
  ['consume', { subject: { headers: { a: 1 } } }, 'subject.headers.a'],
  ['consume', { subject: { attrs: { a: {} } } }, 'subject.attrs.a'],
  ['consume', { subject, cost: -1 }, 'cost'],
  ['consume', { subject, cost: { tpm: 0.5 } }, 'cost.tpm'],
  ['consume', { subject, cost: { nope: 1 } }, 'cost'],
  ['consume', { subject, estimate: 'yes' }, 'estimate'],
  ['consume', { subject, costs: 1 }, 'costs'],
  ['settle', { receipt: 'x', cost: 1 }, 'receipt'],
  ['settle', { receipt: 'x' }, 'cost'],
  ['usage', { subject: '' }, 'subject'],
])('%s of %j is a 400 that names %s', async (route, body, field) => {
  const { post } = await start(RULES);
  expect(await described(post(route, body), 400)).toMatchObject({
    field,
    detail: expect.stringContaining(`"${field}"`),
  });
});

test('a body must be JSON, and small', async () => {
  const { http, post } = await start(RULES);
  await described(http.post('/v1/consume').type('json').send('{'), 400);
  await described(http.post('/v1/consume').type('text').send('{"subject":"a"}'), 415);
  await described(post('consume', { subject: 'a'.repeat(70_000) }), 413);
  const chunked = http.post('/v1/consume').type('json');
  chunked.write(' '.repeat(70_000));
  await described(chunked, 413);
  await http.get('/v1/consume').expect(405).expect('allow', 'POST');
});

test('the token guards /v1/* and /metrics, and nothing else', async () => {
  const { http, paths } = await start([{ limit: 9, window: '1h' }], { token: 'hunter2' });
  for (const path of paths) {
    const call = () => (document.paths[path].post ? http.post(path) : http.get(path)).set(forwarded());
    if (!/^\/(v1|metrics)/.test(path)) await described(call(), 200);
    else {
      await described(call(), 401);
      await described(call().set('x-rate-limiter-token', 'hunter'), 401);
      expect([200, 415]).toContain((await call().set('x-rate-limiter-token', 'hunter2')).status);
    }
  }
});

test("with no token, a foreign name is refused on the service's own port only", async () => {
  const { check, url } = await start([{ limit: 9, window: '1h' }]);
  const { port } = new URL(url);
  await described(check('/', { host: `page.test:${port}` }), 421);
  for (const host of [`localhost:${port}`, `[::1]:${port}`, 'api.test', 'api.test:8443'])
    await check('/', { host }).expect(200);
});

test('the dashboard needs a password, and is absent without one', async () => {
  await described((await start(RULES)).http.get('/dashboard').auth('', ''), 404);
  const { http } = await start(RULES, { password: 'a:b', token: 't' });
  await described(
    http
      .get('/dashboard')
      .auth('ops', 'b')
      .expect('www-authenticate', /^Basic/),
    401,
  );
  await described(http.get('/dashboard').auth('ops', 'a:b'), 200);
});

test('/metrics counts decisions and holds', async () => {
  const { http, post } = await start([
    { name: 'a"b', algorithm: 'leaky-bucket', limit: 1, window: '2s', queue: 5 },
  ]);
  for (let i = 0; i < 2; i++) await post('consume', { subject: 'a' });
  const lines = (await described(http.get('/metrics'), 200)).split('\n');
  expect(lines).toEqual(
    expect.arrayContaining([
      'rate_limiter_requests_total{limiter="a\\"b",outcome="allowed",degraded="false"} 1',
      'rate_limiter_queue_wait_seconds_bucket{limiter="a\\"b",le="0.01"} 0',
      'rate_limiter_queue_wait_seconds_bucket{limiter="a\\"b",le="+Inf"} 1',
    ]),
  );
});
