import type { Plugin } from 'esbuild';
import { until } from '../support/until';
import { startWorker, type Worker } from '../support/workerd';

const PRELUDE = `
  import { env } from 'cloudflare:workers';
  import { Hono } from 'hono';
  import { createLimiter } from 'rate-limiter-kit';
  import { defineStore } from 'rate-limiter-kit/store';
  import { sleep } from 'rate-limiter-core/platform';
  const app = new Hono();
  export default app;
  const answer = ({ allowed, degraded }) => ({ allowed, degraded });
  // A batch is one transaction, and a version that has moved breaks NOT NULL.
  const SWAP = \`INSERT INTO limits VALUES (?1, ?2 + 1, ?3) ON CONFLICT (id) DO UPDATE
    SET version = CASE WHEN version = ?2 THEN version + 1 END, json = coalesce(?3, json)\`;
  const backendOn = (db, before = () => {}) => ({
    name: 'D1',
    async transact(ids, change, { signal }) {
      await before(signal);
      const read = db.prepare('SELECT * FROM limits WHERE id IN (SELECT value FROM json_each(?))');
      const { results } = await read.bind(JSON.stringify(ids)).all();
      const rows = change(results.flatMap(({ json }) => JSON.parse(json) ?? []), Date.now());
      if (rows.length === 0) return 'done';
      const find = (list, id) => list.find((row) => row.id === id);
      const swap = (id) => db.prepare(SWAP).bind(id, find(results, id)?.version ?? 0, JSON.stringify(find(rows, id)) ?? null);
      return db.batch(ids.map(swap)).then(() => 'done', (error) => /NOT NULL/.test(error) ? 'conflict' : Promise.reject(error));
    },
    list: async () => [],
  });
  const limiterOn = (backend, options) =>
    createLimiter({ limit: 10, window: '1h', store: defineStore(backend), ...options });
  app.get('/create', async (c) => c.json(await env.DB.exec('CREATE TABLE limits (id TEXT PRIMARY KEY, version INTEGER NOT NULL, json TEXT)')));
  app.get('/', async (c) => c.json(answer(await limiter.consume('k'))));
`;

let worker: Worker | undefined;
afterEach(async () => {
  await worker?.stop();
  const log = worker?.log() ?? '';
  worker = undefined;
  expect(log).not.toMatch(/hung|on behalf of|Uncaught/);
});

const json = async (path: string) => (await worker!.fetch(path)).json();

async function start(source: string, options = {}) {
  worker = await startWorker(PRELUDE + source, { d1Databases: ['DB'], ...options });
  await json('/create');
}

describe('defineStore over D1', () => {
  test.each([
    ['at the top level', 100, `const limiter = limiterOn(backendOn(env.DB), { overrides: true });`],
    [
      'for each request',
      12,
      `const limiter = { consume: (key) => limiterOn(backendOn(env.DB), { storeTimeout: '20s' }).consume(key) };`,
    ],
  ])('made %s, admits exactly the limit of %i parallel requests', async (_, length, source) => {
    await start(source);
    const answers = await Promise.all(Array.from({ length }, () => json('/')));
    expect(answers.filter(({ allowed }) => allowed)).toHaveLength(10);
    expect(answers.filter(({ degraded }) => degraded !== false)).toEqual([]);
  });

  test('a store that is no longer used stops polling its overrides, and catches up when it is', async () => {
    await start(`
      let calls = 0;
      const limiter = limiterOn(backendOn(env.DB, () => void calls++), { overrides: true });
      app.get('/idle', async (c) => {
        for (let i = 0; i < 10; i++) {
          calls = 0;
          await sleep(1500);
          if (calls === 0) return c.json(true);
        }
        return c.json(false);
      });
      app.get('/lower', async (c) => c.json(await limiterOn(backendOn(env.DB), { overrides: true })
        .override({ rule: 'default', subject: 'k', limit: 1 })));`);
    await json('/');
    expect(await json('/idle')).toBe(true);
    await json('/lower');
    expect(await json('/')).toEqual({ allowed: false, degraded: false });
  }, 40_000);

  test('a call that hangs is aborted, whichever request runs the timers', async () => {
    await start(`
      let aborted = 0, hangs = true;
      const hang = (signal) => hangs && scheduler.wait(60_000, { signal }).catch((error) => (aborted++, Promise.reject(error)));
      const limiter = limiterOn(backendOn(env.DB, hang), { storeTimeout: 1000 });
      app.get('/later', async (c) => (await scheduler.wait(200), c.json(answer(await limiter.consume('k')))));
      app.get('/mend', (c) => c.json((hangs = false, aborted)));`);
    const degraded = { allowed: true, degraded: true };
    expect(await Promise.all([json('/'), json('/later')])).toEqual([degraded, degraded]);
    await until(async () => (await json('/mend')) > 0);
    await until(async () => !(await json('/')).degraded);
  });

  test('the store goes on when the runtime kills the request that was calling it', async () => {
    await start(
      `let kill;
      const limiter = limiterOn(backendOn(env.DB, () => kill?.()), { limit: 1e6 });
      export class Doomed {
        constructor(state) { this.state = state; }
        fetch() {
          kill = () => ((kill = undefined), scheduler.wait(10).then(() => this.state.abort()), new Promise(() => {}));
          return limiter.consume('k');
        }
      }
      app.get('/doomed', (c) => c.env.DOOMED.getByName('one').fetch(c.req.url).catch(() => c.json('killed')));`,
      { durableObjects: { DOOMED: 'Doomed' } },
    );
    expect(await json('/doomed')).toBe('killed');
    await until(async () => !(await json('/')).degraded);
  }, 40_000);
});

const withoutLua: Plugin = {
  name: 'without-lua',
  setup: (bundler) => bundler.onLoad({ filter: /\.lua$/ }, () => ({ contents: '', loader: 'text' })),
};

test.each([
  ['redisStore', 'redis'],
  ['postgresStore', 'postgres'],
  ['sqliteStore', 'sqlite'],
  ['mysqlStore', 'mysql'],
  ['mongoStore', 'mongodb'],
])('%s is refused at start-up', async (name, subpath) => {
  const source = `import { ${name} } from 'rate-limiter-kit/${subpath}'; ${name}({}); export default {};`;
  await expect(
    startWorker(source, { compatibilityFlags: ['nodejs_compat'] }, undefined, [withoutLua]),
  ).rejects.toThrow(/cannot work on Cloudflare Workers.*durableObjectStore/);
});
