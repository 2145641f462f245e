import { setImmediate as nextTurn } from 'node:timers/promises';
import fastify, { type FastifyInstance, type InjectOptions } from 'fastify';
import { createLimiter, memoryStore } from 'rate-limiter-kit';
import { rateLimit } from 'rate-limiter-kit/fastify';

const one = { limit: 1, window: '1h' };
const two = { limit: 2, window: '1h' };
const ok = async () => 'ok';

let app: FastifyInstance;
beforeEach(() => {
  app = fastify();
});
afterEach(() => app.close());

/** Each request is `'/path'`, `'METHOD /path'` or Fastify's own description. */
async function statuses(...requests: (string | InjectOptions)[]) {
  const result: number[] = [];
  for (const request of requests) {
    const [url, method = 'GET'] = typeof request === 'string' ? request.split(' ').reverse() : [];
    result.push((await app.inject(url ? ({ method, url } as InjectOptions) : request)).statusCode);
  }
  return result;
}

describe.each([
  ['awaited before the routes', async (options, routes) => routes(await app.register(rateLimit, options))],
  ['not awaited before the routes', async (options, routes) => void routes(app.register(rateLimit, options))],
  [
    'registered after the routes',
    async (options, routes) => void (routes(), app.register(rateLimit, options)),
  ],
])('the plugin, %s,', (_when, setUp) => {
  test('covers routes, child plugins and 404s with one budget', async () => {
    await setUp({ limit: 3, window: '1h' }, () => {
      app.get('/', ok);
      app.register(async (child) => void child.get('/child', ok));
    });
    expect(await statuses('/', '/child', '/missing')).toEqual([200, 200, 404]);
    expect(await statuses('/', '/child', '/missing')).toEqual([429, 429, 429]);
  });

  test("follows each route's config", async () => {
    await setUp(one, () => {
      app.get('/', ok);
      app.get('/free', { config: { rateLimit: false } }, ok);
      app.get('/own', { config: { rateLimit: two } }, ok);
    });
    expect(await statuses('/free', '/free', '/own', '/own', '/own')).toEqual([200, 200, 200, 200, 429]);
    expect(await statuses('/', '/', '/free')).toEqual([200, 429, 200]);
  });
});

describe('scope', () => {
  test("a plugin in a child covers that child's routes and 404 handler only", async () => {
    app.get('/', ok);
    app.register(
      async (api) => {
        await api.register(rateLimit, one);
        api.get('/items', ok);
        api.setNotFoundHandler((_request, reply) => reply.code(404).send());
      },
      { prefix: '/api' },
    );
    expect(await statuses('/api/items', '/api/items', '/api/missing')).toEqual([200, 429, 429]);
    expect(await statuses('/', '/', '/missing')).toEqual([200, 200, 404]);
  });

  test('siblings have their own budgets', async () => {
    for (const prefix of ['/a', '/b']) {
      app.register(async (child) => void child.register(rateLimit, one).get('/', ok), { prefix });
    }
    expect(await statuses('/a', '/b', '/a', '/b')).toEqual([200, 200, 429, 429]);
  });

  test('two plugins in one scope both apply', async () => {
    app.register(rateLimit, one).register(rateLimit, two).get('/', ok);
    expect((await app.inject('/')).headers['x-ratelimit-limit']).toBe('1');
    expect(await statuses('/')).toEqual([429]);
  });

  test('closing the app frees its rule names, and leaves a shared limiter open', async () => {
    const store = memoryStore();
    const limiter = createLimiter({ name: 'shared', ...two, store });
    for (const expected of [200, 200, 429]) {
      app = fastify();
      app.register(rateLimit, { limit: 9, window: '1h', store }).register(rateLimit, { limiter });
      app.get('/', ok).get('/own', { config: { rateLimit: false } }, ok);
      expect(await statuses('/')).toEqual([expected]);
      await app.close();
    }
  });
});

describe('route config', () => {
  const rules = [
    { name: 'short', ...two },
    { name: 'long', limit: 9, window: '1d' },
  ];

  test.each([
    ["one rule's fields", two],
    ['{ rules }', { rules }],
    ['a list', rules],
  ])("as %s replaces the plugin's rules", async (_form, config) => {
    await app.register(rateLimit, one);
    app.get('/', ok).get('/own', { config: { rateLimit: config } }, ok);
    expect(await statuses('/own', '/own', '/own', '/')).toEqual([200, 200, 429, 200]);
  });

  test('with rules: [] is the only limit', async () => {
    await app.register(rateLimit, { rules: [] });
    app.get('/', ok).get('/own', { config: { rateLimit: one } }, ok);
    expect(await statuses('/', '/', '/missing', '/own', '/own')).toEqual([200, 200, 404, 200, 429]);
    expect((await app.inject('/')).headers).not.toHaveProperty('x-ratelimit-limit');
  });

  test('counts by method and URL pattern, and HEAD with GET', async () => {
    await app.register(rateLimit, { rules: [], store: memoryStore() });
    const options = { config: { rateLimit: one } };
    app.route({ method: ['GET', 'POST'], url: '/users/:id', ...options, handler: ok });
    app.get('/teams/:id', options, async (request) => request.rateLimit?.rule);

    expect(await statuses('HEAD /users/1', '/users/2?page=2', 'HEAD /users/3')).toEqual([200, 429, 429]);
    expect(await statuses('POST /users/1', 'POST /users/2')).toEqual([200, 429]);
    expect((await app.inject('/teams/1')).body).toMatch(/GET.*\/teams\/:id/);
    expect(await statuses('HEAD /teams/1')).toEqual([429]);
  });

  test('keeps one route under two prefixes apart, and its trailing slash together', async () => {
    await app.register(rateLimit, { rules: [] });
    const options = { config: { rateLimit: one } };
    for (const prefix of ['/v1', '/v2'])
      app.register(async (child) => void child.get('/', options, ok), { prefix });
    expect(await statuses('/v1', '/v2', '/v1/', 'HEAD /v2/')).toEqual([200, 200, 429, 429]);
  });

  test('works for a pattern outside ASCII, with IETF headers', async () => {
    await app.register(rateLimit, { rules: [], headers: 'ietf' });
    app.get('/商品', { config: { rateLimit: one } }, ok);
    expect(await statuses(encodeURI('/商品'), encodeURI('/商品'))).toEqual([200, 429]);
  });

  test('works for routes that differ only by a constraint', async () => {
    await app.register(rateLimit, { rules: [], store: memoryStore() });
    app.get('/', { constraints: { version: '1.0.0' }, config: { rateLimit: one } }, ok);
    app.get(
      '/',
      { constraints: { version: '2.0.0' }, config: { rateLimit: { limit: 9, window: '1h' } } },
      ok,
    );
    const limitOf = async (version: string) =>
      (await app.inject({ url: '/', headers: { 'accept-version': version } })).headers['x-ratelimit-limit'];
    expect([await limitOf('1.0.0'), await limitOf('2.0.0')]).toEqual(['1', '9']);
  });

  test("inherits the plugin's other options", async () => {
    let nowMs = 1e12;
    await app.register(rateLimit, {
      ...two,
      store: memoryStore({ clock: () => nowMs }),
      trustProxy: 1,
      headers: 'ietf',
      message: 'Slow down.',
      skip: (request) => 'x-probe' in request.headers,
    });
    app.get('/', { config: { rateLimit: one } }, ok);
    const from = (address: string) => ({ url: '/', headers: { 'x-forwarded-for': address } });

    expect(await statuses(from('192.0.2.1'), from('192.0.2.2'))).toEqual([200, 200]);
    const refused = await app.inject(from('192.0.2.1'));
    expect(refused.json()).toMatchObject({ status: 429, detail: 'Slow down.' });
    expect(refused.headers).toHaveProperty('ratelimit');
    const probe = { url: '/', headers: { 'x-probe': '1' } };
    expect(await statuses(probe, probe)).toEqual([200, 200]);
    nowMs += 3_600_000;
    expect(await statuses(from('192.0.2.1'))).toEqual([200]);
  });

  test("reports to the app's limiter", async () => {
    await app.register(rateLimit, { rules: [] });
    app.get('/', { config: { rateLimit: one } }, ok);
    const listener = jest.fn();
    app.rateLimiter.on('decision', listener);
    await statuses('/', '/');
    expect(listener).toHaveBeenCalledTimes(2);
  });

  test('is charged once under two plugins', async () => {
    const store = memoryStore();
    await app.register(rateLimit, { name: 'outer', ...one, store });
    app.register(async (child) => {
      await child.register(rateLimit, { name: 'inner', ...one, store });
      child.get('/', { config: { rateLimit: two } }, ok);
    });
    expect(await statuses('/', '/', '/')).toEqual([200, 200, 429]);
  });

  test('that is wrong throws at start-up', async () => {
    await app.register(rateLimit, one);
    const start = async () => {
      app.get('/', { config: { rateLimit: { limit: 1, windowMs: 1000 } as never } }, ok);
      await app.ready();
    };
    await expect(start()).rejects.toThrow(/windowMs/);
  });
});

describe('hook', () => {
  const post = (user: string): InjectOptions => ({ method: 'POST', url: '/', payload: { user } });

  test('by default refuses before the body is parsed', async () => {
    await app.register(rateLimit, one);
    app.post('/', ok);
    const broken = { ...post(''), payload: '{', headers: { 'content-type': 'application/json' } };
    expect(await statuses(broken, broken)).toEqual([400, 429]);
  });

  test.each(['onRequest', 'preParsing', 'preValidation', 'preHandler'] as const)(
    '%s limits',
    async (hook) => {
      await app.register(rateLimit, { ...one, hook });
      app.post('/', async (request) => request.body);
      expect((await app.inject(post('ann'))).json()).toEqual({ user: 'ann' });
      expect(await statuses(post('ann'), '/missing')).toEqual([429, 429]);
    },
  );

  test.each(['preValidation', 'preHandler'] as const)('%s lets a key read the body', async (hook) => {
    await app.register(rateLimit, {
      ...one,
      hook,
      key: (request) => (request.body as { user: string }).user,
    });
    app.post('/', ok);
    expect(await statuses(post('ann'), post('bob'), post('ann'))).toEqual([200, 200, 429]);
  });

  test('that comes after the handler throws at start-up', async () => {
    const start = async () => void (await app.register(rateLimit, { ...one, hook: 'onSend' as never }));
    await expect(start()).rejects.toThrow(/hook/);
  });
});

describe('a refusal', () => {
  test('keeps its body under a 429 response schema', async () => {
    await app.register(rateLimit, { limit: 0, window: '1h' });
    const schema = {
      response: { 429: { type: 'object', required: ['code'], properties: { code: { type: 'string' } } } },
    };
    app.get('/', { schema }, ok);
    const response = await app.inject('/');
    expect(response.statusCode).toBe(429);
    expect(response.json()).toMatchObject({ status: 429, detail: expect.any(String) });
  });

  test.each([
    ['plain', () => 'ann'],
    ['async', async () => 'ann'],
  ])('after a %s key stops the handler under an async onSend hook', async (_kind, key) => {
    const handler = jest.fn(ok);
    await app.register(rateLimit, { limit: 0, window: '1h', key });
    app.addHook('onSend', (_request, _reply, payload) => nextTurn(payload));
    app.get('/', handler);
    expect(await statuses('/')).toEqual([429]);
    expect(handler).not.toHaveBeenCalled();
  });
});
