import { join } from 'node:path';
import { expectRefusal } from './answers';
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

const get = (path: string, address: string) =>
  fetch(server.url + path, { headers: { 'x-real-ip': address } });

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
