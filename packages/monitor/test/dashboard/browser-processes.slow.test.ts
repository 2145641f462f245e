import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import type { Page } from 'playwright-core';
import request from 'supertest';
import { RedisServer } from '../../../../scripts/redis-server';
import { until } from '../../../../test/support/until';
import { CALL_HEADER } from '../../src/dashboard/protocol';
import { act, lookUp, open as openAt, poll, rowOf, sees, submit } from './chromium';
import { call } from './rig';

let redis: RedisServer;
let children: ChildProcess[];
/** Requests go to the first process, and most pages come from the second. */
let origins: string[];

beforeAll(async () => {
  redis = await RedisServer.start();
  children = [0, 1].map(() =>
    fork(join(__dirname, 'browser-apps.ts'), [`${redis.port}`], {
      cwd: join(__dirname, '../../../..'),
      execArgv: ['--no-warnings', '--import', 'tsx', '--require', './scripts/embed-require.cjs'],
    }),
  );
  origins = await Promise.all(
    children.map(async (child) => `http://127.0.0.1:${(await once(child, 'message'))[0]}`),
  );
  // The fleet's figures take a few seconds to arrive, so the tests that need them share one wait.
  await sendMany(6, '/plans', { key: PAID });
  for (let i = 1; i <= 28; i++)
    await sendMany(2, '/accounts', { ip: `198.51.100.${i}`, key: `sk-free-org${i}-9d2c`, process: i % 2 });
}, 120_000);

afterAll(async () => {
  await Promise.all(children.map((child) => (child.kill(), once(child, 'exit'))));
  await redis.stop();
});

const PAID = 'sk-paid-<i>acme-4f9a1c0de77b';
type Sender = { key?: string; ip?: string; process?: number };

async function send(path: string, { key, ip = '192.0.2.1', process = 0 }: Sender = {}) {
  const headers = { 'x-forwarded-for': ip, ...(key && { 'x-api-key': key }) };
  return (await request(origins[process]!).get(path).set(headers)).status;
}

async function sendMany(count: number, path: string, sender?: Sender) {
  for (let i = 0; i < count; i++) await send(path, sender);
}

const open = (app: string, process = 1, options = {}) =>
  openAt(`${origins[process]}/${app}/dashboard`, options);

async function expectNowhere(page: Page, secret: string) {
  const client = new Redis(redis.port, '127.0.0.1');
  const stored: unknown[] = [];
  for (const key of await client.keys('*')) {
    const read = { string: ['get'], hash: ['hgetall'], zset: ['zrange', 0, -1] }[await client.type(key)];
    stored.push(key, read && (await client.call(read[0] as string, key, ...read.slice(1))));
  }
  client.disconnect();
  const inBrowser = await page.evaluate(
    "[location.href, { ...localStorage }, { ...sessionStorage }, document.cookie, document.getElementById('client').value]",
  );
  expect(JSON.stringify([stored, inBrowser, await page.content()])).not.toContain(secret);
}

test('tells the true state under a cost, without a key, under a combined key and under a global rule', async () => {
  await sendMany(2, '/kinds/tokens', { key: 'sk-free-tok-1' });
  await sendMany(2, '/kinds/keyed', { ip: '192.0.2.7' });
  await sendMany(2, '/kinds/login', { key: 'sk-free-ann-1' });
  const { page, errors } = await open('kinds', 0);
  for (const [text, rule, sender] of [
    ['tok', 'tokens', { key: 'sk-free-tok-1' }],
    ['192.0.2.7', 'keyed', { ip: '192.0.2.7' }],
    ['ann', 'login', { key: 'sk-free-ann-1' }],
  ] as const) {
    await lookUp(page, text);
    await sees(page, '.verdict.refused', new RegExp(`Refused by "${rule}".*for another`));
    await act(page, rule, 'Reset');
    await sees(page, '#outcome', `The count under "${rule}" starts again from zero`);
    expect(await send(`/kinds/${rule}`, sender)).toBe(200);
  }
  await lookUp(page, 'nobody');
  await sees(page, '.verdict', 'Nothing is stored under this text');
  await act(page, 'keyed', 'Reset');
  await sees(page, '#outcome', 'Nothing was counted');

  // The open look-up follows the store by itself.
  await send('/kinds/everyone');
  await sees(page, '.verdict.refused', /Every client is refused by "everyone".*for another/);
  expect(errors).toEqual([]);
});

test("blocks a paid customer's key for an hour, only as its hash, and unblocks it", async () => {
  const key = 'sk-paid-globex-77b01c';
  await sendMany(3, '/daily', { key });
  const { page, urls } = await open('daily');
  await lookUp(page, key);
  await sees(page, '#standing', '2 of 5 left');

  let answer = () => {};
  const answered = new Promise<void>((resolve) => (answer = resolve));
  await page.route('**/*', (route) =>
    route.request().method() === 'POST' ? answered.then(() => route.continue()) : route.continue(),
  );
  await act(page, 'daily', 'Block');
  await sees(page, '#outcome.busy', 'Working…');
  answer();
  await sees(page, '#outcome.good', 'for 1 hour under "daily".');
  await sees(page, '.verdict', /for another (1h|59m \d+s)\.$/);
  await sees(page, '#blocks', /daily.*(1h|59m)/);
  expect(await send('/daily', { key })).toBe(429);
  await expectNowhere(page, key);
  expect([...urls].join()).not.toContain(key);

  await page.click('text=Search the whole store');
  await sees(page, '#blocks-outcome', 'found 1 block in the whole store');
  await page.click('#blocks button.small');
  await sees(page, '#blocks-outcome.good', 'is lifted, and the counts are kept');
  await sees(page, '#standing', /Has room 2 of 5 left/);
  await until(async () => (await send('/daily', { key })) === 200);
});

test('says why a block would not work', async () => {
  const { page } = await open('accounts');
  for (const [text, why] of [
    ['sk-free-org1-9d2c', 'Nothing is stored'],
    ['198.51.100.0/24', 'a range of addresses'],
  ]) {
    await lookUp(page, text!);
    await sees(page, '.verdict', why!);
    expect(await page.isVisible('#stored')).toBe(false);
  }
  await lookUp(page, '192.0.2.200');
  await sees(page, '.verdict', 'exempt list');
  expect(await rowOf(page, 'trial').locator('button').allInnerTexts()).toEqual(['Reset…']);
  await sees(page, '#blocks', 'Nobody is blocked');
  await expectNowhere(page, 'sk-free-org1-9d2c');
});

test('counts the clients of a shadow rule over the fleet, and shows them all', async () => {
  const { page } = await open('accounts');
  await sees(page, '#scope', '2 processes are reporting');
  await sees(page, '#shadow', '28 keys');
  await sees(page, '#totals', 'Would refuse28');
  await sees(page, '#charts', 'Would refuse 28');
  expect(await page.locator('#shadow tbody tr').count()).toBe(10);
  await page.click('#shadow button.link');
  await sees(page, '#shadow', 'Show fewer');
  expect(await page.locator('#shadow td.number').allInnerTexts()).toEqual(Array(28).fill('1'));
});

test("finds an API key's plan and wait on another process, and overrides its limit there", async () => {
  const { page, errors } = await open('plans');
  await sees(page, '#refused', /<i>acme.*api · over the limit/);
  await lookUp(page, PAID);
  await sees(page, '.verdict', /^Refused by "api" for another/);
  await sees(page, '#standing', '0 of 5 left');

  await act(page, 'api', 'Override', { limit: '1,000', note: '<img src=x> Trial', duration: '7d' });
  await sees(page, '#outcome.good', /The limit of "api" is 1,000 for every request with this.*for 7 days/);
  await sees(page, '#standing', /Has room 995 of 1,000 left.*Overridden/);
  await sees(page, '#overrides', /<i>acme.*<img src=x> Trial/);
  await sees(page, '#rules', 'Overridden for 1 client');
  await until(async () => (await send('/plans', { key: PAID })) === 200);

  await page.click('text=Override for all clients…');
  await submit(page, { limit: '3', duration: '' });
  await sees(page, '#rules', 'Overridden 3 for all clients, no end');
  await page.fill('#overrides [type=search]', 'acme');
  await sees(page, '#overrides', '2 in force, 1 found');
  await page.click('#overrides button.small');
  await sees(page, '#overrides-outcome', 'The override for all clients, 3, applies again');
  await sees(page, '#standing', '0 of 3 left');
  expect(await page.locator('main img, main i').count()).toBe(0);
  await expectNowhere(page, '4f9a1c0de77b');
  expect(errors).toEqual([]);
});

test('keeps the focus when a list reorders, and the period over a reload', async () => {
  await sendMany(2, '/plain', { ip: '192.0.2.1' });
  await send('/plain', { ip: '192.0.2.2' });
  const { page } = await open('plain', 0);
  for (const ip of ['192.0.2.2', '192.0.2.1']) {
    await page.locator('#heaviest button', { hasText: ip }).focus();
    await sendMany(4, '/plain', { ip });
    await poll(page);
    await sees(page, '#heaviest tbody tr:first-child', ip);
    expect(await page.innerText(':focus')).toBe(ip);
  }

  const caption = await page.innerText('#heaviest > p');
  await page.click('[value="24h"]');
  await page.reload();
  await sees(page, '#periods [aria-pressed="true"]', '24 hours');
  await page.locator('#heaviest').waitFor();
  expect(await page.innerText('#heaviest > p')).not.toBe(caption);
});

test('explains a sign-in page that comes back instead of data', async () => {
  const { page } = await open('plain');
  await page.route('**/*', (route) =>
    route.request().headers()[CALL_HEADER]
      ? route.fulfill({ contentType: 'text/html', body: '<h1>Sign in</h1>' })
      : route.continue(),
  );
  await poll(page);
  await sees(page, '#alert', /such as a sign-in page, instead of data.*Reload the page/);
});

test('lists every refusal with its reason, readable and easy to tap at 390 px', async () => {
  await sendMany(2, '/reasons', { ip: '198.151.100.222' });
  await send('/reasons', { ip: '203.0.113.9' });
  const { page } = await open('reasons', 0, { viewport: { width: 390, height: 800 } });
  await sees(page, '#refused tr', /198.151.100.222.*everyone · the limit for everyone is spent/);
  await sees(page, '#refused tr', /203.0.113.9.*on the deny list/);
  await page.locator('#refused button', { hasText: '203.0.113.9' }).click();
  await sees(page, '.verdict', 'on the deny list');
  await page.click('#heaviest button');
  await sees(page, '.verdict', 'Refused by "everyone"');

  expect((await page.locator('#heaviest button').boundingBox())!.height).toBeGreaterThanOrEqual(44);
  expect(
    await page.evaluate("getComputedStyle(document.querySelector('#heaviest .key')).textDecorationLine"),
  ).toBe('underline');
  const mostLines = (selector: string) =>
    page.evaluate(
      `Math.max(...[...document.querySelectorAll('${selector}')].map((each) => each.getClientRects().length))`,
    );
  expect(await mostLines('td .key')).toBe(1);
  expect(await mostLines('td .name')).toBeLessThanOrEqual(2);
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(390);
});

test('notices an outage while no requests arrive, and tells what a block in it did', async () => {
  const ip = '192.0.2.66';
  const { page } = await open('plain');
  await sees(page, '#totals', 'Healthy');
  await redis.kill();
  await sees(page, '#totals', 'Redis storeDown');
  await lookUp(page, ip);
  await act(page, 'address', 'Block');
  await sees(page, '#outcome', /did not confirm the block.*holds only on this process/);
  expect([await send('/plain', { ip, process: 1 }), await send('/plain', { ip })]).toEqual([429, 200]);

  expect(await send('/reasons', { ip })).toBe(503);
  await sees((await open('reasons', 0)).page, '#refused tr', /192.0.2.66.*the store was down/);

  await redis.restart();
  await until(
    async () =>
      (await call(`${origins[1]}/plain/dashboard`, { action: 'overview', period: '5m' })).body.store.healthy,
  );
  await poll(page);
  await sees(page, '#outcome', /^The store is back.*repeat the block/);
  expect(await page.isVisible('#alert')).toBe(false);
});
