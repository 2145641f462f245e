import { setTimeout as sleep } from 'node:timers/promises';
import { platform } from '../../packages/core/src/platform/platform';
import { createLimiter } from 'rate-limiter-kit';
import { until } from '../support/until';
import { startWorker, type Worker } from '../support/workerd';

const IMPORTS = `
  import { Hono } from 'hono';
  import { methodOverride } from 'hono/method-override';
  import { createLimiter } from 'rate-limiter-kit';
  import { withRetry } from 'rate-limiter-kit/client';
  import { rateLimit as limitFetch } from 'rate-limiter-kit/fetch';
  import { rateLimit } from 'rate-limiter-kit/hono';
  import { platform } from 'rate-limiter-core/platform';
  const app = new Hono();
  export default app;
`;

let worker: Worker | undefined;
afterEach(async () => {
  await worker?.stop();
  const log = worker?.log() ?? '';
  worker = undefined;
  expect(log).not.toMatch(/hung|on behalf of|Uncaught/);
});

async function start(source: string, options = {}) {
  return (worker = await startWorker(IMPORTS + source, options));
}

const status = async (path: string, init?: RequestInit) => {
  const response = await worker!.fetch(path, init);
  await response.arrayBuffer();
  return response.status;
};
const json = async (path: string, init?: RequestInit) => (await worker!.fetch(path, init)).json();
const from = (address: string) => ({ headers: { 'cf-connecting-ip': address } });

describe.each([[[]], [['nodejs_compat']]])('with the flags %j', (compatibilityFlags) => {
  test('limiters made at the top level count by cf-connecting-ip', async () => {
    await start(
      `const limited = limitFetch({ limit: 1, window: '1m' })(() => new Response('ok'));
      app.get('/fetch', (c) => limited(c.req.raw, c.env));
      app.get('/hono', rateLimit({ limit: 1, window: '1m', overrides: true }), (c) => c.text('ok'));`,
      { compatibilityFlags },
    );
    for (const path of ['/hono', '/fetch']) {
      const statuses = [];
      for (const address of ['192.0.2.1', '192.0.2.2', '192.0.2.1', '2001:db8::1', '2001:db8::2'])
        statuses.push(await status(path, from(address)));
      expect(statuses).toEqual([200, 200, 429, 200, 429]);
    }
    expect(worker!.log()).toBe('');
  });
});

test('warnings reach the log, those of the start-up too', async () => {
  await start(`
    const early = createLimiter({ limit: 1, window: '1m' });
    const { events } = early[Symbol.for('rate-limiter-kit.parts')].kernel;
    events.warnAtStartUp('EARLY', 'Before any request.');
    app.use(rateLimit({ limit: 5, window: '1m' }));
    app.get('/outer', () => app.request('/inner'));
    app.get('/inner', (c) => c.text('ok'));`);
  expect(await status('/outer')).toBe(200);
  await until(() => ['[EARLY]', '[NO_ADDRESS]'].every((code) => worker!.log().includes(code)));
});

test('overload is refused at start-up', async () => {
  await expect(start('rateLimit({ overload: true });')).rejects.toThrow(
    '"overload" cannot work on Cloudflare Workers',
  );
});

test('a watched file is refused at start-up', async () => {
  const source = `
    import { rulesFile } from 'rate-limiter-kit/rules';
    rulesFile('/bundle/limits.yaml', { watch: true });`;
  await expect(start(source, { compatibilityFlags: ['nodejs_compat'] })).rejects.toThrow(
    '"watch" cannot work on Cloudflare Workers',
  );
});

test('hashes, keys and receipts are those of Node', async () => {
  const texts = ['', 'plain', 'é😀', 'half \ud800', 'x'.repeat(200), `\udc00${'x'.repeat(200)}`];
  await start(`
    const limiter = createLimiter({ limit: 9, window: '1m', hashKeys: true });
    const texts = ${JSON.stringify(texts)};
    app.get('/hashes', (c) => c.json(texts.map((text) =>
      [platform.hash('sha1', text, 'hex'), platform.hash('sha256', platform.utf16Of(text), 'base64url')])));
    app.get('/keys', (c) => c.json(texts.slice(1).map((text) => limiter.consumeSync(text).results[0].key)));
    app.get('/receipt', async (c) => {
      const decision = await limiter.consume('é', { cost: 5 });
      await limiter.settle(decision.receipt(), 2);
      return c.json((await limiter.peek('é', { cost: 0 })).remaining);
    });`);
  expect(await json('/hashes')).toEqual(
    texts.map((text) => [
      platform.hash('sha1', text, 'hex'),
      platform.hash('sha256', platform.utf16Of(text), 'base64url'),
    ]),
  );
  const limiter = createLimiter({ limit: 9, window: '1m', hashKeys: true });
  expect(await json('/keys')).toEqual(
    texts.slice(1).map((text) => limiter.consumeSync(text).results[0]!.key),
  );
  await limiter.close();
  expect(await json('/receipt')).toBe(7);
});

test('a request whose method is overridden is charged once', async () => {
  await start(`
    app.use(rateLimit({ limit: 2, window: '1m' }), methodOverride({ app, query: '_method' }));
    app.delete('/', (c) => c.text('ok'));`);
  const send = () => status('/?_method=DELETE', { method: 'POST' });
  expect([await send(), await send(), await send()]).toEqual([200, 200, 429]);
});

describe('overlapping requests', () => {
  const WAITING = `
    const limiter = createLimiter({ limit: 1, window: 200 });
    app.get('/', async (c) => {
      await limiter.wait('key');
      return c.json(Date.now());
    });`;

  function expectPaced(times: number[], gapMs: number) {
    times.sort((a, b) => a - b);
    for (let i = 1; i < times.length; i++) expect(times[i]! - times[0]!).toBeGreaterThan((i - 0.5) * gapMs);
  }

  test('calls of wait are all served in turn', async () => {
    await start(WAITING);
    expectPaced(await Promise.all([1, 2, 3, 4, 5, 6].map(() => json('/'))), 200);
  });

  test('the others are served when the client of the first waiter leaves', async () => {
    await start(WAITING);
    await json('/');
    const left = worker!.fetch('/', { signal: AbortSignal.timeout(60) }).catch(() => undefined);
    await sleep(20);
    expectPaced(await Promise.all([1, 2, 3].map(() => json('/'))), 200);
    await left;
  });

  test('calls of wait are served under a clock that advances only after I/O', async () => {
    await start(`
      const realNow = Date.now;
      let nowMs = 0;
      Date.now = () => nowMs;
      for (const [name, real] of Object.entries({ setTimeout, setInterval }))
        globalThis[name] = (callback, ms) => real(() => callback((nowMs = realNow())), ms);
      app.use((_c, next) => next((nowMs = realNow())));
      ${WAITING}`);
    expectPaced(await Promise.all([1, 2, 3, 4].map(() => json('/'))), 200);
  });

  describe('when the runtime kills a request', () => {
    // Aborting a Durable Object ends its timers and promises, as the limit on waitUntil does in production.
    const startDoomed = (source: string) =>
      start(
        `${source}
        export class Doomed {
          constructor(state) { this.state = state; }
          async fetch() {
            void doomedWork();
            await scheduler.wait(50);
            this.state.abort();
          }
        }
        app.get('/doomed', (c) =>
          c.env.DOOMED.getByName('one').fetch(c.req.url).then(() => c.json('lived'), () => c.json('killed')));`,
        { durableObjects: { DOOMED: 'Doomed' } },
      );

    test('another runs the timers in its place, and its own wait is dropped', async () => {
      await startDoomed(`
        const limiter = createLimiter({ limit: 1, window: 400 });
        const { waiting } = limiter[Symbol.for('rate-limiter-kit.parts')];
        const doomedWork = () => limiter.wait('key');
        app.get('/', async (c) => c.json((await limiter.wait('key')).allowed));
        app.get('/calls', async (c) => c.json((await limiter.peek('key')) && waiting.calls.size));`);
      const served = Promise.all([1, 2, 3].map(() => json('/')));
      await sleep(100);
      expect(await json('/doomed')).toBe('killed');
      expect(await served).toEqual([true, true, true]);
      await until(async () => (await json('/calls')) === 0);
    });

    test('a queue whose step it was running goes on', async () => {
      await startDoomed(`
        const limiter = createLimiter({ limit: 9, window: '1m' });
        const { kernel } = limiter[Symbol.for('rate-limiter-kit.parts')];
        // As slow as a remote store.
        const decide = kernel.decide.bind(kernel);
        kernel.decide = (request) => scheduler.wait(200).then(() => decide(request));
        const doomedWork = () => limiter.wait('key');
        app.get('/', async (c) => c.json((await limiter.wait('key')).allowed));`);
      expect(await json('/doomed')).toBe('killed');
      expect(await json('/')).toBe(true);
    });

    test('its lease is no longer renewed', async () => {
      await startDoomed(`
        const limiter = createLimiter({ algorithm: 'concurrency', limit: 1, window: '1s' });
        const doomedWork = () => limiter.run('key', () => new Promise(() => {}));
        app.get('/', async (c) => c.json((await limiter.peek('key')).allowed));`);
      expect(await json('/doomed')).toBe('killed');
      await until(() => json('/'));
    });
  });

  test('a leaky bucket starts each at its turn', async () => {
    await start(`
      app.use(rateLimit({ algorithm: 'leaky-bucket', limit: 10, window: '1s', queue: 10 }));
      app.get('/', (c) => c.json(Date.now()));`);
    expectPaced(await Promise.all([1, 2, 3, 4, 5].map(() => json('/'))), 100);
  });

  test('a queue for slots runs one handler at a time', async () => {
    await start(`
      let running = 0;
      app.use(rateLimit({ algorithm: 'concurrency', limit: 1, window: '1m', maxWait: '20s' }));
      app.get('/', async (c) => {
        const seen = ++running;
        await scheduler.wait(20);
        running--;
        return c.json(seen);
      });`);
    expect(await Promise.all(Array.from({ length: 30 }, () => json('/')))).toEqual(Array(30).fill(1));
  });

  test('a lease is renewed, and the slot is freed although the client has left', async () => {
    await start(`
      app.use(rateLimit({ algorithm: 'concurrency', limit: 1, window: '1s' }));
      app.get('/', (c) => c.text('ok'));
      app.get('/slow', async (c) => {
        console.log('started');
        await scheduler.wait(3000);
        console.log('ended');
        return c.body(null, 204);
      });`);
    const client = new AbortController();
    const left = worker!.fetch('/slow', { signal: client.signal }).catch(() => undefined);
    await until(() => worker!.log().includes('started'));
    await sleep(1300);
    expect(await status('/')).toBe(429);
    client.abort();
    await left;
    await until(() => worker!.log().includes('ended'));
    expect(await status('/')).toBe(200);
  });

  test('a client that leaves a stream frees its slot', async () => {
    await start(`
      app.use(rateLimit({ algorithm: 'concurrency', limit: 1, window: '1s' }));
      app.get('/', (c) => c.text('ok'));
      app.get('/stream', () => new Response(new ReadableStream({
        async pull(controller) {
          await scheduler.wait(20);
          controller.enqueue(new Uint8Array(4096));
        },
      })));`);
    const response = await worker!.fetch('/stream');
    expect(await status('/')).toBe(429);
    await response.body!.cancel();
    await until(async () => (await status('/')) === 200);
  });

  test('a timer outlives the request that set it', async () => {
    await start(`
      let ticks = 0;
      platform.clock.every(10, () => ticks++);
      app.use(rateLimit({ limit: 1000, window: '1m' }));
      app.get('/', (c) => c.json(ticks));
      app.get('/later', (c) => {
        platform.clock.after(200, () => console.log('fired'));
        return c.text('ok');
      });`);
    await until(async () => (await json('/')) > 3);
    await status('/later');
    await until(() => worker!.log().includes('fired'));
  });

  test('withRetry lets all go once a hold has ended, though its first caller has gone', async () => {
    await start(`
      let calls = 0;
      const call = withRetry(async () => {
        await scheduler.wait(5);
        return calls++ === 0 ? new Response('', { status: 429, headers: { 'retry-after': '1' } }) : new Response('ok');
      });
      app.get('/', async (c) => c.json((await call('https://api.example/')).status));
      app.get('/brief', async (c) => {
        await call('https://api.example/', { signal: AbortSignal.timeout(50) }).catch(() => undefined);
        return c.json(0);
      });`);
    await json('/brief');
    const waiting = Promise.all([1, 2, 3].map(() => json('/')));
    await sleep(100);
    await json('/brief');
    expect(await waiting).toEqual([200, 200, 200]);
  });
});
