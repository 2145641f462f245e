import { join } from 'node:path';
import { expectRefusal, statuses } from './answers';
import { copyProject, run, serve, type Server, versioned } from './project';

const NEXT = ['next@16.5.3', 'react@19.3.1', 'react-dom@19.3.1', '@types/react@19'];

let server: Server;
beforeAll(async () => {
  const dir = await copyProject('next', [...NEXT, ...versioned('typescript', '@types/node')]);
  const next = join(dir, 'node_modules/.bin/next');
  // The build also checks the wrapped handlers against the types that Next.js wants.
  await run(dir, next, 'build');
  server = await serve(dir, next, 'start', '--hostname', '127.0.0.1', '--port', '0');
});
afterAll(() => server?.stop());
afterEach(() => expect(server.output.stderr).toBe(''));

const urlOf = (path: string) => `${server.url}/shop${path}`;
const get = (path: string, address: string, headers = {}) =>
  fetch(urlOf(path), { headers: { 'x-real-ip': address, ...headers } });
const post = (path: string, address: string, body: FormData | null = null) =>
  fetch(urlOf(path), {
    method: 'POST',
    body,
    redirect: 'manual',
    headers: { 'x-real-ip': address, origin: server.url },
  });

test('a route handler refuses one client, and not another', async () => {
  for (const remaining of [1, 0])
    expect(await (await get('/items/7', '192.0.2.1')).json()).toEqual({ id: '7', remaining });
  await expectRefusal(get('/items/7', '192.0.2.1'), 2);
  expect((await get('/items/7', '192.0.2.2')).status).toBe(200);
});

test('the proxy file adds its headers to what it lets through, and refuses one client', async () => {
  const admitted = await get('/guarded', '192.0.2.1');
  expect(await admitted.text()).toBe('behind the proxy');
  expect(admitted.headers.get('x-ratelimit-remaining')).toBe('0');
  await expectRefusal(get('/guarded', '192.0.2.1'), 1);
  expect((await get('/guarded', '192.0.2.2')).status).toBe(200);
});

test.each([
  ['the proxy file', { 'x-stop-at-proxy': '1' }],
  ['a route handler', {}],
])('a path matches in %s, with or without basePath', async (_where, headers) => {
  expect(await (await get('/based', '192.0.2.1', headers)).json()).toEqual(['with', 'without']);
});

test.each([
  ['redirect', 307],
  ['permanentRedirect', 308],
  ['notFound', 404],
  ['forbidden', 403],
  ['unauthorized', 401],
])('count sees the status that %s() sends', async (how, status) => {
  expect((await post(`/ends/${how}`, '192.0.2.1')).status).toBe(status);
  expect(await (await get('/ends/last', '192.0.2.1')).json()).toBe(status);
});

test('a request that the proxy file lets through is not taken for a success', async () => {
  expect(await statuses(2, urlOf('/unseen'), { headers: { 'x-real-ip': '192.0.2.1' } })).toEqual([401, 429]);
});

test("a server action shares each client's count with a route handler", async () => {
  const form = new FormData();
  form.set(/\$ACTION_ID_\w+/.exec(await (await get('/comment', '192.0.2.1')).text())![0], '');
  const act = async (address: string) => (await post('/comment', address, form)).headers.get('location');
  expect(await act('192.0.2.1')).toMatch(/saved$/);
  for (const remaining of ['1', '0'])
    expect((await post('/comments', '192.0.2.1')).headers.get('x-ratelimit-remaining')).toBe(remaining);
  expect(await act('192.0.2.1')).toMatch(/refused$/);
  expect(await act('192.0.2.2')).toMatch(/saved$/);
});

test('prefetches have a limit of their own', async () => {
  const headers = { 'x-real-ip': '192.0.2.1' };
  const prefetch = { headers: { ...headers, 'next-router-prefetch': '1' } };
  expect(await statuses(4, urlOf('/page'), prefetch)).toEqual([200, 200, 200, 429]);
  expect(await statuses(2, urlOf('/page'), { headers })).toEqual([200, 429]);
});
