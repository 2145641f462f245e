import fastify, { type FastifyInstance } from 'fastify';
import { createLimiter } from 'rate-limiter-kit';
import { rateLimit } from 'rate-limiter-kit/fastify';

const perUser = { limit: 1, window: '1h', key: (request) => request.user ?? 'nobody' };
const ok = async () => 'ok';
const authenticate = async (request) => void (request.user = request.headers['x-user']);

let app: FastifyInstance;
let warnings: string[];
beforeEach(() => {
  app = fastify();
  warnings = [];
});
afterEach(() => app.close());

async function statuses(url: string, users: string[], method: 'GET' | 'HEAD' = 'GET') {
  const result: number[] = [];
  for (const user of users)
    result.push((await app.inject({ method, url, headers: { 'x-user': user } })).statusCode);
  return result;
}

describe.each(['onRequest', 'preParsing', 'preValidation', 'preHandler'] as const)('at %s', (hook) => {
  function register(afterHooks = true) {
    const limiter = createLimiter(perUser);
    limiter.on('warning', ({ code }) => warnings.push(code));
    return app.register(rateLimit, { limiter, hook, afterHooks });
  }
  const addAuthentication = (scope) => scope.addHook(hook, authenticate);
  const laterOnRoute = (change) => () => {
    app.addHook('onRoute', (route) => void (route[hook] = change([route[hook] ?? []].flat())));
    app.get('/', ok);
  };

  test.each([
    ['added after the plugin', () => addAuthentication(app).get('/', ok)],
    ['added after the route', () => addAuthentication(app.get('/', ok))],
    ['of a child scope', () => app.register(async (child) => void addAuthentication(child).get('/', ok))],
    ["of the route's own", () => app.get('/', { [hook]: authenticate }, ok)],
    ["in the route's list", () => app.get('/', { [hook]: Object.freeze([authenticate]) }, ok)],
    ['that a later plugin appends', laterOnRoute((hooks) => [...hooks, authenticate])],
    ["with which a later plugin replaces the route's", laterOnRoute(() => authenticate)],
  ])('afterHooks decides after a hook %s', async (_where, declare) => {
    await register();
    declare();
    expect(await statuses('/', ['ann', 'bob', 'cy', 'ann'])).toEqual([200, 200, 200, 429]);
    expect(await statuses('/', ['dee', 'bob'], 'HEAD')).toEqual([200, 429]);
    expect(warnings).toEqual([]);
  });

  test('the default order is that of registration', async () => {
    await register(false);
    addAuthentication(app).get('/', ok);
    expect(await statuses('/', ['ann', 'bob', 'cy'])).toEqual([200, 429, 429]);
  });

  test("afterHooks follows a route's config, and both spellings of a prefix", async () => {
    await register();
    addAuthentication(app).get('/free', { config: { rateLimit: false } }, ok);
    const config = { rateLimit: { ...perUser, limit: 2 } };
    app.register(async (child) => void child.get('/', { config }, ok), { prefix: '/own' });
    expect(await statuses('/free', ['ann', 'ann'])).toEqual([200, 200]);
    expect(await statuses('/own', ['ann', 'bob', 'bob'])).toEqual([200, 200, 200]);
    expect(await statuses('/own/', ['ann', 'ann'])).toEqual([200, 429]);
  });

  test.each([
    ['before the plugin', () => (app.get('/', { [hook]: authenticate }, ok), register())],
    ['while the plugin is not awaited', () => void register().get('/', { [hook]: authenticate }, ok)],
    [
      'in an earlier scope',
      () => (app.register(async (child) => void addAuthentication(child).get('/', ok)), register()),
    ],
  ])('afterHooks decides last on a route declared %s', async (_when, declare) => {
    await declare();
    expect(await statuses('/', ['ann', 'bob', 'ann'])).toEqual([200, 200, 429]);
    expect(warnings).toEqual([]);
  });

  test.each([
    ['the default handler', () => {}],
    ["the app's handler", () => app.setNotFoundHandler((_request, reply) => reply.code(404).send())],
  ])('afterHooks limits the 404s of %s', async (_kind, declare) => {
    await register();
    declare();
    expect(await statuses('/missing', ['ann', 'ann'])).toEqual([404, 429]);
    expect(warnings).toEqual([]);
  });
});

test('afterHooks that is not true or false throws at start-up', async () => {
  const start = async () => void (await app.register(rateLimit, { ...perUser, afterHooks: 'no' as never }));
  await expect(start()).rejects.toThrow(/"afterHooks" must be true or false/);
});
