import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { build } from 'esbuild';
import { type Browser, chromium } from 'playwright-core';
import { ensureProgram } from '../../../scripts/programs';
import { listen } from './rig';

const chromiumPath = ensureProgram('chromium');

const source = join(__dirname, '../src');
const bundle = () =>
  build({
    absWorkingDir: source,
    entryPoints: ['index.ts'],
    bundle: true,
    platform: 'browser',
    globalName: 'client',
    metafile: true,
    write: false,
  });

let browser: Browser;
beforeAll(async () => {
  browser = await chromium.launch({ executablePath: chromiumPath });
}, 240_000);
afterAll(() => browser.close());

test('bundles for a browser from its own files alone', async () => {
  const inputs = Object.keys((await bundle()).metafile.inputs);
  expect(inputs).toContain('with-retry.ts');
  expect(inputs.filter((file) => file.includes('/'))).toEqual([]);
});

test('in Chromium, retries across origins, aborts, and sends a stream once', async () => {
  const seen: Record<string, string[]> = {};
  const handler: Parameters<typeof createServer>[1] = async (req, res) => {
    res.setHeader('access-control-allow-origin', '*');
    if (req.url === '/') return void res.end();
    if (req.url !== '/hidden') res.setHeader('access-control-expose-headers', 'Retry-After');
    const count = (seen[req.url!] ??= []).push(await text(req));
    const seconds = { '/hidden': 3600, '/long': 3600, '/abort': 30 }[req.url!] ?? 1;
    res.writeHead(count === 1 ? 429 : 200, { 'retry-after': seconds }).end('answer');
  };
  const [home, api] = [await listen(createServer(handler)), await listen(createServer(handler))];
  const page = await browser.newPage();
  await page.goto(home);
  await page.addScriptTag({ content: (await bundle()).outputFiles[0]!.text });

  const results = await page.evaluate(`{
    const retrying = client.withRetry(fetch);
    const read = async (call) => (await call).status + ' ' + (await (await call).text());
    const streamed = [];
    const refusing = async (request) => {
      streamed.push(await request.text());
      return new Response('answer', { status: 429 });
    };
    const stream = { method: 'PUT', body: new Blob(['stream']).stream(), duplex: 'half' };
    Promise.all([
      read(retrying('/relative')),
      read(retrying(new Request('${api}/request', { method: 'POST', body: 'payload' }))),
      read(retrying('${api}/long')),
      read(retrying('${api}/hidden')),
      client.withRetry(fetch)('/abort', { signal: AbortSignal.timeout(500) }).catch((error) => error.name),
      read(client.withRetry(refusing)(new Request('/stream', stream))).then(() => streamed),
      // More waiting responses than the six connections that a browser gives an origin.
      Promise.all(Array.from({ length: 12 }, (_, i) => retrying('/many' + i))).then((all) => all.every((r) => r.ok)),
    ]);
  }`);

  expect(results).toEqual([
    '200 answer',
    '200 answer',
    '429 answer',
    '200 answer',
    'TimeoutError',
    ['stream'],
    true,
  ]);
  expect(seen['/request']).toEqual(['payload', 'payload']);
});
