// What every adapter must do. The wide suites beside this one go into the details.
import { memoryStore } from 'rate-limiter-kit';
import { startApp, targets } from '../support/app';
import { seesHandlerEnd, startHeldApp } from '../support/held-app';
import { openRequest } from '../support/open-request';
import { until } from '../support/until';

const one = { limit: 1, window: '1h' };
const from = (...chains: string[]) => chains.map((chain) => ({ 'x-forwarded-for': chain }));

describe.each(targets)('$name', (target) => {
  test('admits, then refuses, with the headers and the decision of each', async () => {
    const store = memoryStore({ clock: () => 1e12 });
    const app = await startApp(target, { name: 'api', limit: 1, window: '15s', headers: 'both', store });
    const admitted = await app.get().expect(200, 'ok');
    const refused = await app
      .get()
      .expect(429)
      .expect('retry-after', '15')
      .expect('cache-control', 'no-store');

    for (const { headers } of [admitted, refused]) {
      expect(headers).toMatchObject({
        'x-ratelimit-limit': '1',
        'x-ratelimit-remaining': '0',
        'x-ratelimit-reset': expect.stringMatching(/^\d+$/),
        ratelimit: '"api";r=0;t=15',
        'ratelimit-policy': '"api";q=1;w=15',
      });
    }
    expect(refused.headers['content-type']).toMatch(/^application\/problem\+json/);
    expect(JSON.parse(refused.text)).toMatchObject({ status: 429, retryAfter: 15 });
    expect(app.arrived.map(({ decision }) => decision!.allowed)).toEqual([true, false]);
    expect(app.handled.map(({ req }) => req.httpVersion)).toEqual([target.http2 ? '2.0' : '1.1']);
    expect([app.errors, app.warnings]).toEqual([[], []]);
  });

  test('shows the tightest of stacked limiters', async () => {
    const app = await startApp(
      target,
      [50, 2, 100].map((limit) => ({ limit, window: '1h' })),
    );
    await app.get().expect(200).expect('x-ratelimit-limit', '2').expect('x-ratelimit-remaining', '1');
  });

  test('matches by method and path, and counts by a header', async () => {
    const app = await startApp(target, {
      ...one,
      key: 'header:x-user',
      match: { method: 'GET', path: '/a' },
    });
    await app.get({ 'x-user': 'ann' }, '/a').expect(200);
    await app.get({ 'x-user': 'ann' }, '/a?b').expect(429);
    await app.get({ 'x-user': 'bob' }, '/a').expect(200);
    await app.get({ 'x-user': 'ann' }, '/b').expect(200);
    await app.client().post('/a').set('x-user', 'ann').expect(200);
  });

  test('finds the client behind a proxy that is trusted, and no other', async () => {
    const chains = from('192.0.2.1, 203.0.113.7', '192.0.2.2, 203.0.113.7', '203.0.113.8');
    expect(await (await startApp(target, one)).statuses(chains)).toEqual([200, 429, 429]);
    expect(await (await startApp(target, { ...one, trustProxy: 1 })).statuses(chains)).toEqual([
      200, 429, 200,
    ]);
    for (const frameworkTrusts of target.hasProxySetting ? (['nearest', 'all'] as const) : [])
      expect(await (await startApp(target, one, { frameworkTrusts })).statuses(chains)).toEqual([
        200, 429, 200,
      ]);
  });

  test("waits for an async callback, and gives its failure to the app's error handler", async () => {
    const failure = new Error('No such user.');
    const key = async (request) => target.headersOf(request)['x-user'] ?? Promise.reject(failure);
    const app = await startApp(target, { ...one, key });
    expect(await app.statuses([{ 'x-user': 'ann' }, { 'x-user': 'ann' }, {}])).toEqual([200, 429, 500]);
    expect([app.errors, app.handled.length]).toEqual([[failure], 1]);
  });

  test('lets onLimited write the refusal', async () => {
    const onLimited = target.onLimited(({ send }, { limit }) => send(`limit ${limit}`));
    const app = await startApp(target, { ...one, limit: 0, onLimited });
    await app.get().expect(429, 'limit 0');
  });

  test("counts by the response's status", async () => {
    const handler = ({ req, send }) => send('done', Number(req.url.slice(1)));
    const app = await startApp(target, { ...one, count: 'failed' }, { handler });
    for (const status of [200, 200, 401]) await app.get({}, `/${status}`).expect(status);
    await app.get({}, '/200').expect(429);
  });

  test('holds a request and its body until a slot is free, and drops one whose client leaves', async () => {
    const app = await startHeldApp(target, { ...one, algorithm: 'concurrency', maxWait: '1m' });
    await app.run('/a');
    await (await app.send('/gone')).leave();
    const held = await app.send('/now', {}, { text: 'hello' });
    expect(app.paths()).toEqual(['/a']);
    await app.finish('/a');
    expect([await held.status, app.paths()]).toEqual([200, ['/a', '/now']]);
    expect(app.handled[1]!.body).toEqual({ text: 'hello' });
  });

  if (seesHandlerEnd(target))
    test('sheds while a handler runs, also after its client has left', async () => {
      const app = await startHeldApp(target, { overload: { maxConcurrency: 1, maxQueue: 0 } });
      await (await app.run('/a')).leave();
      await app.get({}, '/now').expect(503);
      await app.finish('/a');
      await until(async () => (await openRequest(app, '/now').status) === 200);
    });
});
