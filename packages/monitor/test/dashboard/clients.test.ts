import { createLimiter, type LimiterOptions } from 'rate-limiter-kit';
import { dashboard } from 'rate-limiter-kit/dashboard';
import { adminOf } from '../../../limiter/src/admin/admin';
import { type FiguresOptions, watchFigures } from '../../src/dashboard/figures';
import { LONGEST_LABEL } from '../../src/dashboard/figures/labels';
import { MOST_ROWS } from '../../src/dashboard/figures/types';

const HOURLY = { window: '1h' };
const IP = '192.0.2.1';
let nowMs: number;
beforeEach(() => {
  nowMs = Date.UTC(2030, 0, 1);
  jest.spyOn(Date, 'now').mockImplementation(() => nowMs);
});

function watch(options: LimiterOptions, figuresOptions?: FiguresOptions) {
  const limiter = createLimiter(options);
  const warnings: { code: string; message: string }[] = [];
  limiter.on('warning', (warning) => warnings.push(warning));
  const figures = watchFigures(adminOf(limiter), figuresOptions);
  const send = (subject: Parameters<typeof limiter.consumeSync>[0], times = 1) => {
    for (let i = 0; i < times; i++) limiter.consumeSync(subject);
  };
  return { limiter, figures, warnings, send, lists: async () => (await figures.read('5m')).clients };
}

test('every refusal is in one row, with its reason and its client', async () => {
  const { limiter, figures, send } = watch({
    deny: [IP],
    rules: [
      { name: 'user', limit: 2, key: 'attr:user', ...HOURLY },
      { name: 'site', limit: 3, key: 'global', ...HOURLY },
    ],
  });
  await limiter.block('eve', '1h');
  send('ann', 6);
  send('eve', 3);
  send('global', 3);
  send({ ip: IP });
  const { traffic, clients } = await figures.read('5m');
  expect(clients.refused.rows).toMatchObject([
    { key: 'ann', keyRule: 'user', rule: 'user', reason: 'limit', count: 4 },
    { key: 'eve', keyRule: 'user', rule: 'user', reason: 'blocked', count: 3 },
    { key: 'global', keyRule: 'user', rule: 'site', reason: 'global', count: 2 },
    { key: IP, keyRule: null, rule: null, reason: 'denied', count: 1 },
  ]);
  expect([traffic.totals.refused, clients.refused.clients]).toEqual([10, 4]);
});

test.each([
  ['headers', IP],
  [true, expect.stringMatching(/^~h:/)],
] as const)(
  'a global rule alone names the address, and never a text (hashKeys: %p)',
  async (hashKeys, key) => {
    const { send, lists } = watch({ limit: 0, key: 'global', hashKeys, ...HOURLY });
    send({ ip: IP }, 2);
    send('secret');
    expect((await lists()).refused).toMatchObject({
      clients: 1,
      rows: [{ key, reason: 'global' }, { key: null }],
    });
  },
);

test('"would refuse" is the same in the total, the chart and the list, which can be made longer', async () => {
  const { figures, send } = watch({
    rules: [
      { name: 'live', limit: 3, ...HOURLY },
      { name: 'trial', limit: 1, mode: 'shadow', ...HOURLY },
    ],
  });
  for (let i = 0; i < 28; i++) send(`user${i}`, 5);
  const { traffic, clients } = await figures.read('5m', { shadow: 100 });
  const listed = clients.shadow.rows.reduce((sum, { count }) => sum + count, 0);
  expect([traffic.totals.shadow, traffic.rules[1]!.series.shadow!.at(-1), listed]).toEqual([56, 56, 56]);
  expect(clients.refused).toMatchObject({
    rows: { length: 10 },
    available: 28,
    clients: 28,
    approximate: false,
  });
});

test('a flood hides neither a heavy client nor a refused one', async () => {
  const label = ({ attrs }) => `Name of ${attrs.user}`;
  const { figures, send } = watch({ limit: 50, key: 'attr:user', ...HOURLY }, { label });
  send({ attrs: { user: 'early' } }, 51);
  for (let i = 0; i < 20_000; i++) send({ attrs: { user: `once-${i}` } });
  send({ attrs: { user: 'late' } }, 40);
  const { heaviest } = (await figures.read('5m', 9999)).clients;
  expect(heaviest).toMatchObject({ approximate: true, rows: { length: MOST_ROWS } });
  expect(heaviest.rows.slice(0, 2).map((row) => row.label)).toEqual(['Name of early', 'Name of late']);
  const { sightings } = await figures.seen();
  expect(sightings).toContainEqual(expect.objectContaining({ label: 'Name of early', refused: true }));
  expect(sightings.length).toBeLessThanOrEqual(MOST_ROWS);
});

test.each([
  ['throws', () => JSON.parse('{')],
  ['gives an object', () => ({})],
  ['rejects', () => Promise.reject(new Error('no'))],
])('a label that %s warns once, and the client is still listed', async (_, label) => {
  const { send, lists, warnings } = watch({ limit: 1, ...HOURLY }, { label });
  send('ann', 2);
  send('bob');
  expect((await lists()).heaviest.rows).toMatchObject([{ count: 2, label: null }, { count: 1 }]);
  expect(warnings.map(({ code }) => code)).toEqual(['LABEL_FAILED']);
});

test('keys that sent the same requests are one heavy client, and a shared one stands apart', async () => {
  const rules = ['header:x-api-key', 'attr:account', 'ip'].map((key) => ({
    name: key,
    key,
    limit: 9,
    ...HOURLY,
  }));
  const { send, lists } = watch({ rules } as LimiterOptions);
  for (let i = 0; i < 60; i++)
    send({ ip: IP, headers: { 'x-api-key': `key${i}` }, attrs: { account: `a${i}` } });
  const { rows, clients } = (await lists()).heaviest;
  expect([clients, ...rows.slice(0, 3).map(({ key }) => key)]).toEqual([61, IP, 'a0', 'a1']);
  expect(rows.slice(0, 2).map(({ shared }) => shared)).toEqual([true, undefined]);
});

test('a long label is cut', async () => {
  const { send, lists } = watch({ limit: 1, ...HOURLY }, { label: () => '😀'.repeat(5000) });
  send('ann');
  expect((await lists()).heaviest.rows[0]!.label).toBe(`${'😀'.repeat(LONGEST_LABEL / 2 - 1)}…`);
});

test.each([
  ['in one step', 0],
  ['minutes apart', 120_000],
])('an address that two names use %s has neither, though no key tells them apart', async (_, apartMs) => {
  const { send, lists } = watch({ limit: 99, ...HOURLY }, { label: 'attr:name' });
  send({ ip: IP, attrs: { name: 'Bob' } });
  expect((await lists()).heaviest.rows).toMatchObject([{ label: 'Bob' }]);
  send({ ip: IP, attrs: { name: 'Bob' } });
  nowMs += apartMs;
  send({ ip: IP, attrs: { name: 'Ann' } }, 60);
  expect((await lists()).heaviest.rows).toMatchObject([{ label: null, shared: true, count: 62 }]);
});

test('a key that moves between addresses is one client, and an account with two keys keeps its name', async () => {
  const rules = ['header:x-api-key', 'attr:account', 'ip'].map((key) => ({
    name: key,
    key,
    limit: 9,
    ...HOURLY,
  }));
  const { send, lists } = watch({ rules } as LimiterOptions, { label: () => 'Acme' });
  for (const [ip, key] of [
    [IP, 'one'],
    ['192.0.2.2', 'one'],
    ['192.0.2.3', 'two'],
  ] as const)
    send({ ip, headers: { 'x-api-key': key }, attrs: { account: 'acme' } });
  const [account, key] = (await lists()).heaviest.rows;
  expect([account!.label, account!.shared, key!.count, key!.shared]).toEqual(['Acme', true, 2, undefined]);
});

test('remembers a bounded number of the names at one address', async () => {
  const { send, figures } = watch({ limit: 1e6, ...HOURLY }, { label: 'attr:name' });
  for (let i = 0; i < 5000; i++) send({ ip: IP, attrs: { name: `user ${i}` } });
  expect((await figures.seen()).sightings).toHaveLength(9);
});

test('refuses options that cannot do what was meant', () => {
  const { limiter } = watch({ limit: 1, ...HOURLY }, { label: 'attr:name' });
  expect(() => watchFigures(adminOf(limiter), { fleet: true })).toThrow(/"fleet" needs .*redisStore/);
  expect(() => watchFigures(adminOf(limiter), { label: 'attr:other' })).toThrow(/different "label"/);
  const label = (async () => 'Ann') as never;
  expect(() => dashboard(limiter, { authorize: () => true, label })).toThrow(/not async/);
});
