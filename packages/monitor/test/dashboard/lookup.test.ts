import { type LimiterOptions, memoryStore } from 'rate-limiter-kit';
import type { Client } from '../../src/dashboard/protocol';
import { operate } from './operator';
import { call } from './rig';

const SECRET = 'sk-live-4f9a1c0de77b';
const HOURLY = { limit: 5, window: '1h' };
const BY_ACCOUNT = { ...HOURLY, key: 'attr:account' } as const;

test.each(['headers', true] as const)(
  'finds a client by what an operator knows (hashKeys: %p)',
  async (hashKeys) => {
    const { limiter, lookUp } = await operate(
      {
        hashKeys,
        rules: [
          { ...HOURLY, name: 'address' },
          { ...HOURLY, name: 'key', key: 'header:authorization' },
          { ...HOURLY, name: 'user', key: 'attr:user' },
          { ...HOURLY, name: 'export', key: 'attr:user', match: { path: '/export' } },
          { ...HOURLY, name: 'all', key: 'global' },
        ],
      },
      { label: () => 'Ann Ltd' },
    );
    const { results } = await limiter.consume({
      ip: '2001:db8::1',
      headers: { authorization: `Bearer ${SECRET}` },
      attrs: { user: 'ann' },
    });
    const rowsOf = async (client: Client | string) =>
      (await lookUp(client)).rows.map(({ rule, used }) => `${rule} ${used}`);
    const key = { key: results[1]!.key, rule: 'key' };
    for (const client of ['2001:DB8::2', '2001:db8::/56', SECRET, `bearer ${SECRET}`, key, 'ann', 'ann ltd'])
      expect((await rowsOf(client)).sort()).toEqual(['address 1', 'all 1', 'export 0', 'key 1', 'user 1']);
    expect((await lookUp('ltd')).notes[0]).toContain('"Ann Ltd"');
  },
);

test('shows what a customer has used, in their own period, and causes no warning', async () => {
  const monthly = {
    algorithm: 'calendar-window',
    window: 'month',
    key: 'attr:org',
    anchor: 'attr:since',
    cost: 1,
  } as const;
  const { limiter, lookUp, restart } = await operate({
    store: memoryStore({ clock: () => Date.UTC(2030, 0, 1) }),
    rules: [
      { ...monthly, name: 'own', limit: 'attr:quota' },
      { ...monthly, name: 'fixed', limit: 10 },
    ],
  });
  const warnings: unknown[] = [];
  limiter.on('warning', (warning) => warnings.push(warning));
  await limiter.consumeSync({ attrs: { org: 'acme', quota: 'unlimited', since: '2029-05-02' } }).settle(15);
  const fixed = { used: 15, limit: 10, remaining: 0, waitMs: 86_400_000 };
  expect((await lookUp('acme')).rows).toMatchObject([fixed, { used: 15, limit: 'unlimited' }]);
  expect((await (await restart()).lookUp('acme')).rows).toMatchObject([
    fixed,
    { used: 15, state: 'unknown' },
  ]);
  expect(warnings).toEqual([]);
});

test("survives a rule's functions that need a request", async () => {
  const quota = (subject: unknown) => (subject as { attrs: { quota: number } }).attrs.quota;
  const { limiter, lookUp, restart } = await operate({
    limit: quota,
    window: (subject) => quota(subject) * 60_000,
    key: 'attr:user',
  });
  limiter.consumeSync({ attrs: { user: 'ann', quota: 4 } });
  expect((await lookUp('ann')).rows).toMatchObject([{ limit: 4, remaining: 3 }]);
  await limiter.block('ann', '1h');
  expect(await (await restart()).verdict('ann')).toMatch(
    /^Refused by a block under "default" for another 1h/,
  );
});

describe('a block that would not work', () => {
  test.each([
    ['an API key where rules count by account', BY_ACCOUNT, SECRET, /^Nothing is stored/],
    ['a range', HOURLY, '192.0.2.0/24', /range of addresses.*deny list/],
  ])('is not offered for %s', async (_, options, text, why) => {
    const { limiter, lookUp, answers } = await operate(options);
    await limiter.consume({ ip: '192.0.2.1', headers: { 'x-api-key': SECRET }, attrs: { account: 'acme' } });
    expect(await lookUp(text)).toMatchObject({ verdict: { text: expect.stringMatching(why) }, rows: [] });
    expect(JSON.stringify(answers)).not.toContain(text);
  });

  test.each([
    [{ mode: 'shadow' }, /shadow rule refuses nobody/],
    [{ exempt: ['192.0.2.0/24'] }, /exempt list/],
    [{ deny: ['192.0.2.0/24'] }, /deny list/],
  ])('is not set with %j', async (options, why) => {
    const { limiter, act } = await operate({ ...HOURLY, ...options } as LimiterOptions);
    for (const client of ['192.0.2.1', { key: '192.0.2.1', rule: 'default' }])
      expect((await act('block', client)).text).toMatch(new RegExp(`^Nothing changed.*${why.source}`));
    expect(await limiter.blocked()).toEqual([]);
  });
});

test('blocks an address or a key that it has not seen, and says so', async () => {
  const { limiter, act, verdict } = await operate({
    rules: [
      { ...HOURLY, name: 'address' },
      { ...BY_ACCOUNT, name: 'account' },
      { ...HOURLY, name: 'key', key: 'header:x-api-key' },
    ],
  });
  expect(await verdict(SECRET)).toMatch(/^Nothing is stored/);
  expect((await act('block', SECRET)).text).toMatch(/every request with this x-api-key header.*under "key"/);
  expect((await act('block', '192.0.2.1')).text).toMatch(/under "address"/);
  expect(await limiter.consume({ ip: '192.0.2.2', headers: { 'x-api-key': SECRET } })).toMatchObject({
    reason: 'blocked',
  });
  expect(await limiter.consume({ ip: '192.0.2.1' })).toMatchObject({ reason: 'blocked' });
  expect(await limiter.blocked()).toHaveLength(2);
});

test('shows a bounded number of the clients at an address, with the refused one first', async () => {
  const rules = [
    { name: 'address', limit: 999, window: '1h' },
    { ...BY_ACCOUNT, name: 'account' },
  ];
  const { limiter, lookUp } = await operate({ rules });
  const send = (account: string) => limiter.consumeSync({ ip: '192.0.2.1', attrs: { account } });
  for (let i = 0; i < 6; i++) send('early');
  for (let i = 0; i < 300; i++) send(`account${i}`);
  const { verdict, seen, rows } = await lookUp('192.0.2.1');
  expect(verdict.text).toMatch(/more than 10 clients.*early: Refused by "account"/);
  expect([seen.length, rows.length, rows[0]!.key, rows.at(-1)!.users.length]).toEqual([10, 11, 'early', 6]);
});

test('finds a client by a part of a combined key, and not its neighbour', async () => {
  const { limiter, lookUp } = await operate({ ...HOURLY, key: ['ip', 'attr:user'] });
  for (const user of ['ann', 'anna']) limiter.consumeSync({ ip: '192.0.2.1', attrs: { user } });
  expect((await lookUp('ann')).rows).toMatchObject([{ key: '["192.0.2.1","ann"]' }]);
  expect((await lookUp('192.0.2.1')).seen).toHaveLength(2);
  expect((await lookUp('an')).rows).toEqual([]);
});

describe('the lookup function', () => {
  test('leads from an API key to its account, even an idle one', async () => {
    const lookup = (text: string) => (text === SECRET ? { attrs: { account: 'acme' } } : undefined);
    const { limiter, act, verdict } = await operate(BY_ACCOUNT, { lookup });
    expect(await act('block', SECRET)).toMatchObject({ tone: 'good' });
    expect(await limiter.blocked()).toMatchObject([{ key: 'acme' }]);
    expect(await verdict('other')).toMatch(/^Nothing is stored/);
  });

  test('may give the key as a string', async () => {
    const { lookUp } = await operate(BY_ACCOUNT, { lookup: () => 'acme' });
    expect((await lookUp('ann@example.com')).rows).toMatchObject([{ key: 'acme', state: 'within' }]);
  });

  test.each([
    (text: string) => text,
    (text: string) => ({ key: text }),
    (text: string) => ({ attrs: { account: text } }),
    (text: string) => ({ attrs: { account: text, plan: 'free' } }),
  ])('cannot make a key of a secret by copying it: %s', async (lookup) => {
    const { lookUp } = await operate(BY_ACCOUNT, { lookup });
    expect((await lookUp(SECRET)).rows).toEqual([]);
  });

  test('may fail, which is told without the text', async () => {
    const warn = jest.spyOn(process, 'emitWarning').mockImplementation();
    const { lookUp, answers } = await operate(BY_ACCOUNT, {
      lookup: (text) => Promise.reject(new Error(`No row for ${text}`)),
    });
    for (let i = 0; i < 2; i++) expect((await lookUp(SECRET)).notes[0]).toMatch(/lookup function failed/);
    expect(warn.mock.calls).toEqual([
      [expect.stringContaining('No row for'), expect.objectContaining({ code: 'LOOKUP_FAILED' })],
    ]);
    expect(JSON.stringify([answers, warn.mock.calls])).not.toContain(SECRET);
  });
});

test('lists the longest blocks, and counts them all', async () => {
  const { limiter, ask } = await operate(HOURLY);
  for (let i = 1; i <= 150; i++) await limiter.block(`user${i}`, i * 60_000);
  const { total, rows } = await ask({ action: 'blocks' });
  expect([total, rows.length, rows[0].key]).toEqual([150, 100, 'user150']);
});

test('lists a bounded number of overrides, and finds any of them', async () => {
  const { limiter, ask } = await operate({ ...BY_ACCOUNT, overrides: true });
  await limiter.override({ rule: 'default', allClients: true, limit: 1 });
  await Promise.all(
    Array.from({ length: 300 }, (_, i) =>
      limiter.override({ rule: 'default', subject: `org-${i}-`, limit: i }),
    ),
  );
  const { total, rows } = await ask({ action: 'overrides', search: '' });
  expect([total, rows.length, rows[0].key]).toEqual([301, 100, null]);
  expect(await ask({ action: 'overrides', search: 'org-7-' })).toMatchObject({
    matched: 1,
    rows: [{ limit: 7 }],
  });
});

test('names what is wrong with an override', async () => {
  const override = { action: 'override', rule: 'default', key: null, limit: 1 } as const;
  await call((await operate(HOURLY)).url, override).expect(400, /overrides: true/);
  const { url } = await operate({ ...HOURLY, overrides: true });
  await call(url, override, 'GET').expect(405);
  await call(url, { ...override, limit: -1 }).expect(400, /limit/);
  await call(url, { ...override, duration: 'soon' }).expect(400, /duration/);
});
