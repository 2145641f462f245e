import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { durableObjectStore } from 'rate-limiter-kit/cloudflare';
import { counterObject, documentObject, shardOf } from '../../packages/cloudflare/src/layout';
import { until } from '../support/until';
import { startWorker, type Worker } from '../support/workerd';

const PRELUDE = `
  import { env } from 'cloudflare:workers';
  import { Hono } from 'hono';
  import { createLimiter } from 'rate-limiter-kit';
  import { durableObjectStore } from 'rate-limiter-kit/cloudflare';
  import { rateLimit } from 'rate-limiter-kit/hono';
  import { fault, meter, seen } from './worker/watched';
  export { Watched } from './worker/watched';
  export { RateLimitObject } from 'rate-limiter-kit/cloudflare';
  export class Other { fetch() { return new Response('Hello'); } }
  const store = durableObjectStore({ namespace: env.LIMITS });
  const app = new Hono().onError((error, c) => c.json({ error: error.message }, 500));
  export default app;
  const answer = ({ allowed, degraded, remaining }) => ({ allowed, degraded, remaining });
  const ask = async (id, path, body) =>
    (await env.LIMITS.get(id).fetch('https://object.invalid/' + path, { method: 'POST', body })).json();
  app.get('/consume/:key', async (c) => c.json(answer(await limiter.consume(c.req.param('key')))));
  app.get('/peek/:key', async (c) => c.json(answer(await limiter.peek(c.req.param('key'), { cost: 0 }))));
  app.get('/healthy', (c) => c.json(limiter.stats().healthy));
  app.get('/meter', (c) => c.json({ ...meter, objects: seen.size }));
  app.post('/fault', async (c) => c.json(Object.assign(fault, { times: 1e9 }, await c.req.json())));
  app.post('/sql/:name', async (c) => c.json(await ask(env.LIMITS.idFromName(c.req.param('name')), 'sql', await c.req.text())));
  app.get('/left', async (c) => c.json(await Promise.all([...seen].map((id) => env.LIMITS.idFromString(id)).map(async (id) => ({
    tables: await ask(id, 'sql', "SELECT name FROM sqlite_master WHERE name = 'rate_limits'"),
    alarm: await ask(id, 'alarm', ''),
  })))));
`;

let worker: Worker;
afterEach(async () => {
  await worker?.stop().catch(() => undefined);
  expect(worker?.log() ?? '').not.toMatch(/hung|different request/);
});

async function start(source: string, options = {}) {
  const durableObjects = { LIMITS: { className: 'Watched', useSQLite: true } };
  worker = await startWorker(PRELUDE + source, { durableObjects, ...options }, __dirname);
}

const limiterOf = (options: object) =>
  `const limiter = createLimiter({ ...${JSON.stringify(options)}, store });`;
const json = async (path: string, body?: string) =>
  (await worker.fetch(path, body === undefined ? {} : { method: 'POST', body })).json();
const setFault = (fault: object) => json('/fault', JSON.stringify(fault));
const sql = (object: string, statement: string) => json(`/sql/${encodeURIComponent(object)}`, statement);
const times = <T>(count: number, make: (i: number) => Promise<T>) =>
  Promise.all(Array.from({ length: count }, (_, i) => make(i)));
const healthy = (remaining: number) => ({ allowed: true, degraded: false, remaining });

describe('of 100 parallel requests under two rules, exactly the limit is admitted', () => {
  const client = { name: 'client', limit: 10, window: '1h' };
  const site = { name: 'site', limit: 30, window: '10m', key: 'global' };

  test.each([
    ['one key', [client, { ...client, name: 'other', limit: 20 }], 1, 10],
    ['different keys, of which the client runs out', [client, { ...site, limit: 1000 }], 1, 10],
    ['different keys, of which the site runs out', [client, site], 100, 30],
  ])('%s', async (_, rules, clients, limit) => {
    await start(`${limiterOf({ rules })}
      app.get('/used', async (c) => c.json((await limiter.usage('c0')).at(-1).used));`);
    const answers = await times(100, (i) => json(`/consume/c${i % clients}`));
    expect(answers.filter(({ allowed }) => allowed)).toHaveLength(limit);
    expect(answers.filter(({ degraded }) => degraded !== false)).toEqual([]);
    await until(async () => (await json('/used')) === limit);
    if (clients > 1) expect((await json('/meter')).objects).toBeGreaterThan(25);
  });
});

test('rows written and round trips for each kind of decision', async () => {
  await start(`
    const hourly = { limit: 2, window: '1h' };
    const limiter = createLimiter({ ...hourly, store });
    const pair = createLimiter({ store, rules: [{ name: 'a', ...hourly }, { name: 'b', ...hourly }] });
    const split = createLimiter({ store, rules: [{ name: 'c', ...hourly, limit: 1 }, { name: 'd', ...hourly, limit: 9, key: 'global' }] });
    const blocking = createLimiter({ store, name: 'e', ...hourly, limit: 1, blockFor: '2h' });
    const slots = createLimiter({ store, name: 'f', ...hourly, algorithm: 'concurrency' });
    const busy = createLimiter({ store, name: 'g', ...hourly, limit: 1000 });
    app.get('/', async (c) => {
      // The check of a rule's definition is no part of a decision.
      store.documents.write = store.documents.read = () => Promise.reject(new Error('Not now.'));
      const costs = {};
      const measure = async (name, work) => {
        const before = { ...meter };
        const result = await work();
        costs[name] = [meter.rows + meter.alarms - before.rows - before.alarms, meter.calls - before.calls];
        return result;
      };
      await measure('peek at an empty object', () => limiter.peek('k'));
      await measure('first in an empty object', () => limiter.consume('k'));
      const decision = await measure('admitted', () => limiter.consume('k'));
      await measure('refused', () => limiter.consume('k'));
      await measure('peek', () => limiter.peek('k'));
      await measure('settled', () => decision.settle(5));
      await measure('two rules', () => pair.consume('k'));
      await blocking.consume('k');
      await measure('refused, with a block', () => blocking.consume('k'));
      const slot = await slots.consume('k');
      await measure('released', () => slot.release());
      const receipt = (await busy.consume('k', { cost: 5 })).receipt();
      await measure('receipt', () => busy.settle(receipt, 2));
      await measure('640 admitted', async () => { for (let i = 0; i < 640; i++) await busy.consume('k'); });
      await split.consume('other');
      await split.consume('k');
      await measure('refused under another key', async () => {
        await split.consume('k');
        await split.close();
      });
      return c.json(costs);
    });`);
  expect(await json('/')).toEqual({
    'peek at an empty object': [0, 1],
    'first in an empty object': [4, 1],
    admitted: [1, 1],
    refused: [0, 1],
    peek: [0, 1],
    settled: [1, 1],
    'two rules': [2, 1],
    'refused, with a block': [1, 1],
    released: [1, 1],
    receipt: [2, 2],
    '640 admitted': [650, 640],
    'refused under another key': [2, 3],
  });
});

test('parallel first requests all wait for the overrides', async () => {
  await start(`${limiterOf({ limit: 5, window: '1h', overrides: true })}
    const apart = { idFromName: (name) => env.LIMITS.idFromName(name), get: (id) => env.LIMITS.get(id) };
    app.get('/raise', async (c) => {
      const store = durableObjectStore({ namespace: apart });
      const admin = createLimiter({ limit: 5, window: '1h', overrides: true, store });
      return c.json(await admin.override({ rule: 'default', subject: 'bob', limit: 50 }).finally(() => admin.close()));
    });`);
  await setFault({ key: '"space":"overrides"', kind: 'slow', times: 1 });
  const answers = await times(50, () => json('/consume/ann'));
  expect(answers.filter(({ allowed }) => allowed)).toHaveLength(5);
  expect(answers.filter(({ degraded }) => degraded !== false)).toEqual([]);
  await json('/raise');
  await until(async () => (await json('/peek/bob')).remaining === 50);
});

test('a receipt settles once, from another request', async () => {
  await start(`${limiterOf({ limit: 10, window: '1h' })}
    app.get('/receipt', async (c) => c.json((await limiter.consume('k', { cost: 5 })).receipt()));
    app.post('/settle', async (c) => c.json(await limiter.settle(await c.req.text(), 2)));`);
  const receipt = await json('/receipt');
  await times(3, () => json('/settle', receipt));
  expect(await json('/peek/k')).toEqual(healthy(8));
});

test('refunds and releases outlive the response', async () => {
  await start(`
    const rules = [{ name: 'slots', algorithm: 'concurrency', limit: 5, window: '1h', key: 'global' },
      { name: 'failures', limit: 5, window: '1h', count: 'failed', key: 'global' }];
    const limit = rateLimit({ store, rules });
    const { limiter } = limit;
    app.get('/', limit, (c) => (Object.assign(fault, { key: 'amendment', kind: 'slow' }), c.json(1)));
    app.get('/used', async (c) => c.json((await limiter.usage('k')).map(({ used }) => used)));`);
  expect(await json('/')).toBe(1);
  await until(() => worker.log().includes('slow call ended'));
  await until(async () => String(await json('/used')) === '0,0');
});

test('a restart loses no count', async () => {
  const directory = mkdtempSync(join(tmpdir(), 'objects-'));
  try {
    for (const remaining of [9, 8]) {
      await start(limiterOf({ limit: 10, window: '1h' }), { durableObjectsPersist: directory });
      expect(await json('/consume/k')).toEqual(healthy(remaining));
      await worker.stop();
    }
  } finally {
    rmSync(directory, { recursive: true });
  }
});

test('an expired key leaves no row, table or alarm', async () => {
  await start(limiterOf({ limit: 10, window: 500 }));
  await times(2, (i) => json(`/consume/k${i}`));
  const isEmpty = ({ tables, alarm }) => tables.length === 0 && alarm === null;
  await until(async () => (await json('/left')).every(isEmpty));
  expect(await json('/meter')).toMatchObject({ objects: 2, alarms: 2 });
  expect(await json('/consume/k0')).toEqual(healthy(9));
});

test('a sweep keeps what is live, and a listing has every page', async () => {
  const keys = Array.from({ length: 80_000 }, (_, i) => `k${i}`).filter((key) => shardOf(key) === 0);
  await start(`${limiterOf({ limit: 1, window: '1h', storeTimeout: '20s' })}
    const brief = createLimiter({ store, name: 'brief', limit: 1, window: 200 });
    const keys = ${JSON.stringify(keys)};
    app.get('/', async (c) => {
      await Promise.all(keys.map((key) => limiter.block(key, '1h')));
      await brief.consume(keys[0]);
      return c.json((await limiter.blocked()).length);
    });
    app.get('/reset', async (c) => c.json((await limiter.resetAll(), await limiter.blocked())));`);
  const rows = async () => (await sql(counterObject(0), 'SELECT count(*) n FROM rate_limits'))[0].n;
  expect(keys.length).toBeGreaterThan(2000);
  expect(await json('/')).toBe(keys.length);
  await until(async () => (await rows()) === keys.length);
  expect([await json('/reset'), await rows()]).toEqual([[], 0]);
});

describe('faults', () => {
  const quota = { limit: 100, window: '1d' };
  /** Each poll is a request, which lets the background work run. */
  const settlesAt = async (remaining: number) => {
    await until(() => json('/healthy'));
    let steady = 0;
    await until(
      async () => (steady = (await json('/peek/ann')).remaining === remaining ? steady + 1 : 0) > 30,
    );
    expect(await json('/peek/ann')).toEqual(healthy(remaining));
  };

  test('an object that fails is an outage for its keys only, and gets their usage afterwards', async () => {
    await start(limiterOf(quota));
    await json('/consume/ann');
    await setFault({ key: '"ann"', kind: 'fails' });
    for (let i = 0; i < 5; i++)
      expect(await json('/consume/ann')).toMatchObject({ allowed: true, degraded: true });
    expect(await json('/consume/bob')).toEqual(healthy(99));
    await setFault({ kind: '' });
    await settlesAt(94);
  });

  test.each(['loses reply', 'evicted'])('a request counts once if its object %s', async (kind) => {
    await start(limiterOf(quota));
    await json('/consume/ann');
    await setFault({ key: '"ann"', kind, times: 1 });
    expect(await json('/consume/ann')).toMatchObject({ allowed: true, degraded: true });
    await settlesAt(98);
  });

  test('a lost reply is still found after many other calls', async () => {
    await start(`${limiterOf({ ...quota, limit: 1000 })}
      const other = createLimiter({ limit: 1000, window: '1d', store: durableObjectStore({
        namespace: { idFromName: (name) => env.LIMITS.idFromName(name), get: (id) => env.LIMITS.get(id) } }) });
      app.get('/others', async (c) => { for (let i = 0; i < 200; i++) await other.consume('ann'); return c.json(0); });
      app.get('/lose', async (c) => {
        Object.assign(fault, { key: '"ann"', kind: 'loses reply', times: 1 });
        const decision = await limiter.consume('ann');
        Object.assign(fault, { key: '"recall"', kind: 'fails', times: 1e9 });
        return c.json(decision.degraded);
      });`);
    expect(await json('/lose')).toBe(true);
    await json('/others');
    await setFault({ kind: '' });
    await settlesAt(799);
  });

  test('a call that arrives after its deadline changes nothing', async () => {
    await start(limiterOf({ limit: 100, window: '10m', storeTimeout: 300 }));
    await setFault({ key: '"ann"', kind: 'slow', times: 1 });
    expect(await json('/consume/ann')).toMatchObject({ degraded: true });
    await until(() => worker.log().includes('slow call ended'));
    await settlesAt(100);
  });

  test('an object that is slow to start is no outage', async () => {
    await start(limiterOf(quota));
    await setFault({ key: '"ann"', kind: 'slow', times: 1 });
    expect(await json('/consume/ann')).toEqual(healthy(99));
  });
});

describe('set-up', () => {
  test('a handler may make the store and the limiter for each request', async () => {
    await start(`
      import { Overrides } from 'rate-limiter-overrides';
      app.get('/', async (c) => {
        const own = durableObjectStore({ namespace: c.env.LIMITS });
        return c.json(answer(await createLimiter({ limit: 120, window: '1h', store: own, overrides: true }).consume('k')));
      });
      app.get('/kept', (c) => c.json([durableObjectStore({ namespace: c.env.LIMITS }) === store, store.health.users.size,
        Overrides.of(store).users.size]));`);
    const answers = await times(150, () => json('/'));
    expect(answers.filter(({ allowed, degraded }) => allowed && !degraded)).toHaveLength(120);
    expect(await json('/kept')).toEqual([true, 100, 100]);
  });

  test('two limiters at the top level cannot share a rule name', async () => {
    const twice = `for (const limit of [1, 2]) createLimiter({ limit, window: '1h', store });`;
    await expect(start(twice)).rejects.toThrow('Another limiter on this store');
  });

  test.each([undefined, 'RATE_LIMITS', { get() {} }, { idFromName() {}, get() {}, fetch() {} }])(
    'the namespace %p is refused',
    (namespace) => {
      expect(() => durableObjectStore({ namespace } as never)).toThrow('"class_name": "RateLimitObject"');
    },
  );

  test.each([
    [{ className: 'RateLimitObject' }, '"new_sqlite_classes"'],
    [{ className: 'Missing', useSQLite: true }, 'Export RateLimitObject'],
    [{ className: 'Other', useSQLite: true }, 'Export RateLimitObject'],
  ])('the binding %j is reported with its fix', async (LIMITS, fix) => {
    await start(limiterOf({ limit: 1, window: '1m' }), { durableObjects: { LIMITS } });
    expect(await json('/consume/k')).toMatchObject({ degraded: true });
    await until(() => worker.log().includes(fix));
  });
});

describe('format 1', () => {
  const fixture = JSON.parse(readFileSync(join(__dirname, 'format-1.json'), 'utf8'));
  const source = `
    const clocked = durableObjectStore({ namespace: env.LIMITS, clock: () => ${fixture.nowMs} });
    const limiter = createLimiter({ store: clocked, limit: 10, window: '1h' });
    app.get('/document', async (c) => c.json((await clocked.documents.read('notes', ['a'], 3000)).texts));`;
  const load = async () => {
    await start(source);
    for (const [object, statements] of Object.entries<string[]>(fixture.objects))
      for (const statement of statements) await sql(object, statement);
  };

  test('keys stay in their objects', () => {
    const names = Object.keys(fixture.shards).map((key) => [key, counterObject(shardOf(key))]);
    expect(Object.fromEntries(names)).toEqual(fixture.shards);
    expect(documentObject('notes')).toBe('documents notes');
  });

  test('its rows still open', async () => {
    await load();
    expect(await json('/consume/ann')).toEqual(healthy(6));
    expect(await json('/consume/bob')).toMatchObject({ allowed: false, degraded: false });
    expect(await json('/document')).toEqual(['kept']);
  });

  test('a row of a later format is an outage, and stays as it is', async () => {
    await load();
    await sql(fixture.shards.ann, 'UPDATE rate_limits SET format = 2');
    expect(await json('/consume/ann')).toMatchObject({ degraded: true });
    expect(await sql(fixture.shards.ann, 'SELECT format FROM rate_limits')).toContainEqual({ format: 2 });
  });
});
