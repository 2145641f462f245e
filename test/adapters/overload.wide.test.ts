import { AsyncLocalStorage } from 'node:async_hooks';
import { request as httpRequest } from 'node:http';
import { connect as connectHttp2 } from 'node:http2';
import { connect } from 'node:net';
import { createLimiter, type Decision, type Limiter } from 'rate-limiter-kit';
import { partsOf } from '../../packages/limiter/src/limiter';
import { oneTarget, startApp, type Target, matrixTargets } from '../support/app';
import { seesHandlerEnd, startHeldApp } from '../support/held-app';
import { until } from '../support/until';

const ONE = { maxConcurrency: 1, maxWait: '1m' };
const NO_QUEUE = { maxConcurrency: 1, maxQueue: 0 };
const HOURLY = { key: 'global', limit: 100, window: '1h' };
const SLOTS = { algorithm: 'concurrency', key: 'global', limit: 1, window: '1m', maxWait: '1m' };

const statsOf = (limiter: Limiter) => partsOf(limiter)!.overloadControllers[0]!.stats();
const usedOf = async (limiter: Limiter) => (await limiter.usage('all'))[0]!.used;

/** Far less than the 10 s after which any request stops counting, so a slot that leaks fails the test. */
async function reaches(limiter: Limiter, inFlight: number, queued = 0) {
  const deadline = Date.now() + 3000;
  const matches = () => statsOf(limiter).inFlight === inFlight && statsOf(limiter).queued === queued;
  await until(() => matches() || Date.now() > deadline);
  expect(statsOf(limiter)).toMatchObject({ inFlight, queued });
}

/** A promise that the test resolves. */
function gate() {
  let open!: () => void;
  return { opened: new Promise<void>((resolve) => (open = resolve)), open: () => open() };
}

/** Queues one request for each set of headers behind a running one, and gives the order in which they start. */
async function orderOf(target: Target, options: object, requests: Record<string, object>) {
  const app = await startHeldApp(target, options as never);
  await app.run('/first');
  for (const [i, [path, headers]] of Object.entries(requests).entries()) {
    await app.send(path, headers);
    await reaches(app.limiter, 1, i + 1);
  }
  for (let i = 0; i < Object.keys(requests).length; i++) {
    await app.finish(app.paths()[i]!);
    await until(() => app.paths().length > i + 1);
  }
  return app.paths().slice(1);
}

describe.each(matrixTargets)('$name', (target) => {
  const header = (name: string) => (request: unknown) => target.headersOf(request)[name];

  test('with no rules, a request that waits too long gets a 503', async () => {
    const app = await startHeldApp(target, { overload: { maxConcurrency: 1, maxWait: 5 } });
    const decisions: Decision[] = [];
    app.limiter.on('decision', (decision) => void decisions.push(decision));
    const first = await app.run('/a');
    const { text } = await app
      .get()
      .expect(503)
      .expect('retry-after', '1')
      .expect('content-type', /^application\/problem\+json/);
    expect(JSON.parse(text)).toMatchObject({
      type: 'https://iana.org/assignments/http-problem-types#temporary-reduced-capacity',
      status: 503,
    });
    expect(decisions).toMatchObject([{ allowed: true }, { allowed: false, reason: 'overload' }]);
    await app.finish('/a');
    expect(await first.status).toBe(200);
    await reaches(app.limiter, 0);
    expect([statsOf(app.limiter).shed.normal, app.errors, app.warnings]).toEqual([1, [], []]);
  });

  test('match, skip, exempt and deny need no slot', async () => {
    const overload = { ...NO_QUEUE, match: { method: 'GET' } };
    const lists = { trustProxy: 1, exempt: ['192.0.2.1'], deny: ['192.0.2.2'] };
    const app = await startHeldApp(target, { overload, skip: header('skip'), ...lists });
    await app.run('/a');
    await app.get({}, '/now').expect(503);
    await app.client().post('/now').expect(200);
    await app.get({ skip: 'yes' }, '/now').expect(200);
    await app.get({ 'x-forwarded-for': '192.0.2.1' }, '/now').expect(200);
    await app.get({ 'x-forwarded-for': '192.0.2.2' }, '/now').expect(403);
  });

  test.each(['attrs', 'key', 'overload.key'])(
    'a client that leaves during an async %s is not served',
    async (option) => {
      const { opened, open } = gate();
      const late = async (request: unknown) => {
        if (header('late')(request)) await opened;
        return option === 'attrs' ? {} : 'all';
      };
      const queues = option === 'overload.key';
      const options = queues ? { overload: { ...ONE, key: late } } : { overload: ONE, [option]: late };
      const app = await startHeldApp(target, { ...HOURLY, ...options });
      await app.run('/a');
      const leaver = await app.send('/gone', { late: 'yes' });
      await leaver.leave();
      await app.finish('/a');
      await reaches(app.limiter, 0);
      open();
      await new Promise(setImmediate);
      expect([app.paths(), await usedOf(app.limiter)]).toEqual([['/a'], 1]);
      await reaches(app.limiter, 0);
    },
  );

  test('a shed request uses no quota, of its own limiter or an earlier one', async () => {
    const app = await startHeldApp(target, [HOURLY, { ...HOURLY, overload: NO_QUEUE }]);
    await app.run('/a');
    await app.get().expect(503);
    expect(await Promise.all(app.limiters.map(usedOf))).toEqual([1, 1]);
  });

  describe.each(['the same', 'a later'])('with a rule of %s limiter', (which) => {
    const start = (rule: object, overload: object = ONE) => {
      const rules = [{ ...rule, match: (request: unknown) => Boolean(header('ruled')(request)) }];
      return startHeldApp(target, which === 'the same' ? { rules, overload } : [{ overload }, { rules }]);
    };
    const RULED = { ruled: 'yes' };

    test('a request that is refused, or held by a leaky bucket, has no slot', async () => {
      const app = await start({ algorithm: 'leaky-bucket', limit: 1, window: '1h', queue: 1 }, NO_QUEUE);
      await app.get(RULED, '/now').expect(200);
      const held = await app.send('/held', RULED);
      await app.get(RULED).expect(429);
      await app.get({}, '/now').expect(200);
      await held.leave();
      await reaches(app.limiter, 0);
      expect(app.paths()).toEqual(['/now', '/now']);
    });

    test('a request that waits for a concurrency slot has none, and then waits for one again', async () => {
      const app = await start(SLOTS);
      const limiter = app.limiters.at(-1)!;
      const taken = await limiter.consume('all');
      const waiter = await app.send('/b', RULED);
      await app.run('/a');
      await taken.release();
      await reaches(app.limiter, 1, 1);
      expect(app.paths()).toEqual(['/a']);
      await app.finish('/a');
      await app.finish('/b');
      expect(await waiter.status).toBe(200);
      await reaches(app.limiter, 0);
      await until(async () => (await usedOf(limiter)) === 0);
    });
  });

  test('a request that is shed after it has waited for a rule gets its quota back', async () => {
    const rules = [
      { name: 'hourly', ...HOURLY },
      { name: 'slots', ...SLOTS, match: { path: '/b' } },
    ];
    const app = await startHeldApp(target, { rules, overload: NO_QUEUE });
    const taken = await app.limiter.consume({ path: '/b' });
    const waiter = await app.send('/b');
    await app.run('/a');
    await taken.release();
    expect(await waiter.status).toBe(503);
    expect((await app.limiter.usage('all')).map(({ used }) => used)).toEqual([2, 0]);
  });

  test('a waiter keeps its body and its async context', async () => {
    const storage = new AsyncLocalStorage<string>();
    const seen: unknown[] = [];
    const app = await startHeldApp(
      target,
      { overload: ONE },
      {
        before: ({ req }) => storage.enterWith(req.url!),
        handler: ({ body }) => seen.push([storage.getStore(), body]),
      },
    );
    await app.run('/a');
    await app.send('/b', {}, { text: 'hello' });
    await app.send('/c');
    await reaches(app.limiter, 1, 2);
    for (const path of ['/a', '/b', '/c']) await app.finish(path);
    await until(() => seen.length === 3);
    storage.disable();
    expect(app.handled[1]!.body).toEqual({ text: 'hello' });
    expect((seen[2] as unknown[])[0]).toBe('/c');
  });

  test('the option can stand beside a shared limiter', async () => {
    const limiter = createLimiter(HOURLY as never);
    const app = await startHeldApp(target, [{ limiter }, { limiter, overload: NO_QUEUE }]);
    await app.run('/a');
    await app.get().expect(503);
    expect(await usedOf(limiter)).toBe(1);
  });

  if (!target.http2)
    test('pipelined requests free their slots when the connection closes and their handlers are done', async () => {
      const app = await startHeldApp(target, { overload: { ...ONE, maxConcurrency: 2 } });
      const socket = connect(app.address).on('error', () => undefined);
      socket.write(['/a', '/b', '/c'].map((path) => `GET ${path} HTTP/1.1\r\nHost: a\r\n\r\n`).join(''));
      await reaches(app.limiter, 2, 1);
      socket.destroy();
      await until(() => app.sockets.size === 0);
      // Whether a Web Request's signal fires for a request that is pipelined behind another depends on Node.
      if (target.name !== 'fetch') await reaches(app.limiter, 2);
      for (const path of ['/a', '/b']) await app.finish(path);
      await until(() => app.paths().includes('/c') || statsOf(app.limiter).inFlight === 0);
      if (target.name === 'fetch' && app.paths().includes('/c')) await app.finish('/c');
      await reaches(app.limiter, 0);
    });
});

describe('in any framework', () => {
  const target = oneTarget;
  const header = (name: string) => (request: unknown) => target.headersOf(request)[name];

  test('a higher priority starts first, and clients of one priority take turns', async () => {
    const priority = { by: 'plan', values: { paid: 'high', bot: 'low' } };
    const attrs = (request: unknown) => ({ plan: header('plan')(request), org: header('org')(request) });
    const order = await orderOf(
      target,
      { attrs, overload: { ...ONE, key: 'attr:org', priority } },
      {
        '/bot': { plan: 'bot' },
        '/a1': { org: 'a' },
        '/a2': { org: 'a' },
        '/b': { org: 'b' },
        '/paid': { plan: 'paid' },
      },
    );
    expect(order).toEqual(['/paid', '/a1', '/b', '/a2', '/bot']);
  });

  test("a full queue drops the heaviest client's request, and closing answers the rest", async () => {
    const app = await startHeldApp(target, { overload: { ...ONE, maxQueue: 3, key: header('org') } });
    await app.run('/first');
    const light = await app.send('/light', { org: 'light' });
    const heavy = await app.send('/heavy1', { org: 'heavy' });
    await app.send('/heavy2', { org: 'heavy' });
    await app.send('/other', { org: 'other' });
    expect(await heavy.status).toBe(503);
    await reaches(app.limiter, 1, 3);
    await app.limiter.close();
    expect(await light.status).toBe(503);
  });
});

// Each of these takes 250 ms, so all the targets run together.
test('a response that has begun frees its slot', async () => {
  const streaming = matrixTargets.filter(({ web }) => !web);
  const handler = ({ res }) => new Promise(() => res.write('data'));
  await Promise.all(
    streaming.map(async (target) => {
      const app = await startHeldApp(target, { overload: ONE }, { handler });
      await app.send('/now');
      await app.send('/now');
      await until(() => app.handled.length === 2);
      await reaches(app.limiter, 0);
    }),
  );
});

test('a slow upload frees its slot', async () => {
  // A Web Request does not say whether its body has come.
  const knowing = matrixTargets.filter(({ name }) => name !== 'fetch' && !name.startsWith('NestJS'));
  await Promise.all(
    knowing.map(async (target) => {
      const app = await startApp(target, { overload: ONE });
      const createConnection = () => connect(app.address);
      const headers = { 'content-type': 'application/json' };
      const upload = target.http2
        ? connectHttp2('http://localhost', { createConnection })
            .on('error', () => undefined)
            .request({ ':method': 'POST', ...headers })
        : httpRequest({ method: 'POST', headers, createConnection });
      upload.on('error', () => undefined).write('{');
      await until(() => app.arrived.length === 1);
      await reaches(app.limiter, 0);
      await app.get().expect(200);
    }),
  );
});

describe('priority and key', () => {
  const target = oneTarget;

  test('a priority may be a function, also an async one', async () => {
    const priority = async ({ headers }) => headers.priority;
    const requests = { '/low': { priority: 'low' }, '/none': {}, '/high': { priority: 'high' } };
    expect(await orderOf(target, { overload: { ...ONE, priority } }, requests)).toEqual([
      '/high',
      '/none',
      '/low',
    ]);
  });

  test.each([
    ['high', 'high'],
    [{ by: 'plan', values: { paid: 'high' }, default: 'low' }, 'low'],
  ])('the priority %j sheds as %s', async (priority, counted) => {
    const app = await startHeldApp(target, { overload: { ...NO_QUEUE, priority } });
    await app.run('/a');
    await app.get().expect(503);
    expect(statsOf(app.limiter).shed[counted]).toBe(1);
  });

  test.each([
    ['PRIORITY_FAILED', { priority: () => 'urgent' }, "got 'urgent'"],
    ['PRIORITY_FAILED', { priority: () => Promise.reject(new Error('No plan.')) }, 'No plan.'],
    ['OVERLOAD_KEY_FAILED', { key: ({ user }) => user.id }, '"overload.key" failed'],
  ])('%s comes once, before any overload, and fails no request', async (code, overload, text) => {
    const app = await startApp(target, { overload });
    expect(await app.statuses(2)).toEqual([200, 200]);
    expect(app.warnings).toEqual([{ code, message: expect.stringContaining(text) }]);
  });

  test('an attribute that 1,000 requests lack gives a warning', async () => {
    const app = await startApp(target, { overload: { priority: { by: 'plna', values: { paid: 'high' } } } });
    const socket = connect(app.address).on('error', () => undefined);
    socket.resume().write('GET / HTTP/1.1\r\nHost: a\r\n\r\n'.repeat(1000));
    await until(() => app.warnings.length > 0);
    expect(app.warnings).toEqual([
      { code: 'PRIORITY_NEVER_PRESENT', message: expect.stringContaining('"plna"') },
    ]);
  });
});

describe.each(matrixTargets.filter(seesHandlerEnd))('$name', (target) => {
  test('a slot outlasts its client, and a waiter that leaves never starts', async () => {
    const app = await startHeldApp(target, { ...HOURLY, overload: ONE });
    await (await app.run('/a')).leave();
    await (await app.send('/gone')).leave();
    const next = await app.send('/now');
    await reaches(app.limiter, 1, 1);
    await app.finish('/a');
    await reaches(app.limiter, 0);
    expect([await next.status, app.paths(), await usedOf(app.limiter)]).toEqual([200, ['/a', '/now'], 2]);
    expect([statsOf(app.limiter).shed.normal, app.errors]).toEqual([0, []]);
  });

  test('a handler that throws frees its slot, also after its client has left', async () => {
    const app = await startHeldApp(target, { overload: ONE });
    const stays = await app.run('/throw');
    await app.finish('/throw');
    expect(await stays.status).toBe(500);
    await (await app.run('/throw')).leave();
    await app.finish('/throw');
    await reaches(app.limiter, 0);
  });
});
