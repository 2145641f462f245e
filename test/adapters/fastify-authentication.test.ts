import { setImmediate } from 'node:timers/promises';
import fastify, { type FastifyInstance } from 'fastify';
import { createLimiter, type Decision } from 'rate-limiter-kit';
import { rateLimit } from 'rate-limiter-kit/fastify';
import { memory, useRedis } from '../support/store-kinds';

const stores = [memory, useRedis()];

const hourly = (limit, more = {}) => ({ limit, window: '1h', ...more });
const key = (request) => request.user?.id;
const attrs = (request) => ({ user: request.user?.id, plan: request.user?.plan });
const ok = async () => 'ok';

async function authenticate(request) {
  await setImmediate();
  const id = request.headers['x-user'];
  if (id === 'impostor') throw Object.assign(new Error('Who?'), { statusCode: 401 });
  if (id) request.user = { id, plan: id === 'pro' ? 'pro' : 'free' };
}

let app: FastifyInstance;
beforeEach(() => void (app = fastify()));
afterEach(() => app.close());

const send = (user: string, more = {}) => app.inject({ url: '/', headers: { 'x-user': user }, ...more });
async function statuses(users: string, more = {}) {
  const seen: number[] = [];
  for (const user of users.split(' ')) seen.push((await send(user.replace('-', ''), more)).statusCode);
  return seen.join(' ');
}
async function start(
  options,
  route: object = { preHandler: authenticate },
  handler: (request) => Promise<unknown> = ok,
) {
  await app.register(rateLimit, options);
  app.all('/', route, handler);
  const decisions: Decision[] = [];
  app.rateLimiter.on('decision', (decision) => decisions.push(decision));
  return decisions;
}

// These fail if Fastify moves the private field that holds a route's hooks.
describe.each(['onRequest', 'preValidation', 'preHandler'] as const)('with authentication at %s', (stage) => {
  test.each([
    ["in the route's hook", () => app.get('/', { [stage]: authenticate }, ok)],
    [
      'in a later plugin',
      () =>
        app.register(async (child) => void child.addHook(stage as 'onRequest', authenticate).get('/', ok)),
    ],
  ])('%s, each user has a count, though the plugin was not awaited', async (_where, declare) => {
    app.register(rateLimit, hourly(1, { key }));
    declare();
    expect(await statuses('ann bob - ann bob -')).toBe('200 200 200 429 429 429');
  });
});

test.each([
  ['an attribute', { key: 'attr:user', attrs }],
  ['a combined key', { key: ['ip', async (request) => key(request)] }],
  ['a key that throws so far', { key: (request) => request.user.id }],
  ['attrs that throws so far', { key: 'attr:user', attrs: async ({ user }) => ({ user: user.id }) }],
  ['skip that throws so far', { key, skip: ({ user }) => user.isAdmin }],
])('%s waits for the user, and an impostor is counted by address', async (_what, options) => {
  await start(hourly(1, options));
  expect(await statuses('ann bob ann impostor impostor cy')).toBe('200 200 429 401 429 200');
});

test("a route's own rule waits too", async () => {
  await start({ rules: [] }, { preHandler: authenticate, config: { rateLimit: hourly(1, { key }) } });
  expect(await statuses('ann bob ann')).toBe('200 200 429');
});

test.each([
  ['a table', [hourly({ by: 'plan', values: { free: 1, pro: 2 } }, { key: 'header:x-user' })]],
  [
    'match',
    ['free', 'pro'].map((plan, i) =>
      hourly(i + 1, { name: plan, key: 'attr:user', match: { attrs: { plan } } }),
    ),
  ],
])('a limit by plan, from %s, waits for the plan', async (_how, rules) => {
  await start({ rules, attrs });
  expect(await statuses('ann ann pro pro pro')).toBe('200 429 200 200 429');
});

test('a key that still throws before the handler is an error, but not for a 404', async () => {
  await start(hourly(1, { key: (request) => request.user.id }));
  expect(await statuses('-')).toBe('500');
  expect(await statuses('- -', { url: '/missing' })).toBe('404 429');
});

test('a request that has its key is decided at once, and its function is called once', async () => {
  const [present, preHandler] = [jest.fn(() => 'ann'), jest.fn(async () => {})];
  await start(hourly(1, { key: present }), { preHandler });
  expect(await statuses('ann ann')).toBe('200 429');
  expect([present.mock.calls.length, preHandler.mock.calls.length]).toEqual([2, 1]);
});

test('a request that turns out to be skipped is still announced once', async () => {
  const decisions = await start(hourly(0, { key, skip: ({ user }) => user?.id === 'ann' }));
  expect(await statuses('ann bob')).toBe('200 429');
  expect(decisions.map(({ allowed }) => allowed)).toEqual([true, false]);
});

describe.each(stores)('on $name', (backend) => {
  const both = (perAddress, perUser, more = {}) => ({
    store: backend.create(),
    rules: [hourly(perAddress, { name: 'address' }), hourly(perUser, { name: 'user', key, ...more })],
  });

  test('the rule by address runs first, and a request has one decision and the tightest headers', async () => {
    const preHandler = jest.fn(authenticate);
    const decisions = await start({ ...both(3, 1), headers: 'both' }, { preHandler });
    expect((await send('ann')).headers).toMatchObject({
      'x-ratelimit-limit': '1',
      'ratelimit-policy': '"address";q=3;w=3600, "user";q=1;w=3600',
    });
    // The refusals give back what the address was charged.
    expect(await statuses('ann ann bob cy dee')).toBe('429 429 200 200 429');
    expect(preHandler).toHaveBeenCalledTimes(5);
    expect(decisions.map(({ results }) => results.length)).toEqual([2, 2, 2, 2, 2, 1]);
  });

  test.each([
    ['refund', (decision) => decision.refund(), [0, 0]],
    ['settle', (decision) => decision.settle({ address: 3, user: 4 }), [3, 4]],
  ])('%s reaches both parts', async (_name, amend, used) => {
    await start(both(9, 9), undefined, async (request) => {
      await amend(request.rateLimit);
      return (await app.rateLimiter.usage(request)).map((usage) => usage.used);
    });
    expect((await send('ann')).json()).toEqual(used);
  });

  test('count sees the answer of authentication and of the handler', async () => {
    await start(both(9, 1, { count: 'failed' }));
    expect(await statuses('ann ann impostor impostor')).toBe('200 200 401 429');
  });

  test('a flood of impostors gets 429s, stays charged by address, and shuts out no user', async () => {
    const decisions = await start(both(5, 2));
    expect(await statuses('impostor impostor')).toBe('401 401');
    const refused = await send('impostor');
    expect(refused.headers).toMatchObject({
      'retry-after': expect.any(String),
      'content-type': expect.stringContaining('problem'),
    });
    expect(refused.json()).toMatchObject({ status: 429, 'violated-policies': ['user'] });
    expect(await statuses('ann bob cy')).toBe('200 200 429');
    expect(decisions).toHaveLength(6);
  });

  test('a hook that replies without returning the reply still stops the request', async () => {
    const next = jest.fn(ok);
    await start(
      both(9, 1),
      { onRequest: async (_request, reply) => void reply.code(401).send('no'), preHandler: next },
      next,
    );
    expect(await statuses('- -')).toBe('401 429');
    expect(next).not.toHaveBeenCalled();
  });

  test('a bad body and a 404 are counted by address, once each', async () => {
    await start(both(9, 2));
    const bad = { method: 'POST', headers: { 'content-type': 'application/json' }, payload: '{' };
    expect([
      await statuses('-', bad),
      await statuses('- -', { url: '/missing' }),
      await statuses('-', bad),
    ]).toEqual(['400', '404 429', '429']);
  });
});

test('a reply that a hook hijacks is counted when it ends', async () => {
  const limiter = createLimiter(hourly(1, { key }));
  const onRequest = (request, reply, done) =>
    request.headers['x-user'] ? void reply.hijack().raw.end() : done();
  await start({ limiter }, { onRequest });
  expect(await statuses('ann -')).toBe('200 429');
});
