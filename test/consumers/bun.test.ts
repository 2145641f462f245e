import { join } from 'node:path';
import { until } from '../support/until';
import { until } from '../support/until';
import { copyProject, serve, type Server, versioned } from './project';

describe.each(['1.3.14', '1.5.0'])('Bun %s', (version) => {
  let server: Server;
  beforeAll(async () => {
    const dir = await copyProject('runtimes', [`bun@${version}`, ...versioned('hono')], `bun-${version}`);
    server = await serve(dir, join(dir, 'node_modules/.bin/bun'), '--no-install', 'bun.mjs');
  });
  afterAll(() => server?.stop());
  afterEach(() => expect(server.output.stderr).toBe(''));

  const postInChunks = (path: string) =>
    fetch(`${server.url}${path}?_method=DELETE`, {
      method: 'POST',
      body: new Blob(['a']).stream(),
      duplex: 'half',
    });
  const REPLACERS = ['bodyLimit', 'mount', 'methodOverride'];

  test.each([
    ['keepAddress', 'kept'],
    ['an earlier limiter', 'limited'],
  ])('after %s, a request that Hono has replaced keeps its address', async (_what, start) => {
    for (const [i, replacer] of REPLACERS.entries()) {
      expect((await postInChunks(`/${start}/denied/${replacer}`)).status).toBe(403);
      expect(await (await postInChunks(`/${start}/counted/${replacer}`)).json()).toBe(i + 1);
    }
  });

  test('a request whose address is lost does not get past the deny list', async () => {
    for (const replacer of REPLACERS)
      expect((await postInChunks(`/lost/denied/${replacer}`)).status).toBe(403);
    await until(() => server.output.stderr.includes('app.use(keepAddress)'));
    server.output.stderr = '';
  });

  test('methodOverride after the limiter charges once', async () => {
    for (const remaining of [9, 8]) expect(await (await postInChunks('/override')).json()).toBe(remaining);
  });

  describe.each(['fetch', 'hono'])('/%s', (adapter) => {
    async function answerTo(path: string, headers: Record<string, string>) {
      const response = await fetch(server.url + path, { headers });
      const [type, range] = ['content-type', 'content-range'].map((name) => response.headers.get(name));
      return { status: response.status, type, range, text: await response.text() };
    }
    const range = { range: 'bytes=0-3' };

    test.each([
      ['file', range, 206],
      ['file', {}, 200],
      ['text', {}, 200],
      ['copied', range, version === '1.5.0' ? 206 : 200],
    ])('sends a %s body for %j as without the limiter', async (body, headers, status) => {
      const bare = await answerTo(`/bare/${body}`, headers);
      expect(bare.status).toBe(status);
      for (const rule of ['slots', 'plain'])
        expect(await answerTo(`/${adapter}/${rule}/${body}`, headers)).toEqual(bare);
    });

    test('a stream keeps its slot until its client leaves, even if that asks for a range', async () => {
      const url = `${server.url}/${adapter}/slots/endless`;
      const first = await fetch(url, { headers: range });
      expect([first.status, (await fetch(url)).status]).toEqual([200, 429]);
      await first.body!.cancel();
      await until(async () => (await fetch(url)).ok);
    });
  });
});
