import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { check } from '../../soak/check';
import { APPS, OUTAGES, readRecord, STRAINS } from '../../soak/record';

const directory = mkdtempSync(join(tmpdir(), 'soak-test-'));
const path = join(directory, 'record.jsonl');
afterAll(() => rmSync(directory, { recursive: true }));

const rulesWith = (limit) =>
  [
    { name: 'sliding', algorithm: 'sliding-window', limit },
    { name: 'fixed', algorithm: 'fixed-window', align: 'clock' },
    { name: 'bucket', algorithm: 'token-bucket', burst: 3 },
    { name: 'queue', algorithm: 'leaky-bucket' },
    { name: 'login', algorithm: 'sliding-log', count: 'failed', blockFor: 4000 },
    { name: 'work', algorithm: 'concurrency' },
    { name: 'wait', algorithm: 'concurrency', maxWait: 100 },
    { name: 'handler', algorithm: 'concurrency', release: 'handler' },
    { name: 'lockout', algorithm: 'sliding-log', count: 'failed', lockout: [2000, 4000] },
    { name: 'quota', algorithm: 'calendar-window', window: 86_400_000 },
    { name: '/shed', algorithm: 'calendar-window', window: 86_400_000 },
    { name: 'overridden', algorithm: 'sliding-log' },
    { name: 'metered', algorithm: 'calendar-window', limit: 100, window: 86_400_000 },
    { name: 'sign-in', algorithm: 'sliding-log', count: 'failed', window: 3_600_000 },
  ].map((rule) => ({ limit: 2, window: 1000, key: 'header:x-client', match: { path: rule.name }, ...rule }));

const requests = (count, path, sentMs, more = {}) =>
  Array(count).fill({
    type: 'request',
    ...{
      app: 'koa',
      path,
      client: 'a',
      workMs: 0,
      sentMs,
      endedMs: sentMs + 5,
      outcome: 200,
      degraded: false,
    },
    ...more,
  });
const handler = (fromMs) => ({
  type: 'handler',
  path: 'handler',
  client: 'a',
  fromMs,
  toMs: fromMs + 200,
  clientLeft: true,
});
const override = (fromMs, limit) => ({ type: 'override', fromMs, toMs: fromMs + 5, limit, confirmed: true });
const working = (count, sentMs, path = 'work') =>
  requests(count, path, sentMs, { workMs: 200, endedMs: sentMs + 205 });
const heap = (app, bytesAt) =>
  Array.from({ length: 12 }, (_, i) => ({ type: 'heap', app, bytes: bytesAt(i) }));

const burst = (name, fromMs, more = {}) => ({
  type: 'burst',
  ...{
    name,
    limit: 10,
    leaseMs: name === 'holders' ? 3000 : 0,
    fromMs,
    toMs: fromMs + 500,
    admitted: [10, 10],
    degraded: 0,
  },
  ...more,
});
const event = (name, atMs, app = 'koa') => ({ type: 'event', app, name, atMs });

const usage = (rule, atMs, used, client = 'a') => ({ type: 'usage', rule, atMs, used, client });

/** When each fault begins, on a store that has it. It lasts a second. */
const STARTS = {
  kill: 100_000,
  freeze: 200_000,
  flush: 300_000,
  failover: 400_000,
  slow: 500_000,
  cut: 600_000,
  'lost-replies': 700_000,
  disconnect: 800_000,
  distant: 900_000,
  'slow-connect': 1_000_000,
  'cold-start': 1_100_000,
  'hot-key': 1_200_000,
  'full-pool': 1_300_000,
  lock: 1_400_000,
  'kill-writer': 1_500_000,
};
const {
  kill: KILL,
  freeze: FREEZE,
  flush: FLUSH,
  failover: FAILOVER,
  slow: SLOW,
  cut: CUT,
  lock: LOCK,
} = STARTS;
const faultsOn = (store) => [
  { type: 'start', store },
  ...[...OUTAGES[store], ...STRAINS[store]].map((name) => ({
    type: 'fault',
    name,
    fromMs: STARTS[name],
    toMs: STARTS[name] + 1000,
  })),
];

/** Every rule is taken to its limit and no further. */
const TRAFFIC = [
  { type: 'rules', atMs: 0, rules: rulesWith(2) },
  ...requests(2, 'sliding', 1000),
  ...requests(2, 'fixed', 1900),
  ...requests(3, 'bucket', 1000),
  ...requests(1, 'queue', 1000),
  ...requests(1, 'queue', 1000, { endedMs: 1505 }),
  ...requests(2, 'login', 1000, { outcome: 401 }),
  ...requests(1, 'login', 3000, { outcome: 429 }),
  ...working(2, 1000),
  ...requests(1, 'work', 1100, { outcome: 429 }),
  ...working(2, 1000, 'wait'),
  ...requests(1, 'wait', 1050, { outcome: 429, endedMs: 1150 }),
  ...working(2, 1000, 'handler'),
  handler(1000),
  handler(1000),
  ...requests(2, 'lockout', 1000, { outcome: 401 }),
  ...requests(1, 'lockout', 2500, { outcome: 429 }),
  ...requests(2, 'quota', 1000),
  ...requests(1, 'quota', 9000, { outcome: 429 }),
  ...requests(2, '/shed', 1000, { outcome: 503 }),
  ...requests(2, '/shed', 3000),
  override(1000, 3),
  ...requests(3, 'overridden', 4000),
  ...requests(1, 'overridden', 4100, { outcome: 429 }),
  { type: 'keys', count: 9, withoutExpiry: [] },
  burst('busy', 1000),
  burst('holders', 1000),
  burst('cold-start', STARTS['cold-start']),
  burst('slow-connect', STARTS['slow-connect']),
  ...requests(1, 'metered', FREEZE - 100),
  ...requests(1, 'metered', FREEZE + 100, { degraded: true }),
  usage('metered', FREEZE + 9000, 2),
  ...requests(1, 'sign-in', FREEZE - 500, { outcome: 401 }),
  ...requests(1, 'sign-in', FREEZE - 2),
  usage('sign-in', FREEZE + 9000, 1),
  ...APPS.flatMap((app) => heap(app, () => 2e7)),
];
const OUTAGE = [
  event('storeError', SLOW + 500),
  event('degraded', SLOW + 500),
  event('storeRecovered', SLOW + 4000),
];
const CONTENTION = requests(1, 'sliding', LOCK, { outcome: 'contended', endedMs: LOCK + 3000 });
const SOUND = [...faultsOn('redis'), ...TRAFFIC, ...OUTAGE];
const POSTGRES = [...faultsOn('postgres'), ...TRAFFIC, ...OUTAGE, ...CONTENTION];
const SQLITE = [...faultsOn('sqlite'), ...TRAFFIC, ...CONTENTION, ...requests(1, 'sign-in', LOCK - 2)];

/** A client of the quota with one admission before a fault, one degraded during it, and one after it. */
const ledgerAround = (faultMs, used) => [
  ...requests(1, 'metered', faultMs - 100, { client: 'b' }),
  ...requests(1, 'metered', faultMs + 100, { client: 'b', degraded: true }),
  ...requests(1, 'metered', faultMs + 1100, { client: 'b' }),
  usage('metered', faultMs + 9000, used, 'b'),
];

const IDLE = { inFlight: 0, queued: 0 };

/** Two true readings of the fleet view, which `doctor` may change. */
function fleetViews(entries, doctor) {
  const count = (...outcomes) => entries.filter(({ outcome }) => outcomes.includes(outcome)).length;
  const shed = entries.filter(({ outcome, path }) => outcome === 503 && path === '/shed').length;
  const totals = { admitted: count(200, 401), refused: count(429, 'contended') + shed, shed };
  const view = { type: 'fleet', atMs: 1e7, ...totals, processes: APPS.map(() => IDLE) };
  return doctor([view, view]);
}

function verdictOn(entries, { lost = 0, finished = true, fleet = (views) => views } = {}) {
  const sent = entries.filter(({ type }) => type === 'request').length + lost;
  const lines = [...entries, ...fleetViews(entries, fleet), ...(finished ? [{ type: 'end', sent }] : [])];
  writeFileSync(path, lines.map((entry) => JSON.stringify(entry)).join('\n'));
  return check(readRecord(path));
}

const kindsOf = (entries, options?) => [
  ...new Set(verdictOn(entries, options).failures.map(({ kind }) => kind)),
];
const without = (unwanted) => SOUND.filter((entry) => !unwanted(entry));
const rewrite = (atMs, limit) => ({ type: 'rules', atMs, rules: limit && rulesWith(limit) });

test('a sound record passes, and its windows are counted', () => {
  const verdict = verdictOn([...SOUND, ...requests(1, 'sliding', 9000), ...requests(1, 'sliding', KILL)]);
  expect(verdict).toMatchObject({ failures: [], blocks: 1, refusals: 1 });
  expect(verdict.windows.sliding).toEqual({ exact: 2, reached: 1, aroundFault: 1 });
});

test.each([
  ['crashed', 'a process that ends', [{ type: 'exit', atMs: KILL, file: 'busy-process.ts' }]],
  ['unanswered', 'a timeout', requests(1, 'sliding', KILL, { outcome: 'timeout' })],
  ['unanswered', 'a broken connection', requests(1, 'sliding', KILL, { outcome: 'broken' })],
  ['bad-status', 'a 500', requests(1, 'sliding', KILL, { outcome: 500 })],
  ['over-admitted', 'one more in a sliding window', requests(1, 'sliding', 1994)],
  ['over-admitted', 'one more in a fixed window', requests(1, 'fixed', 1000)],
  ['over-admitted', 'a token before its time', requests(1, 'bucket', 1490)],
  ['over-admitted', 'a queue that does not pace', requests(2, 'queue', 9000)],
  ['over-admitted', 'a login during a block', requests(1, 'login', 4900)],
  ['over-admitted', 'one more in flight', working(1, 1100)],
  ['over-admitted', 'a fallback with Redis healthy', requests(1, 'sliding', 1500, { degraded: true })],
  ['over-admitted', 'a fallback over its limit', requests(3, 'sliding', KILL, { degraded: true })],
  ['over-admitted', 'counts lost in a freeze', requests(3, 'sliding', FREEZE)],
  ['over-admitted', 'more than two limits at a flush', requests(5, 'sliding', FLUSH)],
  ['over-admitted', 'a lowered limit ignored', [rewrite(5000, 1), ...requests(2, 'sliding', 7001)]],
  ['over-admitted', 'no limit under a broken file', [rewrite(5000, null), ...requests(3, 'sliding', 8000)]],
  [
    'leaked-slot',
    'a refusal with a slot free',
    [...working(1, 2000), ...requests(1, 'work', 2100, { outcome: 429 })],
  ],
  ['leaked-slot', 'a slot that outlives its lease', requests(1, 'work', KILL + 4600, { outcome: 429 })],
  ['over-admitted', 'counts lost to slow replies', requests(3, 'sliding', SLOW)],
  ['over-admitted', 'one more in a burst', [burst('busy', 9000, { admitted: [10, 11] })]],
  ['under-admitted', 'a slot lost among many', [burst('holders', KILL + 6600, { admitted: [9] })]],
  ['false-outage', 'a busy process that degrades', [burst('busy', 9000, { degraded: 1 })]],
  [
    'flapping',
    'two outages for one slow spell',
    [event('storeRecovered', SLOW + 600), event('storeError', SLOW + 900)],
  ],
  [
    'no-recovery',
    'an outage that outlasts slow replies',
    [event('storeError', SLOW, 'express'), event('storeRecovered', SLOW + 6501, 'express')],
  ],
  ['over-admitted', 'one more in a quota', requests(1, 'quota', 50_000)],
  ['under-admitted', 'a quota that is not spent', requests(1, 'quota', 1000, { client: 'b', outcome: 429 })],
  ['over-admitted', 'a login during a lockout', requests(1, 'lockout', 2900)],
  [
    'over-admitted',
    'a second lockout as short as the first',
    [...requests(2, 'lockout', 5000, { outcome: 401 }), ...requests(1, 'lockout', 8000)],
  ],
  ['no-wait', 'a refusal before maxWait', requests(1, 'wait', 1100, { outcome: 429 })],
  ['over-admitted', 'a slot freed before its handler ended', [handler(1100)]],
  ['over-admitted', 'a lower override ignored', [override(6000, 1), ...requests(2, 'overridden', 8100)]],
  [
    'under-admitted',
    'a higher override ignored',
    [...requests(2, 'overridden', 8000), ...requests(1, 'overridden', 8100, { outcome: 429 })],
  ],
  ['shed-charged', 'a quota spent by shed requests', requests(1, '/shed', 2000, { outcome: 429 })],
  ['bad-status', 'a 503 outside the overload option', requests(1, 'sliding', 9000, { outcome: 503 })],
  ['false-outage', 'a degraded decision with no fault', [event('degraded', 9000)]],
  ['false-outage', 'an app that stays on the old primary', [event('degraded', FAILOVER + 6001)]],
  [
    'false-outage',
    'a cold start that degrades',
    [burst('cold-start', STARTS['cold-start'], { degraded: 1 })],
  ],
  [
    'over-admitted',
    'a limit for each cold start',
    [burst('cold-start', STARTS['cold-start'], { admitted: [11] })],
  ],
  [
    'under-admitted',
    'a call refused while connecting',
    [burst('slow-connect', STARTS['slow-connect'], { admitted: [9] })],
  ],
  ['no-recovery', 'a failover that never ends', [event('storeError', FAILOVER, 'express')]],
  [
    'slow-answer',
    'a long wait for a frozen store',
    requests(1, 'sliding', FREEZE, { endedMs: FREEZE + 1001 }),
  ],
  ['slow-answer', 'a wait of well over 3 s', requests(1, 'sliding', CUT, { endedMs: CUT + 3751 })],
  ['bad-status', 'contention on Redis', requests(1, 'sliding', STARTS['hot-key'], { outcome: 'contended' })],
  ['usage-lost', 'an outage that is not written back', ledgerAround(CUT, 2)],
  ['usage-lost', 'more lost than a restart explains', ledgerAround(KILL, 1)],
  ['overcharged', 'a lost reply that counts twice', ledgerAround(STARTS['lost-replies'], 4)],
  ['overcharged', 'a write-back that counts twice after a failover', ledgerAround(FAILOVER, 4)],
  ['overcharged', 'a dropped refund', [usage('sign-in', FREEZE + 9000, 2)]],
  ['locked-out', 'a right password after an outage', requests(1, 'sign-in', FREEZE + 3501, { outcome: 429 })],
  ['false-outage', 'usage that cannot be read', [usage('metered', FREEZE + 9000, null)]],
  ['no-expiry', 'a key that never expires', [{ type: 'keys', count: 9, withoutExpiry: ['rl:v1:{a}'] }]],
])('%s: %s', (kind, _, doctored) => {
  expect(kindsOf([...SOUND, ...doctored])).toEqual([kind]);
});

test.each([
  ['a request that may have been decided in the next window', requests(1, 'sliding', 1995)],
  ['a new fixed window', requests(2, 'fixed', 2000)],
  ['a token on time', requests(1, 'bucket', 1495)],
  ['successful logins, and one after the block', requests(3, 'login', 5000)],
  ['a slot taken as another is freed', working(1, 1200)],
  ['a limit for each fallback', APPS.flatMap((app) => requests(2, 'sliding', KILL, { app, degraded: true }))],
  ['the quota again after a flush', requests(4, 'sliding', FLUSH)],
  ['the old limit while the file is reloaded', [rewrite(5000, 1), ...requests(2, 'sliding', 6000)]],
  ['a degraded burst in an outage', [burst('busy', KILL, { admitted: [20], degraded: 50 })]],
  ['slots that wait for their lease', [burst('holders', KILL + 6400, { admitted: [0] })]],
  [
    'an outage that the next fault prolongs',
    [
      event('storeError', SLOW, 'express'),
      { type: 'fault', name: 'distant', fromMs: SLOW + 4000, toMs: SLOW + 7000 },
      event('storeRecovered', SLOW + 10_000, 'express'),
    ],
  ],
  ['the old override while the new one spreads', [override(6000, 1), ...requests(3, 'overridden', 7000)]],
  ['an override that a flush removed', [override(6000, 1), ...requests(2, 'overridden', FLUSH + 9000)]],
  ['usage that a restart destroyed', ledgerAround(KILL, 2)],
  ['a refund that is still on its way', requests(1, 'sign-in', FREEZE + 3500, { outcome: 429 })],
  ['a few seconds to find the new primary', [event('degraded', FAILOVER + 6000)]],
  ['a wait of 3 s for a store that is not frozen', requests(1, 'sliding', CUT, { endedMs: CUT + 3000 })],
  ['a raised limit', [rewrite(5000, 3), ...requests(3, 'sliding', 6000)]],
  ['a slot that waits for its lease after an outage', requests(1, 'work', KILL + 4400, { outcome: 429 })],
])('allowed: %s', (_, added) => {
  expect(kindsOf([...SOUND, ...added])).toEqual([]);
});

test('each store has faults of its own', () => {
  expect(kindsOf([...faultsOn('cluster'), ...TRAFFIC, ...OUTAGE])).toEqual([]);
  expect(kindsOf(POSTGRES)).toEqual([]);
  expect(kindsOf(POSTGRES.filter(({ name }) => name !== 'full-pool'))).toEqual(['unproven']);
  expect(kindsOf(POSTGRES.filter(({ outcome }) => outcome !== 'contended'))).toEqual(['unproven']);
});

test('PostgreSQL may not lose counts when it is killed', () => {
  const twiceTheLimit = requests(4, 'sliding', KILL);
  expect(kindsOf([...SOUND, ...twiceTheLimit])).toEqual([]);
  expect(kindsOf([...POSTGRES, ...twiceTheLimit])).toEqual(['over-admitted']);
  expect(kindsOf([...POSTGRES, ...ledgerAround(KILL, 2)])).toEqual(['usage-lost']);
});

test.each(STRAINS.postgres)('%s is not an outage', (name) => {
  const atMs = STARTS[name] + 100;
  const kindsWith = (...added) => kindsOf([...POSTGRES, ...added]);
  expect(kindsWith(event('degraded', atMs))).toEqual(['false-outage']);
  expect(kindsWith(event('storeError', atMs))).toEqual(['false-outage']);
  expect(kindsWith(burst('busy', atMs, { degraded: 1 }))).toEqual(['false-outage']);
  expect(
    kindsWith(...requests(2, 'sliding', atMs), ...requests(1, 'sliding', atMs, { degraded: true })),
  ).toEqual(['over-admitted']);
});

test('bad-status: contention with no fault', () => {
  expect(kindsOf([...POSTGRES, ...requests(1, 'sliding', 9000, { outcome: 'contended' })])).toEqual([
    'bad-status',
  ]);
});

test.each([
  ['fleet-mismatch', 'a request counted twice', (view) => ({ admitted: view.admitted + 1 })],
  ['fleet-mismatch', 'a refusal that is missing', (view) => ({ refused: view.refused - 1 })],
  ['fleet-mismatch', 'a process that is missing', () => ({ processes: [IDLE] })],
  ['left-over', 'a request in flight', () => ({ processes: [IDLE, IDLE, { ...IDLE, inFlight: 1 }] })],
  ['left-over', 'a queued request', () => ({ processes: [IDLE, IDLE, { ...IDLE, queued: 1 }] })],
])('%s: %s', (kind, _, change) => {
  expect(kindsOf(SOUND, { fleet: ([first, last]) => [first, { ...last, ...change(last) }] })).toEqual([kind]);
});

test('the fleet view may lose figures only with the data of its store', () => {
  const fleet = (views) => views.map((view) => ({ ...view, admitted: 1 }));
  expect(kindsOf(SQLITE)).toEqual([]);
  expect(kindsOf(SQLITE, { fleet })).toEqual(['fleet-mismatch']);
  expect(kindsOf(SOUND, { fleet })).toEqual([]);
});

test('unanswered: a request that is missing from the record', () => {
  expect(kindsOf(SOUND, { lost: 1 })).toEqual(['unanswered']);
});

test('heap-growth: a heap that keeps rising, but not one that levels off', () => {
  const others = without(({ type, app }) => type === 'heap' && app === 'koa');
  expect(kindsOf([...others, ...heap('koa', (i) => 2e7 + i * 2e5)])).toEqual(['heap-growth']);
  expect(kindsOf([...others, ...heap('koa', (i) => 2e7 + Math.min(i, 6) * 2e6)])).toEqual([]);
});

test('unproven: a record that put too little to the test', () => {
  expect(kindsOf(SOUND, { finished: false })).toEqual(['unproven']);
  expect(kindsOf(SOUND, { fleet: () => [] })).toEqual(['unproven']);
  for (const unwanted of [
    ...['wait', 'lockout', 'quota', 'overridden'].map(
      (name) =>
        ({ path, outcome }) =>
          path === name && outcome === 429,
    ),
    ({ outcome }) => outcome === 503,
    ({ type }) => type === 'handler',
    ({ path }) => path === 'bucket',
    ({ path, outcome }) => path === 'login' && outcome === 429,
    ({ path, outcome }) => path === 'work' && outcome === 429,
    ({ name }) => name === 'failover',
    ({ name }) => name === 'distant',
    ({ type, name }) => type === 'burst' && name === 'cold-start',
    ({ type }) => type === 'usage',
    ({ path, outcome }) => path === 'sign-in' && outcome === 200,
    ({ name }) => name === 'busy',
    ({ name }) => name === 'holders',
    ({ type }) => type === 'event',
    ({ type }) => type === 'keys',
    ({ type }) => type === 'heap',
  ])
    expect(kindsOf(without(unwanted))).toEqual(['unproven']);
});

test('a damaged record is refused with its line', () => {
  writeFileSync(path, '{"type":"end"}\n{"type":"requ');
  expect(() => readRecord(path)).toThrow('record.jsonl:2 is not a line of a soak record.');
});
