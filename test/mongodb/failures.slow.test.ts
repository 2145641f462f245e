import { MongoBackend } from '../../packages/mongodb/src/backend';
import { allowOutage } from '../support/outages';
import { until } from '../support/until';
import { useMongo } from './rig';

const rig = useMongo();
const COMMIT = { failCommands: ['commitTransaction'] };
const UNCONFIRMED = {
  ...COMMIT,
  writeConcernError: { code: 64, errmsg: 'waiting for replication timed out' },
};

/** A limiter of 5 that has used 1, and the commands that it has sent since. */
async function warm(clientOptions = {}) {
  const db = rig.connect({ monitorCommands: true, ...clientOptions });
  const limiter = rig.limiter(db);
  await limiter.consume('a');
  const [sent, errors] = [[] as string[], [] as string[]];
  db.client.on('commandStarted', ({ commandName }) => sent.push(commandName));
  limiter.on('storeError', ({ message }) => errors.push(message));
  return { db, limiter, errors, sent, count: (name: string) => sent.filter((each) => each === name).length };
}

const remaining = async () => (await rig.limiter(rig.connect()).consume('a')).remaining + 1;

test.each([
  ['ran, but is not confirmed', 3, UNCONFIRMED],
  ['loses its connection', 3, { ...COMMIT, closeConnection: true }],
])('repeats only a commit that %s', async (_, times, failure) => {
  const { limiter, count } = await warm();
  await rig.fail(times, failure);
  expect(await limiter.consume('a')).toMatchObject({ remaining: 3 });
  expect([count('update'), count('commitTransaction')]).toEqual([1, times + 1]);
  expect(await remaining()).toBe(3);
});

test('a commit that ran and is never confirmed is an outage, and counts once', async () => {
  allowOutage();
  const { limiter, errors } = await warm();
  let recovered = false;
  limiter.on('storeRecovered', () => (recovered = true));
  await rig.fail('alwaysOn', UNCONFIRMED);
  expect(await limiter.consume('a')).toMatchObject({ allowed: true, degraded: true });
  expect(errors[0]).toContain('The outcome of a commit is unknown');
  await rig.fail('off');
  await until(() => recovered);
  await limiter.close();
  expect(await remaining()).toBe(3);
});

test.each([
  ['write conflicts', 5, { failCommands: ['update'], errorCode: 112 }],
  ['a transaction that the server has lost', 1, { ...COMMIT, errorCode: 251 }],
  ['an election', 1, { failCommands: ['update'], errorCode: 10107 }],
  ['a connection that closes during the read', 1, { failCommands: ['find'], closeConnection: true }],
  ['a connection that closes during the write', 1, { failCommands: ['update'], closeConnection: true }],
])('tries again after %s, and counts once', async (_, times, failure) => {
  const { limiter } = await warm();
  await rig.fail(times, failure);
  expect(await limiter.consume('a')).toMatchObject({ remaining: 3 });
  expect(await remaining()).toBe(3);
});

test.each([
  ['a server that takes no writes', 10107, /MongoDB failed: .*failCommand/],
  ['a missing privilege', 13, /readWrite role/],
])('%s is an outage with its cause', async (_, errorCode, message) => {
  allowOutage();
  const { limiter, errors } = await warm();
  await rig.fail('alwaysOn', { failCommands: ['update'], errorCode });
  expect(await limiter.consume('a')).toMatchObject({ degraded: true });
  expect(errors[0]).toMatch(message);
});

test('a call that gave up on a full pool writes nothing later', async () => {
  const { db, sent } = await warm({ maxPoolSize: 1 });
  const backend = new MongoBackend(db, 'rate_limits');
  await rig.fail('alwaysOn', { failCommands: ['count'], blockConnection: true, blockTimeMS: 500 });
  const abort = new AbortController();
  let [appQuery, isPoolFree] = [Promise.resolve(false), false];
  const change = () => {
    appQuery = db.command({ count: 'orders' }).then(() => (isPoolFree = true));
    setTimeout(() => abort.abort(), 20);
    return [{ id: 'late', expiresAt: 9e12, blockedUntil: 0 }];
  };
  await expect(backend.transact(['late'], change, { signal: abort.signal, readOnly: false })).rejects.toThrow(
    'aborted',
  );
  expect(isPoolFree).toBe(false);
  await appQuery;
  await until(() => /update.*(abort|commit)Transaction/.test(sent.join()));
  expect(await db.collection('rate_limits').countDocuments({ id: 'late' })).toBe(0);
});

test("ends the transaction of a process that stalls before its commit, but not the app's", async () => {
  const db = rig.connect();
  const appSession = db.client.startSession();
  await db.createCollection('orders');
  appSession.startTransaction();
  await db.collection('orders').insertOne({}, { session: appSession });

  const stalled = await warm();
  const startSession = stalled.db.client.startSession.bind(stalled.db.client);
  let resume: (() => void) | undefined;
  stalled.db.client.startSession = (options) => {
    const session = startSession(options);
    const commit = session.commitTransaction.bind(session);
    session.commitTransaction = async () => {
      if (resume === undefined) await new Promise<void>((resolve) => (resume = resolve));
      return commit();
    };
    return session;
  };
  const late = stalled.limiter.consume('a');
  await until(() => resume);

  expect(await rig.limiter(db).consume('a')).toMatchObject({ remaining: 3 });
  resume!();
  expect(await late).toMatchObject({ remaining: 2 });
  await appSession.commitTransaction();
  expect(await db.collection('orders').countDocuments()).toBe(1);
});

test("recovers if the client's first connection failed", async () => {
  allowOutage();
  const limiter = rig.limiter(rig.connect({ serverSelectionTimeoutMS: 300 }));
  limiter.on('storeError', () => {});
  rig.server.freeze();
  const decision = await limiter.consume('a').finally(() => rig.server.thaw());
  expect(decision).toMatchObject({ degraded: true });
  await until(async () => !(await limiter.peek('a')).degraded);
  await limiter.close();
  expect(await remaining()).toBe(4);
});

test('does not open a client that the app has closed', async () => {
  allowOutage();
  const db = rig.connect();
  await db.client.connect();
  await db.client.close();
  const limiter = rig.limiter(db);
  const errors: string[] = [];
  limiter.on('storeError', ({ message }) => errors.push(message));
  expect(await limiter.peek('a')).toMatchObject({ degraded: true });
  expect(errors[0]).toContain('must be connected');
});
