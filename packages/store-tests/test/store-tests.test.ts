import type { StoreBackend, StoreRow } from 'rate-limiter-kit/store';
import { storeTests } from 'rate-limiter-kit/store/tests';
import { plainBackend } from '../../../test/support/plain-backend';
import { database, type Faults } from './backends';

const runAll = (connect) => Promise.all(storeTests(connect).map(({ run }) => run()));

describe('a correct backend', () => {
  describe('with locks', () => {
    const connect = database();
    for (const { name, run } of storeTests(async () => connect())) test(name, run);
  });

  test('without locks passes twice at once on one database, and leaves no row that lives long', async () => {
    const connect = database({ checks: (ids) => ids });
    await Promise.all([runAll(connect), runAll(connect)]);
    // What is left is each limiter's record of its commits.
    const live = connect.rows().filter(({ expiresAt }) => expiresAt > Date.now());
    expect(live.filter(({ algorithm }) => algorithm !== 'document')).toEqual([]);
    expect(live.filter(({ expiresAt }) => expiresAt > Date.now() + 3_600_000)).toEqual([]);
  });

  test('with only two methods and three rows a call passes', async () => {
    const rows = new Map();
    await expect(
      runAll(() => plainBackend(rows, { maxRows: 3, travel: async () => {} })),
    ).resolves.toBeDefined();
  });
});

type Transact = StoreBackend['transact'];
const transacts = (make: (inner: Transact, index: number) => Transact): Faults => ({
  wrap: ({ transact }, index) => ({ transact: make(transact, index) }),
});
const lists = (make: (inner: StoreBackend['list']) => StoreBackend['list']): Faults => ({
  wrap: ({ list }) => ({ list: make(list) }),
});
const tellsTime = (time: (index: number) => number) =>
  transacts(
    (inner, index) => (ids, change, options) => inner(ids, (rows) => change(rows, time(index)), options),
  );
const storesAs = (edit: (row) => StoreRow): Faults => ({ stores: (rows) => rows.map(edit) });
const loadedMs = Date.now();
let commits = 0;

test.each<[string, Faults, string, RegExp]>([
  ['does not lock', { locks: () => [] }, 'race for a row', /updates to a row were lost\. Lock the rows/],
  [
    'does not lock new rows',
    { locks: (ids, exists) => ids.filter(exists) },
    'race to create',
    /lost.*Insert it first/,
  ],
  ['checks only its first row', { checks: (ids) => ids.slice(0, 1) }, 'overlap', /lost.*one transaction/],
  [
    'checks only what it writes',
    { checks: (_, rows) => rows.map(({ id }) => id) },
    'only read',
    /write skew.*every id/,
  ],
  [
    'writes only one row',
    { stores: (rows) => rows.slice(0, 1) },
    'all the rows',
    /did not come back\. Write every row/,
  ],
  [
    'writes only 100 rows',
    { stores: (rows) => rows.slice(0, 100) },
    'all the rows',
    /159 of 259 .*set maxRows/,
  ],
  ['ignores case', { keyOf: (id) => id.toLowerCase() }, 'by case', /only by case.*as bytes/],
  ['ignores a trailing space', { keyOf: (id) => id.trimEnd() }, 'trailing space', /trailing space.*as bytes/],
  [
    'rounds to 15 digits',
    storesAs((row) => ({ ...row, expiresAt: +row.expiresAt.toPrecision(15) })),
    'large numbers',
    /"expiresAt" was written as 9007199254740991.*64-bit/,
  ],
  [
    'gives numbers as text',
    storesAs((row) => ({ ...row, expiresAt: `${row.expiresAt}` })),
    'large numbers',
    /JavaScript number/,
  ],
  [
    'cuts text at 64 kB',
    storesAs((row) => ({ ...row, state: row.state.slice(0, 65_535) })),
    'text',
    /"state".*64 kB/,
  ],
  ['drops fields', storesAs((row) => ({ ...row, nested: undefined })), 'fields', /"nested".*whole row/],
  [
    'lists backwards',
    lists((list) => async (options) => (await list(options)).toReversed()),
    'in order',
    /out of order.*after sorting/,
  ],
  [
    'lists from afterId itself',
    lists((list) => (options) => list({ ...options, afterId: options.afterId.slice(0, -1) })),
    'in order',
    /out of order/,
  ],
  [
    'ignores the limit',
    lists((list) => (options) => list({ ...options, limit: 99 })),
    'in order',
    /for a limit of 5/,
  ],
  [
    'lists no blocks',
    lists((list) => async (options) => (options.blockedOnly ? [] : list(options))),
    'blockedOnly',
    /may leave out only/,
  ],
  [
    'calls an aborted commit a conflict',
    transacts(
      (inner) =>
        async (...args) => (await inner(...args), args[2].signal.aborted ? 'conflict' : 'done'),
    ),
    'interrupted commit',
    /had written rows.*unknown, reject/,
  ],
  [
    'now and then calls a commit a conflict',
    transacts(
      (inner) =>
        async (...args) => (await inner(...args), ++commits % 20 === 0 ? 'conflict' : 'done'),
    ),
    'race for a row',
    /had written rows.*unknown, reject/,
  ],
  [
    'swallows errors',
    transacts(
      (inner) =>
        (...args) =>
          inner(...args).catch(() => 'done'),
    ),
    'throws',
    /answered 'done'.*pass the error on/,
  ],
  [
    'answers nothing',
    transacts(
      (inner) =>
        async (...args) =>
          void (await inner(...args)) as never,
    ),
    'exist',
    /must answer 'done' or 'conflict'/,
  ],
  ['tells the time in seconds', tellsTime(() => Date.now() / 1000), 'epoch', /number of epoch milliseconds/],
  [
    'has a clock for each connection',
    tellsTime((index) => Date.now() + index * 5000),
    'epoch',
    /disagree.*not the local clock/,
  ],
  ['remembers the time', tellsTime(() => loadedMs), 'epoch', /stood still/],
  [
    'takes the time before the lock',
    { timeFirst: true },
    'after waiting',
    /stale time.*once the rows are locked/,
  ],
  [
    'deletes nothing',
    { wrap: () => ({ deleteExpired: async () => 0 }) },
    'deleteExpired',
    /left expired rows/,
  ],
  ['has no list()', { wrap: () => ({ list: undefined }) }, 'exist', /without list\(\)/],
])('a backend that %s fails, and is told why', async (_, faults, name, message) => {
  const { run } = storeTests(database(faults)).find((each) => each.name.includes(name))!;
  await expect(run()).rejects.toThrow(message);
});

test('a backend that deletes live rows fails', async () => {
  const rows = new Map();
  const tests = storeTests(() => ({ ...plainBackend(rows), deleteExpired: async () => rows.clear() }));
  await expect(tests.find(({ name }) => name.includes('deleteExpired'))!.run()).rejects.toThrow(
    'may delete only',
  );
});

test('limiters on a backend that does not lock admit too many', async () => {
  await expect(
    storeTests(database({ locks: () => [] }))
      .at(-1)!
      .run(),
  ).rejects.toThrow(/admitted \d+ calls under a limit of 25/);
});

test.each<[string, () => unknown, RegExp]>([
  ['connect() hangs', () => new Promise(() => {}), /connect\(\) did not answer within 30 ms/],
  ['transact() hangs', database(transacts(() => () => new Promise(() => {}))), /transact\(\) did not answer/],
  ['conflicts never end', database(transacts(() => async () => 'conflict')), /'conflict' for 30 ms/],
])('a test ends if %s', async (_, connect, message) => {
  await expect(storeTests(connect as never, { timeoutMs: 30 })[0]!.run()).rejects.toThrow(message);
});

test('fixedSchema leaves out only the tests of other ids and fields', () => {
  const kept = storeTests(database(), { fixedSchema: true }).map(({ name }) => name);
  expect(storeTests(database()).flatMap(({ name }) => (kept.includes(name) ? [] : name))).toEqual([
    'keeps fields that it does not know',
    'keeps ids apart that differ only by case',
    'keeps ids apart that differ only by a trailing space',
  ]);
});

test('refuses a backend in place of connect()', () => {
  expect(() => storeTests(database()() as never)).toThrow('connect');
});
