import { createLimiter, type LimiterOptions } from 'rate-limiter-kit';
import { dashboard } from 'rate-limiter-kit/dashboard';
import { adminOf } from '../../../limiter/src/admin/admin';
import { type FiguresOptions, watchFigures } from '../../src/dashboard/figures';
import { LONGEST_LABEL } from '../../src/dashboard/figures/labels';
import { MOST_LABELS } from '../../src/dashboard/figures/recorder';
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

test('a flood is labelled sparingly, and hides neither a heavy client nor a refused one', async () => {
  const label = jest.fn(({ attrs }) => `Name of ${attrs.user}`);
  const { figures, send } = watch({ limit: 50, key: 'attr:user', ...HOURLY }, { label });
  send({ attrs: { user: 'early' } }, 51);
  expect(label).toHaveBeenCalledTimes(1);
  for (let i = 0; i < 20_000; i++) send({ attrs: { user: `once-${i}` } });
  send({ attrs: { user: 'late' } }, 40);
  expect(label.mock.calls.length).toBeLessThanOrEqual(MOST_LABELS + 1);
  const { heaviest } = (await figures.read('5m', 9999)).clients;
  expect(heaviest).toMatchObject({ approximate: true, rows: { length: MOST_ROWS } });
  expect(heaviest.rows.slice(0, 2).map((row) => row.label)).toEqual(['Name of early', 'Name of late']);
  expect((await figures.findClients({ label: 'name of early' })).clients).toMatchObject([{ refused: true }]);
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
  const { figures, send, lists } = watch({ rules } as LimiterOptions);
  for (let i = 0; i < 60; i++)
    send({ ip: IP, headers: { 'x-api-key': `key${i}` }, attrs: { account: `a${i}` } });
  const { rows, clients } = (await lists()).heaviest;
  expect([clients, ...rows.slice(0, 3).map(({ key }) => key)]).toEqual([61, IP, 'a0', 'a1']);
  expect(await figures.findClients({ keys: [IP] })).toMatchObject({ clients: { length: 50 }, more: true });
});

test('a long label is cut', async () => {
  const { send, lists } = watch({ limit: 1, ...HOURLY }, { label: () => '😀'.repeat(5000) });
  send('ann');
  expect((await lists()).heaviest.rows[0]!.label).toBe(`${'😀'.repeat(LONGEST_LABEL / 2 - 1)}…`);
});

test('finds a client by a part of its key, with its latest terms, and not under the label of its neighbour', async () => {
  const limit = { by: 'plan', values: { free: 5, paid: 50 } };
  const { figures, send } = watch(
    {
      rules: [
        { name: 'address', limit: 99, ...HOURLY },
        { name: 'pair', limit, key: ['ip', 'attr:user'], ...HOURLY },
      ],
    },
    { label: 'attr:name' },
  );
  send({ ip: IP, attrs: { user: 'ann', name: 'Ann', plan: 'free' } });
  send({ ip: IP, attrs: { user: 'anna', name: 'Bob', plan: 'free' } });
  nowMs += 600_000;
  send({ ip: IP, attrs: { user: 'ann', name: 'Ann', plan: 'paid' } });
  const ann = { label: 'Ann', atMs: nowMs, counters: [{ key: IP }, { key: `["${IP}","ann"]`, limit: 50 }] };
  expect((await figures.findClients({ keys: ['ann'] })).clients).toMatchObject([ann]);
  expect((await figures.findClients({ keys: [IP] })).clients).toMatchObject([ann, { label: 'Bob' }]);
  expect((await figures.findClients({ keys: ['an'], label: '' })).clients).toEqual([]);
});

test('refuses options that cannot do what was meant', () => {
  const { limiter } = watch({ limit: 1, ...HOURLY }, { label: 'attr:name' });
  expect(() => watchFigures(adminOf(limiter), { fleet: true })).toThrow(/"fleet" needs .*redisStore/);
  expect(() => watchFigures(adminOf(limiter), { label: 'attr:other' })).toThrow(/different "label"/);
  const label = (async () => 'Ann') as never;
  expect(() => dashboard(limiter, { authorize: () => true, label })).toThrow(/not async/);
});
