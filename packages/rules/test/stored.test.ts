import { writeFileSync } from 'node:fs';
import { RateLimiterError, type StoreContract } from 'rate-limiter-core';
import { createLimiter, memoryStore } from 'rate-limiter-kit';
import { rulesFile, storedRules } from 'rate-limiter-kit/rules';
import { adminOf } from 'rate-limiter-limiter/admin';
import { RulesArchive } from 'rate-limiter-rules/internal';
import { Poller } from '../src/stored/poller';
import type { WatchedFile } from '../src/watched-file';
import { limitOf, saved } from './files';
import fixture from './fixtures/stored-format-1.json';

const OUTAGE = new RateLimiterError('STORE_UNAVAILABLE', 'It is down.');
const closers: (() => unknown)[] = [];
afterEach(() => Promise.all(closers.splice(0).map((close) => close())));

function setUp() {
  const store = memoryStore() as StoreContract;
  const archive = new RulesArchive(store.documents, 'api');
  return {
    store,
    archive,
    push: (limit: number, more = '') => archive.push(limitOf(limit) + more, { author: 'ops' }),
    poll: () => Poller.of(store).poll(),
    put: (texts: Record<string, string | undefined>) =>
      store.documents.write(
        'rules',
        Object.entries(texts).map(([name, text]) => ({ name, text })),
        1000,
      ),
    async follow(options = {}, limiterOptions = {}) {
      const limiter = createLimiter({
        rules: await storedRules({ store, name: 'api', ...options }),
        ...limiterOptions,
      });
      closers.push(limiter.close);
      const warnings: string[] = [];
      limiter.on('warning', ({ message }) => warnings.push(message));
      return { limiter, warnings, limit: () => limiter.rules[0]!.limit };
    },
  };
}

test('a push arrives by itself, and keeps the counts', async () => {
  const { push, follow } = setUp();
  await push(1);
  const { limiter } = await follow();
  await limiter.consume('a');
  await push(3);
  expect(await new Promise((resolve) => limiter.on('rules', resolve))).toEqual({ source: 'api', version: 2 });
  expect((await limiter.consume('a')).remaining).toBe(1);
  expect(adminOf(limiter).rulesVersion()).toEqual({ name: 'api', version: 2 });
  limiter.update([]);
  expect(adminOf(limiter).rulesVersion()).toBeUndefined();
});

test("a file's change is an event too", async () => {
  const path = saved(limitOf(1));
  const feed = rulesFile(path, { watch: true }) as WatchedFile;
  const limiter = createLimiter({ rules: feed });
  closers.push(limiter.close);
  const events: unknown[] = [];
  limiter.on('rules', (event) => events.push(event));
  writeFileSync(path, limitOf(22));
  while (events.length === 0) await feed.look();
  expect(events).toEqual([{ source: path, version: undefined }]);
});

test('format 1 opens', async () => {
  const { put, follow } = setUp();
  await put(fixture);
  const { limiter, limit } = await follow();
  expect(limit()).toBe(7);
  expect(await adminOf(limiter).rulesHistory()).toEqual([
    { version: 101, author: 'ops', note: 'More', createdAt: 1790000000000 },
  ]);
});

test('the last 100 versions are kept', async () => {
  const { push, archive } = setUp();
  for (let limit = 1; limit <= 102; limit++) await push(limit);
  const history = await archive.history();
  expect(history).toHaveLength(100);
  expect(await archive.textOf(history.at(-1)!)).toBe(limitOf(3));
});

test.each(['rejects', 'answers false'])('a write that ran but %s counts once', async (how) => {
  const { store, push, archive } = setUp();
  const write = store.documents.write.bind(store.documents);
  jest.spyOn(store.documents, 'write').mockImplementationOnce(async (...args) => {
    await write(...args);
    await push(2);
    if (how === 'rejects') throw OUTAGE;
    return false;
  });
  expect((await push(1)).version).toBe(1);
  expect(await archive.history()).toHaveLength(2);
});

test('an emptied store changes nothing, and its next version 1 is taken', async () => {
  const { push, poll, put, follow } = setUp();
  await push(1);
  const { warnings, limit } = await follow();
  await put({ 'head:api': undefined, 'history:api': undefined, 'file:1:api': undefined });
  await poll();
  await poll();
  expect([limit(), warnings]).toEqual([1, [expect.stringContaining('not in the store')]]);
  expect((await push(2)).version).toBe(1);
  await poll();
  expect(limit()).toBe(2);
});

test.each([
  ['lost or damaged', { 'file:2:api': '{' }],
  ['Upgrade', { 'head:api': '{"format":2}' }],
  [
    'Unknown option',
    {
      'head:api': '{"format":1,"version":2,"id":"x"}',
      'file:2:api': '{"format":1,"id":"x","text":"rules: []\\nnew: 1"}',
    },
  ],
])('a version that cannot be read is reported once: %s', async (cause, texts) => {
  const { push, poll, put, follow } = setUp();
  await push(1);
  const { warnings, limit } = await follow();
  await push(2);
  await put(texts);
  await poll();
  await poll();
  expect([limit(), warnings]).toEqual([1, [expect.stringContaining(cause)]]);
});

test('a version that cannot be applied changes neither rules nor lists', async () => {
  const { store, push, poll, follow } = setUp();
  await push(1);
  const { limiter, warnings } = await follow({}, { store });
  closers.push(createLimiter({ store, name: 'taken', limit: 1, window: '1m' }).close);
  await push(2, '  - { name: taken, limit: 1, window: 1m }\ndeny: [192.0.2.1]');
  await poll();
  await poll();
  expect(warnings).toEqual([expect.stringMatching(/version 2: Another limiter/)]);
  expect(await limiter.consume({ ip: '192.0.2.1' })).toMatchObject({ allowed: true, limit: 1 });
  expect(adminOf(limiter).rulesVersion()!.version).toBe(1);
});

test('it rejects without rules, unless it has a fallback, and then follows the store', async () => {
  const { store, push, poll, follow } = setUp();
  await expect(follow()).rejects.toMatchObject({ code: 'NO_STORED_RULES' });
  await push(2);
  const read = jest.spyOn(store.documents, 'read').mockRejectedValue(OUTAGE);
  await expect(follow()).rejects.toThrow('Stored rules "api" cannot be read: It is down.');
  const { warnings, limit } = await follow({ fallback: saved(limitOf(9)) });
  await poll();
  await poll();
  expect([limit(), warnings.length]).toEqual([9, 1]);
  read.mockRestore();
  await poll();
  expect(limit()).toBe(2);
});

test('limiters and names share one read, which ends with the last close', async () => {
  const { store, push, poll, follow } = setUp();
  await push(1);
  await new RulesArchive(store.documents, 'web').push(limitOf(1), { author: 'ops' });
  const apps = [await follow(), await follow(), await follow({ name: 'web' })];
  const read = jest.spyOn(store.documents, 'read');
  await apps[0]!.limiter.consume('a');
  await poll();
  for (const { limiter } of apps) await limiter.close();
  await poll();
  expect(read.mock.calls.map(([, names]) => names)).toEqual([['head:api', 'head:web']]);
});

test('regions end at the same version, and a new region starts from the others', async () => {
  const [eu, us] = [setUp(), setUp()];
  Object.assign(eu.store, { otherRegions: [us.store.documents] });
  Object.assign(us.store, { otherRegions: [eu.store.documents] });
  await eu.push(1);
  const apps = [await eu.follow(), await us.follow()];
  await Promise.all([eu.push(2), us.push(3)]);
  for (let round = 0; round < 3; round++) {
    await Promise.all([eu.poll(), us.poll()]);
    await new Promise(setImmediate);
  }
  expect(apps[0]!.limit()).toBeGreaterThan(1);
  expect(apps[1]!.limit()).toBe(apps[0]!.limit());
});
