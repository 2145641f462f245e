import type { Document, MongoClientOptions } from 'mongodb';
import { mongoStore } from 'rate-limiter-kit/mongodb';
import { MongoBackend } from '../../packages/mongodb/src/backend';
import { allowOutage } from '../support/outages';
import { until } from '../support/until';
import { useMongo } from './rig';

const rig = useMongo();
const times = <T>(count: number, make: (i: number) => T) => Array.from({ length: count }, (_, i) => make(i));

async function expectLimitOfFive(limiter) {
  const seen: boolean[] = [];
  for (let i = 0; i < 6; i++) seen.push((await limiter.consume('a')).allowed);
  expect(seen).toEqual([true, true, true, true, true, false]);
}

test('sixteen limiters that start at once on one key admit exactly the limit', async () => {
  const limiters = times(16, () => rig.limiter(rig.connect(), { limit: 500 }));
  let admitted = 0;
  const caller = async (limiter) => {
    for (let i = 0; i < 20; i++) if ((await limiter.consume('hot')).allowed) admitted++;
  };
  await Promise.all(limiters.flatMap((limiter) => times(4, () => caller(limiter))));
  expect(admitted).toBe(500);
  const indexes = await rig.connect().collection('rate_limits').indexes();
  expect(indexes.map(({ name }) => name).sort()).toEqual(['_id_', 'blocked', 'expiresAt', 'id']);
});

test("a collection with another's unique index is an outage that says so", async () => {
  allowOutage();
  const db = rig.connect();
  await db.collection('rate_limits').createIndex({ key: 1 }, { unique: true });
  const limiter = rig.limiter(db);
  const errors: string[] = [];
  limiter.on('storeError', ({ message }) => errors.push(message));
  expect(await limiter.consume('a')).toMatchObject({ allowed: true, degraded: true });
  expect(errors).toEqual([expect.stringContaining('Choose another with "collection"')]);
});

test.each<MongoClientOptions>([
  { useBigInt64: true },
  { promoteLongs: false },
  { promoteValues: false },
  { raw: true },
  { retryWrites: false, retryReads: false },
  { serverApi: { version: '1', strict: true } },
  { pkFactory: { createPk: () => 'same' }, ignoreUndefined: true, checkKeys: true },
  { maxPoolSize: 1 },
])('works on a client with %j', async (options) => {
  const limiter = rig.limiter(rig.connect(options));
  await expectLimitOfFive(limiter);
  expect(await limiter.peek('a')).toMatchObject({ allowed: false });
  await limiter.resetAll();
  await expectLimitOfFive(limiter);
});

test('takes three round trips, or one to read, with concerns of its own', async () => {
  const db = rig.connect({
    monitorCommands: true,
    w: 0,
    readPreference: 'secondary',
    readConcernLevel: 'available',
  });
  const limiter = rig.limiter(db);
  await limiter.consume('a');
  const commands: Document[] = [];
  db.client.on('commandStarted', ({ command }) => commands.push(command));
  await limiter.consume('a');
  await limiter.peek('a');
  // The sweeper may have looked in between.
  const own = commands.filter((command) => !command.abortTransaction && !command.sort && command.limit !== 1);
  expect(own).toMatchObject([
    { find: 'rate_limits', startTransaction: true, readConcern: { level: 'snapshot' } },
    { update: 'rate_limits' },
    { commitTransaction: 1, writeConcern: { w: 'majority' } },
    { find: 'rate_limits', readConcern: { level: 'snapshot' } },
  ]);
  expect(own.map((command) => command.$readPreference?.mode)).not.toContain('secondary');
});

test('creates the collection again after it was dropped', async () => {
  const db = rig.connect();
  const limiter = rig.limiter(db);
  await limiter.consume('a');
  await db.dropCollection('rate_limits');
  await expectLimitOfFive(limiter);
  expect(await db.collection('rate_limits').indexes()).toHaveLength(4);
});

test.each([
  ["the server's clock", undefined],
  ['an injected clock in the past', 1_000_000],
  ['an injected clock in the future', 9e12],
])('deletes only what has expired by %s', async (_, startMs) => {
  const db = rig.connect();
  let nowMs = startMs!;
  const clock = startMs === undefined ? undefined : () => nowMs;
  const brief = rig.limiter(db, { name: 'brief', window: '100ms' }, { clock });
  const lasting = rig.limiter(db, {}, { clock });
  await Promise.all([lasting.consume('a'), ...times(1200, (i) => brief.consume(`key-${i}`))]);
  nowMs += 1000;
  await until(async () => {
    // Only a write sets the sweeper off.
    await brief.consume(`busy-${Date.now()}`);
    return (await db.collection('rate_limits').countDocuments({ data: /key-/ })) === 0;
  });
  expect(await lasting.consume('a')).toMatchObject({ remaining: 3 });
});

test('refuses bad options', () => {
  const db = rig.connect();
  expect(() => mongoStore({ db: db.client as never })).toThrow('client.db()');
  expect(() => mongoStore({ db: db.collection('a') as never })).toThrow('client.db()');
  for (const collection of ['', 'a$b', 'system.views'])
    expect(() => mongoStore({ db, collection })).toThrow('collection');
});

test('reads and writes more than the 16 MB of one command together', async () => {
  const backend = new MongoBackend(rig.connect({ useBigInt64: true }), 'rate_limits');
  const rows = times(20, (i) => ({
    id: `id-${10 + i}`,
    expiresAt: 9e12,
    blockedUntil: 0,
    state: 'x'.repeat(1e6),
  }));
  const [ids, options] = [
    rows.map(({ id }) => id),
    { signal: new AbortController().signal, readOnly: false },
  ];
  await until(async () => (await backend.transact(ids, () => rows, options)) === 'done');
  let lengths: number[] = [];
  await backend.transact(
    ids,
    (read) => ((lengths = read.map(({ state }) => String(state).length)), []),
    options,
  );
  expect(lengths).toEqual(times(20, () => 1e6));
});
