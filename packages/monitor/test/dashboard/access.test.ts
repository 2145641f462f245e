import { createLimiter } from 'rate-limiter-kit';
import { dashboard } from 'rate-limiter-kit/dashboard';
import request from 'supertest';
import { type Call, CALL_HEADER } from '../../src/dashboard/protocol';
import { call, serve } from './rig';

const RULE = { limit: 5, window: '1m' };
const BLOCK = {
  action: 'block',
  client: { text: 'ann' },
  rule: 'default',
  key: 'ann',
  duration: '1h',
} satisfies Call;

test.each([
  [undefined, 'MISSING_OPTION'],
  [{}, 'MISSING_OPTION'],
  [{ authorize: true }, 'INVALID_OPTION'],
  [{ authorise: () => true }, 'UNKNOWN_OPTION'],
])('does not start with the options %p', (options, code) => {
  expect(() => dashboard(createLimiter(RULE), options as never)).toThrow(
    expect.objectContaining({ code, message: expect.stringContaining('"authorize"') }),
  );
});

test.each([{ fleet: 'yes' }, { label: 'org' }, { label: 'attr:' }, { lookup: {} }])(
  'does not start with %j',
  (options) => {
    expect(() => dashboard(createLimiter(RULE), { authorize: () => true, ...options } as never)).toThrow(
      expect.objectContaining({ code: 'INVALID_OPTION', option: Object.keys(options)[0] }),
    );
  },
);

test('does not start without a limiter', () => {
  expect(() => dashboard({} as never, { authorize: () => true })).toThrow(/limiter must be made by/);
});

test.each([false, 'true', 1, undefined, {}])('refuses everything when authorize gives %p', async (result) => {
  const { url, limiter } = await serve(RULE, async () => result as boolean);
  await request(url).get('/').expect(403);
  await call(url, { action: 'overview', period: '5m' }).expect(403);
  await call(url, BLOCK).expect(403);
  expect(await limiter.blocked()).toEqual([]);
});

test('refuses when authorize throws, and tells the owner once and the visitor nothing', async () => {
  const warn = jest.spyOn(process, 'emitWarning').mockImplementation();
  const { url } = await serve(RULE, () => {
    throw new Error('no database');
  });
  for (let i = 0; i < 2; i++) await request(url).get('/').expect(403, 'You may not use this dashboard.');
  expect(warn.mock.calls).toEqual([[expect.stringContaining('no database'), expect.anything()]]);
});

test("leaves authorize's own answer alone", async () => {
  const { url } = await serve(RULE, (_, res) => {
    res.writeHead(302, { location: '/login' }).end();
    return false;
  });
  await request(url).get('/').expect(302).expect('location', '/login');
});

test('takes a change only as a POST from its own page', async () => {
  const { url, limiter } = await serve(RULE);
  await request(url).post('/').type('form').send(BLOCK).expect(403);
  await request(url).options('/').set('origin', 'https://other.example').expect(403);
  await call(url, BLOCK, 'GET').expect(405);
  for (const site of ['cross-site', 'same-site', 'none'])
    await call(url, BLOCK).set('sec-fetch-site', site).expect(403);
  for (const origin of ['http://other.example', 'null'])
    await call(url, BLOCK).set('origin', origin).expect(403);
  expect(await limiter.blocked()).toEqual([]);
  await call(url, BLOCK).set('origin', url).expect(200);
  await call(url, BLOCK)
    .set({ 'sec-fetch-site': 'same-origin', origin: 'https://proxy.example' })
    .expect(200);
});

test('names what is wrong with a call', async () => {
  const { url } = await serve(RULE);
  for (const junk of ['%', '{}', 'null']) await request(url).get('/').set(CALL_HEADER, junk).expect(400);
  await call(url, { ...BLOCK, duration: 'soon' }).expect(400, /duration/);
  await call(url, { ...BLOCK, rule: 'gone' }).expect(400, /no rule 'gone'/);
});

test("the page is not cached or framed, and keeps its libraries' notices", async () => {
  const { headers, text } = await request((await serve(RULE)).url).get('/');
  expect(headers).toMatchObject({ 'cache-control': 'no-store', 'x-frame-options': 'DENY' });
  expect(headers['content-security-policy']).toMatch(/^default-src 'none'.*frame-ancestors 'none'/);
  expect(headers['content-security-policy']).not.toContain('unsafe');
  expect(text).toMatch(/Chart\.js Contributors\s+\* Released under the MIT License/);
  expect(text).toMatch(/Preact.*MIT License/);
});
