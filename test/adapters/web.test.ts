// What only the adapters that return a Web `Response` have to get right.
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { methodOverride } from 'hono/method-override';
import { createLimiter } from 'rate-limiter-kit';
import { rateLimit as fetchLimit } from 'rate-limiter-kit/fetch';
import { rateLimit as honoLimit } from 'rate-limiter-kit/hono';
import request from 'supertest';
import { until } from '../support/until';

const TEN = { key: 'global', limit: 10, window: '1h' } as const;
const ONE_AT_A_TIME = { key: 'global', algorithm: 'concurrency', limit: 1, window: '1m' } as const;

type Handler = () => Response | Promise<Response>;

const get = (init?: RequestInit) => new Request('http://localhost/', init);
const left = async ({ limiter }) => (await limiter.peek('any', { cost: 0 })).remaining;
const ok = () => new Response('ok');

const stops: (() => unknown)[] = [];
afterEach(async () => {
  jest.useRealTimers();
  for (const stop of stops.splice(0)) await stop();
});

async function listen(server: Server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  stops.push(() => (server.closeAllConnections(), once(server.close(), 'close')));
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

function serveOnNode({ fetch }, overrideGlobalObjects: boolean) {
  const { Request, Response } = globalThis;
  stops.push(() =>
    Object.defineProperties(globalThis, { Request: { value: Request }, Response: { value: Response } }),
  );
  return listen(createServer(getRequestListener(fetch, { overrideGlobalObjects })));
}

/** A body that has sent three chunks, and stays open until the test ends it. */
function openBody() {
  let controller!: ReadableStreamDefaultController;
  const cancel = jest.fn();
  const stream = new ReadableStream({ start: (given) => void (controller = given), cancel });
  for (const chunk of 'abc') controller.enqueue(Buffer.from(chunk));
  return { controller, cancel, respond: () => new Response(stream) };
}

function onFetch(options: object, handler: Handler) {
  const limit = fetchLimit(options as never);
  stops.push(() => limit.limiter.close());
  const limited = limit((_request: Request, _env?: unknown) => handler());
  // What a platform does with an error.
  const fetch = (req: Request, env?: unknown) => limited(req, env).catch(failed);
  return { limiter: limit.limiter, fetch };
}

function onHono(options: object, handler: Handler) {
  const limit = honoLimit(options as never);
  stops.push(() => limit.limiter.close());
  const app = new Hono().onError(failed).use(limit).all('*', handler);
  return { limiter: limit.limiter, fetch: async (req: Request, env?: unknown) => app.fetch(req, env) };
}

function failed(error: Error) {
  return new Response(error.message, { status: 500 });
}

describe.each([
  ['fetch', onFetch],
  ['Hono', onHono],
])('%s', (_name, build) => {
  describe.each([
    ["Node's own classes", false],
    ['the classes that @hono/node-server puts in their place', true],
  ])('served with %s', (_classes, overrideGlobalObjects) => {
    const serve = (app) => serveOnNode(app, overrideGlobalObjects);

    describe.each([
      ['a plain rule', TEN],
      ['a concurrency rule', { ...ONE_AT_A_TIME, limit: 10 }],
    ])('under %s', (_rule, rule) => {
      test('a redirect gets the headers', async () => {
        const url = await serve(build(rule, () => Response.redirect('http://localhost/next', 307)));
        await request(url)
          .get('/')
          .expect(307)
          .expect('location', 'http://localhost/next')
          .expect('x-ratelimit-remaining', '9');
      });

      test('a proxied fetch gets the headers, and keeps its status, cookies and body', async () => {
        const upstream = await listen(
          createServer((_req, res) => res.writeHead(201, { 'set-cookie': ['a=1', 'b=2'] }).end('made')),
        );
        const url = await serve(build(rule, () => fetch(upstream)));
        const { headers } = await request(url).get('/').expect(201, 'made');
        expect(headers).toMatchObject({ 'set-cookie': ['a=1', 'b=2'], 'x-ratelimit-remaining': '9' });
      });
    });

    test('one Response that is returned to everybody has fresh headers each time', async () => {
      let empty: Response | undefined;
      const url = await serve(build(TEN, () => (empty ??= new Response(null, { status: 204 }))));
      for (const remaining of ['9', '8'])
        await request(url).get('/').expect(204).expect('x-ratelimit-remaining', remaining);
    });

    test('a streamed body keeps its slot until it ends', async () => {
      const body = openBody();
      const app = build(ONE_AT_A_TIME, body.respond);
      const url = await serve(app);
      const response = await fetch(url);
      await request(url).get('/').expect(429);
      body.controller.close();
      expect([await response.text(), await left(app)]).toEqual(['abc', 1]);
    });

    test('a client that leaves frees the slot, and cancels the body', async () => {
      const body = openBody();
      const app = build(ONE_AT_A_TIME, body.respond);
      const response = await fetch(await serve(app));
      expect(await left(app)).toBe(0);
      await response.body!.cancel();
      await until(() => body.cancel.mock.calls.length === 1);
      expect(await left(app)).toBe(1);
    });
  });

  test('on Node, pipelined streams free their slots when the connection closes', async () => {
    const app = build({ ...ONE_AT_A_TIME, limit: 3 }, () => openBody().respond());
    const url = await listen(createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false })));
    const socket = connect(Number(new URL(url).port), '127.0.0.1');
    socket.write('GET / HTTP/1.1\r\nHost: localhost\r\n\r\n'.repeat(3));
    await until(async () => (await left(app)) === 0);
    socket.destroy();
    await until(async () => (await left(app)) === 3);
  });

  describe('a slot', () => {
    test('is freed when the body is cancelled', async () => {
      const body = openBody();
      const app = build(ONE_AT_A_TIME, body.respond);
      const response = await app.fetch(get());
      expect(await left(app)).toBe(0);
      await response.body!.cancel('enough');
      expect([await left(app), body.cancel.mock.calls]).toEqual([1, [['enough']]]);
    });

    test('is freed when the body fails', async () => {
      const body = openBody();
      const app = build(ONE_AT_A_TIME, body.respond);
      const response = await app.fetch(get());
      body.controller.error(new Error('broken'));
      await expect(response.text()).rejects.toThrow('broken');
      expect(await left(app)).toBe(1);
    });

    test.each([
      ['a body that is whole', 'GET', ok],
      ['an answer to HEAD', 'HEAD', () => openBody().respond()],
    ])('is freed though nobody reads %s', async (_what, method, handler) => {
      const app = build(ONE_AT_A_TIME, handler);
      await app.fetch(get({ method }));
      expect(await left(app)).toBe(1);
    });

    test.each([
      ['is freed after 10 seconds if the body was dropped', false, 1],
      ['is kept after 10 seconds if the body is being read', true, 0],
    ])('%s', async (_case, reads, free) => {
      jest.useFakeTimers({ doNotFake: ['nextTick', 'setImmediate', 'queueMicrotask'] });
      const app = build(ONE_AT_A_TIME, openBody().respond);
      const response = await app.fetch(get());
      if (reads) response.body!.getReader();
      await jest.advanceTimersByTimeAsync(9_999);
      expect(await left(app)).toBe(0);
      await jest.advanceTimersByTimeAsync(1);
      expect(await left(app)).toBe(free);
    });
  });

  describe('count', () => {
    test.each([
      [401, () => new Response('no', { status: 401 })],
      [302, () => Response.redirect('http://localhost/next')],
      [500, () => Promise.reject(new Error('broken'))],
    ])('sees a %d', async (status, handler) => {
      const count = jest.fn(() => true);
      expect((await build({ ...TEN, count }, handler).fetch(get())).status).toBe(status);
      expect(count.mock.calls.map((args: unknown[]) => args[0])).toEqual([status]);
    });

    // A platform may freeze the process as soon as it has the whole response.
    test.each([
      ['a response', [], ok],
      ['an error', [], () => Promise.reject(new Error('broken'))],
      ['a body that holds a slot', [{ name: 'slots', ...ONE_AT_A_TIME }], ok],
    ])('is settled before %s is complete', async (_what, otherRules, handler) => {
      let answer: ((counts: boolean) => void) | undefined;
      const count = () => new Promise((resolve) => (answer = resolve));
      const app = build({ rules: [{ name: 'counted', ...TEN, count }, ...otherRules] }, handler);
      const onComplete = jest.fn();
      const completed = app.fetch(get()).then((response) => response.text().then(onComplete));
      await until(() => answer);
      for (let turns = 0; turns < 3; turns++) await nextTurn();
      expect(onComplete).not.toHaveBeenCalled();
      answer!(false);
      await completed;
      const { results } = await app.limiter.peek('any', { cost: { counted: 0 } });
      expect(results[0]!.remaining).toBe(10);
    });
  });

  describe('peerAddress', () => {
    test('tells clients apart', async () => {
      const addresses = ['203.0.113.1', '2001:db8::1', '::ffff:203.0.113.1'];
      let address: string;
      const app = build({ limit: 1, window: '1h', peerAddress: () => address }, ok);
      const statuses: number[] = [];
      for (address of addresses) statuses.push((await app.fetch(get())).status);
      expect(statuses).toEqual([200, 200, 429]);
    });

    test.each([{ address: '203.0.113.1' }, Promise.resolve('203.0.113.1'), 'localhost', '', 7])(
      'that gives %p is an error, and nothing is charged',
      async (result) => {
        const app = build({ ...ONE_AT_A_TIME, attrs: async () => ({}), peerAddress: () => result }, ok);
        expect(await (await app.fetch(get())).text()).toMatch(/"peerAddress" must be an IP address/);
        await nextTurn();
        expect(await left(app)).toBe(1);
      },
    );

    test('that gives nothing is still limited, with a warning', async () => {
      const app = build({ limit: 1, window: '1h', peerAddress: () => null }, ok);
      const codes: string[] = [];
      app.limiter.on('warning', ({ code }) => void codes.push(code));
      await app.fetch(get());
      expect([(await app.fetch(get())).status, codes]).toEqual([429, ['NO_ADDRESS']]);
    });

    test('must be a function', () => {
      expect(() => build({ ...TEN, peerAddress: '127.0.0.1' }, ok)).toThrow(/peerAddress/);
    });

    test("is not needed behind a platform's proxy", async () => {
      const app = build({ limit: 1, window: '1h', trustProxy: 1 }, ok);
      const statuses: number[] = [];
      for (const hops of ['203.0.113.1', '203.0.113.2', '192.0.2.9, 203.0.113.1'])
        statuses.push((await app.fetch(get({ headers: { 'x-forwarded-for': hops } }))).status);
      expect(statuses).toEqual([200, 200, 429]);
    });
  });

  test.each([() => undefined, async () => undefined])(
    'an onLimited that returns nothing gives our refusal',
    async (onLimited) => {
      const response = await build({ ...TEN, limit: 0, onLimited }, ok).fetch(get());
      expect([response.status, await response.json()]).toMatchObject([429, { title: 'Too Many Requests' }]);
    },
  );

  test('an onLimited that returns something other than a Response is an error', async () => {
    const app = build({ ...TEN, limit: 0, onLimited: () => 'no' }, ok);
    expect(await (await app.fetch(get())).text()).toMatch(/"onLimited" must be a Response/);
  });
});

describe('fetch', () => {
  const byAddress = { limit: 1, window: '1h' };

  test.each([
    ['Rule "default"', byAddress],
    ['Rule "default"', { ...byAddress, trustProxy: 0 }],
    ['Rule "pair"', { rules: [{ name: 'pair', ...byAddress, key: ['header:x-user', 'ip'] }] }],
    ['Rule "spare"', { ...TEN, fallbackRules: [{ name: 'spare', ...byAddress }] }],
    ['Rule "default"', { limiter: createLimiter(byAddress) }],
    ['"deny"', { ...TEN, deny: ['192.0.2.1'] }],
    ['"exempt"', { ...TEN, exempt: ['192.0.2.1'] }],
  ])('throws at start-up when %s needs an address that it cannot learn', (need, options) => {
    expect(() => fetchLimit(options as never)).toThrow(
      expect.objectContaining({ code: 'MISSING_OPTION', message: expect.stringContaining(`${need} needs`) }),
    );
  });

  test('throws at start-up for a list of proxies, with no peer to compare it with', () => {
    const trustProxy = ['10.0.0.0/8'];
    expect(() => fetchLimit({ ...byAddress, trustProxy })).toThrow(/number of proxies/);
  });

  test("passes on the handler's arguments, its error, and a result that is no Response", async () => {
    const limit = fetchLimit(ONE_AT_A_TIME);
    const [req, context, failure] = [get(), { params: {} }, new Error('broken')];
    const handler = jest.fn((_req: Request, _context: object) => undefined);
    expect(await limit(handler)(req, context)).toBeUndefined();
    expect(handler).toHaveBeenCalledWith(req, context);
    await expect(limit(() => Promise.reject(failure))(get())).rejects.toBe(failure);
    expect(await left(limit)).toBe(1);
  });
});

describe('Hono', () => {
  test.each([
    ['Bun', (address) => ({ requestIP: () => ({ address }) })],
    ['Bun, beside other bindings', (address) => ({ server: { requestIP: () => ({ address }) } })],
    ['Deno', (hostname) => ({ remoteAddr: { hostname } })],
  ])('finds the address in the bindings of %s', async (_runtime, envOf) => {
    const app = onHono({ limit: 1, window: '1h' }, ok);
    await app.fetch(get(), envOf('203.0.113.1'));
    expect((await app.limiter.peek('203.0.113.1')).allowed).toBe(false);
  });

  test('count sees the status of an HTTPException', async () => {
    const count = jest.fn((_status: number) => true);
    const app = new Hono()
      .use(honoLimit({ ...TEN, count }))
      .get(() => Promise.reject(new HTTPException(401)));
    await app.request('/');
    expect(count.mock.calls.map(([status]) => status)).toEqual([401]);
  });

  describe.each([
    ['on Node', (app) => serveOnNode(app, true).then((url) => (path, init) => fetch(url + path, init))],
    ['with no bindings', async (app) => app.request],
  ])('%s', (_where, clientOf) => {
    test.each([
      [{ form: '_method' }, '/', { body: new URLSearchParams({ _method: 'DELETE' }) }],
      [{ header: 'x-method' }, '/', { headers: { 'x-method': 'DELETE' } }],
      [{ query: '_method' }, '/?_method=DELETE', {}],
    ])('methodOverride(%j) after the limiter applies each rule once', async (source, path, init) => {
      const limit = honoLimit({
        rules: [
          { name: 'all', ...TEN },
          { name: 'slots', ...ONE_AT_A_TIME },
          { name: 'deletes', ...TEN, limit: 1, match: { method: 'DELETE' } },
        ],
      });
      const app = new Hono();
      app
        .use(limit, methodOverride({ app, ...source }))
        .delete('/', (c) => c.text(`${c.get('rateLimit').rule}`));
      const client = await clientOf(app);
      const send = () => client(path, { method: 'POST', ...init });
      expect(await (await send()).text()).toBe('deletes');
      expect((await limit.limiter.peek('any', { cost: { all: 0 } })).results[0]!.remaining).toBe(9);
      expect(await (await send()).json()).toMatchObject({ 'violated-policies': ['deletes'] });
    });

    test("a handler's own requests to the app are each charged", async () => {
      const limit = honoLimit(TEN);
      const app = new Hono().use(limit).get('/item', ok);
      app.post('/batch', async (c) => {
        await Promise.all([1, 2, 3].map(() => app.request('/item', {}, c.env)));
        return ok();
      });
      await (
        await clientOf(app)
      )('/batch', { method: 'POST' });
      expect(await left(limit)).toBe(6);
    });
  });
});
