import { createServer, type IncomingHttpHeaders } from 'node:http';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { withRetry } from 'rate-limiter-kit/client';
import { listen } from './rig';

const retrying = withRetry(fetch, { backoffMs: 1 });

/** Refuses twice, then admits. */
async function serve() {
  const seen: { url: string; body: string; headers: IncomingHttpHeaders }[] = [];
  const server = createServer(async (req, res) => {
    seen.push({ url: req.url!, body: await text(req), headers: req.headers });
    if (req.url === '/moved') res.writeHead(303, { location: '/' }).end();
    else res.writeHead(seen.length < 3 ? 429 : 200).end('answer');
  });
  return { url: await listen(server), seen };
}

function form() {
  const data = new FormData();
  data.append('file', new Blob(['payload']), 'a.txt');
  return data;
}

describe.each([
  ['init', (url: string, init: RequestInit) => retrying(url, init)],
  ['a Request', (url: string, init: RequestInit) => retrying(new Request(url, init))],
])('in %s', (_, send) => {
  test.each<[string, () => RequestInit['body'], string | undefined]>([
    ['text', () => 'payload', 'text/plain;charset=UTF-8'],
    ['a Buffer', () => Buffer.from('payload'), undefined],
    ['an ArrayBuffer', () => new TextEncoder().encode('payload').buffer, undefined],
    ['a Blob', () => new Blob(['payload'], { type: 'a/b' }), 'a/b'],
    [
      'URLSearchParams',
      () => new URLSearchParams('payload=1'),
      'application/x-www-form-urlencoded;charset=UTF-8',
    ],
  ])('%s is sent again', async (_, body, type) => {
    const { url, seen } = await serve();
    const init = { method: 'POST', body: body(), headers: { authorization: 'key' }, referrer: `${url}/page` };
    expect((await send(url, init)).status).toBe(200);
    expect(seen[0]!.body).toMatch(/^payload(=1)?$/);
    expect(seen[0]!.headers).toMatchObject({ authorization: 'key', referer: `${url}/page` });
    expect(seen[0]!.headers['content-type']).toBe(type);
    expect(seen).toEqual([seen[0], seen[0], seen[0]]);
  });

  test('FormData is sent again, under a boundary that fits', async () => {
    const { url, seen } = await serve();
    await send(url, { method: 'POST', body: form() });
    const { body, headers } = seen[2]!;
    const data = await new Response(body, {
      headers: { 'content-type': headers['content-type']! },
    }).formData();
    const file = data.get('file') as File;
    expect([file.name, await file.text()]).toEqual(['a.txt', 'payload']);
  });

  test.each([
    ['a web stream', () => new Blob(['payload']).stream()],
    ['a Node stream', () => Readable.from([Buffer.from('payload')])],
  ])('%s is sent once', async (_, body) => {
    const { url, seen } = await serve();
    const response = await send(url, { method: 'PUT', body: body(), duplex: 'half' });
    expect([response.status, await response.text()]).toEqual([429, 'answer']);
    expect(seen.map(({ body }) => body)).toEqual(['payload']);
  });

  test('a signal aborts a request in flight', async () => {
    const controller = new AbortController();
    const url = await listen(createServer(() => controller.abort('enough')));
    await expect(send(url, { method: 'POST', body: 'x', signal: controller.signal })).rejects.toBe('enough');
  });
});

test('changing the arguments after the call does not change what is sent', async () => {
  const { url, seen } = await serve();
  const target = new URL(`${url}/?page=1`);
  const init = { method: 'POST', body: Buffer.from('one'), headers: { page: '1' } };
  const call = retrying(target, init);
  target.search = 'page=2';
  init.body.write('two');
  init.headers.page = '2';
  await call;
  expect(seen[2]).toMatchObject({ url: '/?page=1', body: 'one', headers: { page: '1' } });
});

test('a POST that was carried out and redirected to a 429 is not sent again', async () => {
  const { url, seen } = await serve();
  expect((await retrying(`${url}/moved`, { method: 'POST', body: 'order' })).status).toBe(429);
  expect(seen.map(({ url }) => url)).toEqual(['/moved', '/']);
});

test('a used Request fails as it does in fetch', async () => {
  const request = new Request((await serve()).url, { method: 'POST', body: 'x' });
  await request.text();
  await expect(retrying(request)).rejects.toThrow(/already been used/);
});
