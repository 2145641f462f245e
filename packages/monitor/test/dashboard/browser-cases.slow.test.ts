import { createServer } from 'node:http';
import { memoryStore } from 'rate-limiter-kit';
import { dashboard } from 'rate-limiter-kit/dashboard';
import { storedRules } from 'rate-limiter-kit/rules';
import { adminOf } from 'rate-limiter-limiter/admin';
import { CALL_HEADER } from '../../src/dashboard/protocol';
import { standingNotes } from '../../src/dashboard/standing-notes';
import { busyApp } from '../busy-app';
import { failingStores } from '../failing-stores';
import { act, open, sees } from './chromium';
import { cleanups, listen, serve } from './rig';
import { NEEDS_OVERRIDES, push, rulesText } from './stored-rules';
import { allowOutage } from '../../../../test/support/outages';

test('shows unlimited and overdrawn quotas, and refusals by a block', async () => {
  const { limiter, url } = await serve({
    rules: [
      { name: 'open', limit: 'unlimited', window: '1h', cost: 1 },
      { name: 'small', limit: 10, window: '1h', cost: 1 },
    ],
  });
  await limiter.consumeSync('acme').settle(1500);
  await limiter.block('ann', '1h');
  limiter.consumeSync('ann');
  const { page, errors } = await open(url);
  await sees(page, '#totals', '1 blocked or locked out');
  await page.fill('#client', 'acme');
  await page.keyboard.press('Enter');
  await sees(page, '#standing tr', /open.*Has room 1,500 used, unlimited/);
  await sees(page, '#standing tr', /small.*0 of 10 left, 1,500 used/);
  expect(await page.innerText('main')).not.toMatch(/NaN|null|∞/);
  expect(errors).toEqual([]);
});

test('shows any key or rule name as text, within the width of a phone', async () => {
  const name = `<i>${'n'.repeat(150)}</i>`;
  const { limiter, url } = await serve({ name, limit: 1, window: '1h', blockFor: '1h' });
  const markup = '</script><img src=x onerror=alert(1)>';
  const long = 'k'.repeat(10_000);
  for (const key of [markup, 'a\u202eb\0\n\ud800', 'w'.repeat(128), long])
    for (let i = 0; i < 2; i++) limiter.consumeSync(key);
  const { page, errors } = await open(url, { viewport: { width: 360, height: 700 } });
  await sees(page, '#blocks', markup);
  const escaped = 'a\\u{202e}b\\u{0}\\u{a}\\u{d800}';
  await page.locator('#refused button', { hasText: escaped }).click();
  await sees(page, '#standing', 'Blocked');
  await page.fill('#client', long);
  await page.keyboard.press('Enter');
  await sees(page, '#standing', '~h:');
  await sees(page, '#standing', 'Blocked');
  expect(await page.locator('main img, main i').count()).toBe(0);
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(360);
  expect(errors).toEqual([]);
});

test('a page of another origin can neither change nor frame it', async () => {
  const { limiter, url } = await serve({ limit: 1, window: '1h' });
  const other = await listen(
    createServer((_, res) =>
      res.setHeader('content-type', 'text/html').end(`<iframe src="${url}"></iframe>`),
    ),
  );
  const { page } = await open(other);
  const block = JSON.stringify({
    action: 'block',
    client: { text: 'ann' },
    rule: 'default',
    key: 'ann',
    duration: '1h',
  });
  for (const mode of ['cors', 'no-cors']) {
    const init = JSON.stringify({ method: 'POST', mode, headers: { [CALL_HEADER]: block } });
    await page.evaluate(`fetch('${url}', ${init}).catch(() => {}).then(() => {})`);
  }
  expect(await limiter.blocked()).toEqual([]);
  expect(await page.frameLocator('iframe').locator('#totals').count()).toBe(0);
});

test.each(failingStores)(
  'names $name, blocks and resets in it, and keeps its figures through an outage and a lost server',
  async ({ name, start, cause }) => {
    allowOutage();
    const { store, fail, stop } = await start();
    cleanups.push(stop);
    const { limiter, server, url } = await serve({
      limit: 2,
      window: '1h',
      store,
      storeTimeout: '2s',
    });
    limiter.on('storeError', () => undefined);
    await limiter.consume('ann');
    const { page } = await open(url);
    await sees(page, '#totals', 'ms a call');
    await page.click('#heaviest button');
    await sees(page, '#standing', '1 of 2 left');

    await sees(page, '#totals', `${name} storeHealthy`);
    await act(page, 'default', 'Block');
    await sees(page, '#blocks', 'ann');
    expect(await limiter.peek('ann')).toMatchObject({ allowed: false, degraded: false });
    await act(page, 'default', 'Reset');
    await sees(page, '#standing', '2 of 2 left');
    expect(await limiter.blocked()).toEqual([]);

    await fail();
    for (let i = 0; i < 5; i++) await limiter.consume('ann');
    await page.click('[value="1h"]');
    await sees(page, '#live', 'Store down');
    await sees(page, '#totals', '5 decided without it');
    await sees(page, '#blocks', 'cannot be listed');
    await page.click('#heaviest button');
    await sees(page, '#standing', 'store is unreachable');
    await act(page, 'default', 'Block');
    await sees(page, '#outcome.delayed', cause);
    await sees(page, '#totals', `${name} storeDown`);
    expect(new Set((await page.innerText('body')).match(/Redis|PostgreSQL|SQLite/g))).toEqual(
      new Set([name]),
    );

    server.close().closeAllConnections();
    await page.click('[value="5m"]');
    await sees(page, '#alert', 'The server does not answer');
    await sees(page, '#totals', `${name} storeUnknown`);
    await sees(page, '#heaviest', 'ann');
  },
);

test('shows the overload card and who was shed, for a limiter with no rules', async () => {
  const { limiter, send, hold } = await busyApp();
  const url = await listen(createServer(dashboard(limiter, { authorize: () => true, label: 'attr:name' })));
  await hold();
  for (const plan of ['paid', 'free', 'free']) await send('acme', plan);
  const { page, errors } = await open(url, { viewport: { width: 390, height: 800 } });
  await sees(page, '#overload', /Current limit1at once.*Queue0.*period3.*1\shigh · 0\snormal · 2\slow/);
  await sees(page, '#refused', 'acme <b>Inc. acmeshed under overload');
  for (const part of ['#heaviest', '#shadow', '#manage']) expect(await page.isVisible(part)).toBe(false);
  await page.click('#refused button');
  await sees(page, '.verdict', 'Shed under overload');
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(390);
  expect(errors).toEqual([]);
});

test('shows the version in force, its history as text, a lag and a skipped rule', async () => {
  const store = memoryStore();
  const markup = '<img src=x onerror=alert(1)>';
  await push(store, rulesText(5), `<i>ann</i>`, markup);
  const { limiter, url } = await serve({ store, rules: await storedRules({ store, name: 'api' }) });
  limiter.on('warning', () => undefined);
  standingNotes.set(adminOf(limiter), () =>
    limiter.rules[0]!.limit === 5 ? ['Rule "login" is skipped here.'] : [],
  );
  for (let i = 0; i < 8; i++) limiter.consumeSync('ann');
  await push(store, NEEDS_OVERRIDES, 'bob', 'Open up');
  const { page, errors } = await open(url);
  await sees(page, '#live', 'Rules version 1');
  await sees(page, '#skipped', 'Rule "login" is skipped here.');
  await sees(page, '#versions tr', /1 In force.*<i>ann<\/i><img src=x/);
  await sees(page, '#requests', /Rules changed .* to v2/);
  await sees(page, '#lagging', new RegExp(`behind version 2.*pid ${process.pid} on .* runs version 1`));
  await push(store, rulesText(9));
  await sees(page, '#live', 'Rules version 3');
  expect(await page.locator('#lagging, #skipped, main img, main i').count()).toBe(0);
  expect(errors).toEqual([]);
}, 60_000);
