import { setImmediate as nextTurn } from 'node:timers/promises';
import { memoryStore } from 'rate-limiter-kit';
import { startApp, matrixTargets } from '../support/app';
import { openRequest } from '../support/open-request';
import { until } from '../support/until';

const one = { limit: 1, window: '1h' };
const none = { limit: 0, window: '1h' };
const failure = new Error('lookup failed');
const throwing = () => {
  throw failure;
};
const rejecting = () => Promise.reject(failure);

describe.each(matrixTargets)('$name', (target) => {
  describe('a refusal', () => {
    test("is a problem document that says when to retry, and bypasses the app's error handler", async () => {
      const app = await startApp(target, {
        limit: 1,
        window: '15s',
        store: memoryStore({ clock: () => 1e12 }),
      });
      await app.get();
      const { text } = await app
        .get({ accept: 'text/html' })
        .expect(429)
        .expect('content-type', /^application\/problem\+json/);
      expect(JSON.parse(text)).toMatchObject({
        status: 429,
        title: expect.any(String),
        detail: expect.stringContaining('15 seconds'),
      });
      expect(app.errors).toEqual([]);
      expect(app.handled).toHaveLength(1);
    });

    test('keeps earlier CORS headers', async () => {
      const app = await startApp(target, none, {
        before: ({ setHeader }) => setHeader('access-control-allow-origin', 'https://app.example'),
      });
      await app.get().expect(429).expect('access-control-allow-origin', 'https://app.example');
    });

    test('answers HEAD and an unread POST', async () => {
      const app = await startApp(target, none);
      // Koa 2 never answers HEAD over HTTP/2, with or without a limiter.
      if (target.name !== 'Koa 2, HTTP/2') await app.client().head('/').expect(429);
      await app.client().post('/').send({ text: 'hello' }).expect(429);
      expect(app.handled).toEqual([]);
    });
  });

  describe('message', () => {
    test('becomes the detail, as text', async () => {
      const message = 'Trop de requêtes: "pause"\n<b>\\ 🙂';
      const app = await startApp(target, { ...none, message });
      expect(JSON.parse((await app.get().expect(429)).text)).toMatchObject({ status: 429, detail: message });
    });

    test('may be a function of the request and the decision', async () => {
      const message = (req, decision) => `${target.headersOf(req)['x-user']} may send ${decision.limit}`;
      const app = await startApp(target, { ...none, message });
      expect(JSON.parse((await app.get({ 'x-user': 'ann' })).text).detail).toBe('ann may send 0');
    });
  });

  describe('onLimited', () => {
    test.each(['at once', 'later'])(
      'writes the reply %s, with status and headers already set',
      async (when) => {
        const reply = jest.fn(({ send }, decision) => send(`limit ${decision.limit}`));
        const onLimited = target.onLimited(
          when === 'later' ? (...args) => nextTurn().then(() => reply(...args)) : reply,
        );
        const app = await startApp(target, { ...one, onLimited });
        await app.get().expect(200);
        await app
          .get()
          .expect(429, 'limit 1')
          .expect('content-type', /^text\/plain/)
          .expect('retry-after', /^\d+$/)
          .expect('x-ratelimit-remaining', '0');
        expect(reply).toHaveBeenCalledTimes(1);
        expect(app.handled).toHaveLength(1);
        expect(app.errors).toEqual([]);
      },
    );

    test('may choose another status', async () => {
      const app = await startApp(target, {
        ...none,
        onLimited: target.onLimited(({ send }) => send('busy', 503)),
      });
      await app.get().expect(503, 'busy');
    });
  });

  describe('the error path', () => {
    const callbacks = ['key', 'cost', 'limit', 'window', 'attrs', 'skip', 'onLimited'];
    test.each([
      ...[...callbacks, 'message'].map((option) => [option, 'throws', throwing] as const),
      ...callbacks.map((option) => [option, 'rejects', rejecting] as const),
    ])('is taken once when %s %s', async (option, _how, callback) => {
      // In Fastify and NestJS a rule by address may refuse before a failure of `attrs` is final.
      const limit = option === 'attrs' ? 1 : 0;
      const app = await startApp(target, { ...none, limit, [option]: callback });
      await app.get().expect(500, 'app error');
      expect(app.errors).toEqual([failure]);
      expect(app.handled).toEqual([]);
    });

    // Express and Fastify read a falsy error as "carry on", and Express reads 'route' as "skip ahead".
    test.each([undefined, 'route'])('is taken when a callback rejects with %p', async (reason) => {
      const app = await startApp(target, { ...one, key: () => Promise.reject(reason) });
      await app.get().expect(500, 'app error');
      expect(app.handled).toEqual([]);
    });

    test.each([NaN, -1, 1.5])('is taken when cost gives %p', async (cost) => {
      const app = await startApp(target, { ...one, cost: () => cost });
      await app.get().expect(500);
      expect(app.errors).toMatchObject([{ message: expect.stringContaining('cost') }]);
    });

    test.each([
      ['plain', () => 'ann'],
      ['async', async () => 'ann'],
    ])('is taken once when the handler throws after a %s key', async (_kind, key) => {
      const app = await startApp(target, { ...one, key }, { handler: throwing });
      const { headers } = await app.get().expect(500);
      // A wrapper throws the error on, and never sees the response that is made of it.
      expect(headers['x-ratelimit-remaining']).toBe(target.name === 'fetch' ? undefined : '0');
      expect(app.errors).toEqual([failure]);
      expect(app.handled).toHaveLength(1);
    });
  });

  if (target.web) return;

  test('onLimited may answer from a callback, and gets our own refusal if it is too late', async () => {
    const answers: (() => void)[] = [];
    const onLimited = target.onLimited(({ send }) => void answers.push(() => send('mine')));
    const app = await startApp(target, { ...none, onLimited });
    const answered = app.get().then((response) => response);
    await until(() => answers.length === 1);
    answers[0]!();
    expect(await answered).toMatchObject({ status: 429, text: 'mine' });

    const { text } = await app.get().expect(429);
    expect(JSON.parse(text)).toMatchObject({ title: 'Too Many Requests' });
    expect(answers[1]).not.toThrow();
    await nextTurn();
    expect(app.errors).toEqual([]);
  });

  describe.each([
    ['admitted', one],
    ['refused', none],
  ])('a request that would be %s', (_outcome, rule) => {
    test('is left alone when its response ended before the limiter ran', async () => {
      const app = await startApp(target, rule, {
        before: ({ res }) => void res.writeHead(503).end('timed out'),
        handler: () => undefined,
      });
      await app.get().expect(503, 'timed out');
      expect(app.errors).toEqual([]);
      expect(app.arrived[0]!.res.statusCode).toBe(503);
    });

    test('is left alone when its response ends during the decision', async () => {
      let finishLookup: ((key: string) => void) | undefined;
      const app = await startApp(target, {
        ...rule,
        key: () => new Promise((resolve) => (finishLookup = resolve)),
      });
      const { status } = openRequest(app);
      await until(() => finishLookup);
      app.arrived[0]!.res.writeHead(503).end();
      finishLookup!('ann');

      expect(await status).toBe(503);
      expect(app.errors).toEqual([]);
      expect(app.handled).toEqual([]);
      expect(app.arrived[0]!.res.statusCode).toBe(503);
    });
  });
});
