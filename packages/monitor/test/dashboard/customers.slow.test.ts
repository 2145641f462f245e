// What support staff do with one customer, under a rule by API key, one by address and one by organisation.
import { createServer } from 'node:http';
import type { Page } from 'playwright-core';
import type { LimiterOptions } from 'rate-limiter-kit';
import { dashboard } from 'rate-limiter-kit/dashboard';
import { useRedis } from '../../../../test/support/store-kinds';
import { busyApp } from '../busy-app';
import { act, lookUp, open, rowOf, sees } from './chromium';
import { type DashboardOptions, listen, serve } from './rig';

const redis = useRedis();
const IP = '192.0.2.1';
const [A, B] = ['sk-live-aaaa-4f9a1c0de77b', 'sk-live-bbbb-9d2c77b01c55'];
const HOURLY = { window: '1h', algorithm: 'sliding-log' } as const;
const BY_PLAN = { by: 'plan', values: { free: 3, paid: 100 } };
const rulesWith = (limit: unknown) => [
  { name: 'address', limit: 1000, ...HOURLY },
  { name: 'org', key: 'attr:org', limit: 1000, ...HOURLY },
  { name: 'key', key: 'header:x-api-key', limit, ...HOURLY },
];

const subject = (key: string, { plan = 'free', path = '/', org = 'acme' } = {}) => ({
  ip: IP,
  path,
  headers: { 'x-api-key': key },
  attrs: { org, plan, name: key === A ? 'Ann' : 'Bob' },
});

async function app(options: object = {}, others: Omit<DashboardOptions, 'authorize'> = {}) {
  const all = { rules: rulesWith(3), overrides: true, storeTimeout: '10s', ...options } as LimiterOptions;
  const served = await serve(all, undefined, { label: 'attr:name', ...others });
  /** Gives whether the last one was admitted. */
  async function send(key: string, times = 1, details = {}) {
    let allowed = false;
    for (let i = 0; i < times; i++) ({ allowed } = await served.limiter.consume(subject(key, details)));
    return allowed;
  }
  return { ...served, send };
}

async function pageOn(url: string, text: string) {
  const { page } = await open(url);
  await lookUp(page, text);
  return page;
}

const verdictOf = (page: Page) => page.innerText('.verdict');

test("an address shows both of its clients, with the first one's refusal and wait", async () => {
  const { url, send } = await app();
  await send(A, 4);
  await send(B);
  const page = await pageOn(url, IP);
  expect(await verdictOf(page)).toMatch(
    /2 clients were seen here. Ann: Refused by "key" for another (1h|59m)/,
  );
  await sees(page, '#seen tr', /Ann.*key · over the limit.*Refused by "key"/);
  await sees(page, '#seen tr', /Bob.*No refusal.*Every rule was checked/);
  await sees(
    page,
    '#stored tr',
    /address.*shared.*Seen here: (Ann, Bob|Bob, Ann).*Covers everyone at this address/,
  );
});

test('a refusal by the rule of one path stays in view after a request to another', async () => {
  const exports = { name: 'export', key: 'attr:org', limit: 1, ...HOURLY, match: { path: '/export' } };
  const { url, send } = await app({ rules: [...rulesWith(9), exports] });
  await send(A, 2, { path: '/export' });
  expect(await send(A)).toBe(true);
  const page = await pageOn(url, A);
  expect(await verdictOf(page)).toMatch(/^Refused by "export" \(.*\/export\) for another (1h|59m)/);
  await sees(page, '#stored tbody tr:first-child', /export.*Refuses.*has room in/);
});

test.each([
  ['the whole subject', (text: string) => ({ headers: { 'x-api-key': text }, attrs: { org: 'acme' } })],
  ['only the organisation', () => ({ attrs: { org: 'acme' } })],
])('with a lookup function that gives %s, a colleague who sent last does not stand in', async (_, lookup) => {
  const { url, send } = await app({}, { lookup });
  await send(A, 4);
  await send(B);
  const page = await pageOn(url, A);
  expect(await verdictOf(page)).toMatch(/^Refused by "key"/);
  expect(await page.innerText('#seen')).not.toContain('Bob');
  await lookUp(page, B);
  await sees(page, '.verdict.good', 'Every rule was checked');
});

test("a block from the row with a customer's name reaches nobody else, and a shared row has no name", async () => {
  const { url, send } = await app({ rules: rulesWith(100) });
  await send(B, 2, { org: 'globex' });
  await send(A, 60);
  const { page } = await open(url);
  await sees(page, '#heaviest tbody tr:first-child', /^192.0.2.1 sharedaddress62$/);
  await page.locator('#heaviest button', { hasText: 'Ann' }).first().click();
  await page.locator('#stored button', { hasText: 'Block…' }).first().click();
  await page.click('dialog button.danger');
  await sees(page, '#outcome', 'Blocked');
  // Nor a colleague who had sent nothing yet.
  expect(await send('sk-live-cccc-1b7e30aa92f4')).toBe(true);
  expect([await send(B, 1, { org: 'globex' }), await send(A)]).toEqual([true, false]);

  await sees(page, '#heaviest tbody tr:first-child', /^192.0.2.1 sharedaddress65$/);
  await rowOf(page, 'address').getByText('Block…').click();
  await sees(page, 'dialog', /This covers everyone at this address. Seen here: (Ann, Bob|Bob, Ann)/);
  await page.click('dialog button.danger');
  await sees(page, '#outcome', 'Blocked everyone at this address');
  expect(await send(B, 1, { org: 'globex' })).toBe(false);
});

test.each([['attr:name' as const], [undefined]])(
  'the row of 63 is marked as shared (label: %s)',
  async (label) => {
    const { url, send } = await app({ rules: rulesWith(100) }, { label });
    await send(B, 2);
    await send(A, 60);
    await send(B);
    const { page } = await open(url);
    await sees(page, '#heaviest tbody tr:first-child', /^acme sharedorg63$/);
    await lookUp(page, 'acme');
    await sees(page, '#stored tr', /org.*shared.*Covers all of acme/);
    await sees(page, '#stored tr', /address192.0.2.1 shared/);
  },
);

test('a look-up by address offers to reset the counter that refuses, and tells if another was reset', async () => {
  const { url, send } = await app();
  await send(A, 4);
  await send(B);
  const page = await pageOn(url, IP);
  await act(page, 'address', 'Reset');
  await sees(page, '#outcome.delayed', /for everyone at this address.*still refused by "key"/);
  await sees(page, '#stored tbody tr.cause:first-child', /^key.*Ann/);
  await act(page, 'key', 'Reset');
  await sees(page, '#outcome.good', 'The count under "key" starts again');
  expect(await send(A)).toBe(true);
});

test('an override from the heaviest list opens on the rule that refuses, even between two refusals', async () => {
  let nowMs = Date.now();
  const burst = { name: 'key', key: 'header:x-api-key', algorithm: 'token-bucket', limit: 3, window: '3s' };
  const { url, send } = await app({
    store: redis.create(() => nowMs),
    rules: [...rulesWith(0).slice(0, 2), burst],
  });
  await send(A, 4);
  nowMs += 1000;
  const { page } = await open(url);
  await page.click('#heaviest button');
  await sees(page, '.verdict.delayed', /^Refused by "key" \d+s ago/);
  await page.locator('#stored button', { hasText: 'Override…' }).first().click();
  await sees(page, 'dialog h2', 'Override under "key"');
  await page.keyboard.type('50');
  await page.keyboard.press('Enter');
  await sees(page, '#outcome', 'The limit of "key" is 50');
  expect(await send(A, 5)).toBe(true);
});

test('a customer who is shed is said to be, also when looked up by a key that the option does not use', async () => {
  const rules = [...rulesWith(0).slice(0, 2), { name: 'key', key: 'header:x-plan', limit: 9, ...HOURLY }];
  const { limiter, send, hold } = await busyApp({ rules });
  const url = await listen(createServer(dashboard(limiter, { authorize: () => true })));
  await hold();
  expect(await send('acme', A)).toBe(503);
  const page = await pageOn(url, A);
  await sees(page, '.verdict.refused', /^Shed under overload \d+s ago/);
  await sees(page, '#requests', /Refused by a rule 0Shed 1.*Overload \d\d:\d\d:\d\d to/);
});

describe('what this process has not seen', () => {
  const tightOrg = [{ ...rulesWith(0)[1], limit: 1 }, rulesWith(9)[2]];
  /** Another process would not know which rule names this one holds. */
  const beside = (store: ReturnType<typeof redis.create>) => (store.names.clear(), store);

  test('after a restart, the rules whose key is not known are named', async () => {
    const store = redis.create(Date.now);
    const before = await app({ store, rules: tightOrg });
    expect(await before.send(A, 2)).toBe(false);
    await before.limiter.close();
    const page = await pageOn((await app({ store, rules: tightOrg })).url, A);
    await sees(page, '.verdict.delayed', 'It has room now under "key". Unknown: its key under "org".');
  });

  test.each([
    [true, /Ann: Refused by "org"/],
    [false, /Unknown: what other processes have seen of it/],
  ])('another process refuses (fleet: %p)', async (fleet, verdict) => {
    const store = redis.create(Date.now);
    const rules = [{ ...tightOrg[0], limit: 2 }, tightOrg[1]];
    const here = await app({ store, rules }, { fleet });
    const there = await app({ store: beside(store), rules }, { fleet });
    await here.send(A, 1, { org: 'first' });
    expect(await there.send(A, 3)).toBe(false);
    await there.limiter.close();
    await sees(await pageOn(here.url, A), '.verdict', verdict);
  });

  test('a plan that has changed is learnt from the lookup function, or else said to be unknown', async () => {
    const { url, send, limiter } = await app({ rules: rulesWith(BY_PLAN) });
    const lookup = (text: string) => subject(text, { plan: 'free' });
    const informed = await listen(createServer(dashboard(limiter, { authorize: () => true, lookup })));
    await send(A, 5, { plan: 'paid' });
    await sees(
      await pageOn(url, A),
      '.verdict.delayed',
      /Unknown: whether its limit under "key" has changed/,
    );
    await sees(await pageOn(informed, A), '.verdict.refused', /^Refused by "key"/);
  });
});
