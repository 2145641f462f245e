import { pathToFileURL } from 'node:url';
import { type Browser, chromium, type Page } from 'playwright-core';
import { ensureProgram } from '../../../scripts/programs';
import { rateLimiter } from './command-line';
import { scratchFolder } from './scratch';

const chromiumPath = ensureProgram('chromium');

const save = scratchFolder();
const MARKUP = `</script><img src=x onerror="document.title='hit'">&amp;`;
const USER = `${MARKUP}\u202e${'w'.repeat(60)}`;

let browser: Browser;
let address: string;

beforeAll(async () => {
  const rules = [
    { name: MARKUP, limit: 5, window: '1m', key: 'attr:user' },
    { name: 'trial', limit: 2, window: '1m', mode: 'shadow' },
    { name: 'unused', limit: 2, window: '1m', match: { path: '/none' } },
  ];
  const lines = Array.from({ length: 12 }, (_, i) =>
    JSON.stringify({
      time: 1_700_000_000_000 + i * 1000,
      remote_addr: '192.0.2.1',
      request: 'GET / HTTP/1.1',
      who: USER,
    }),
  );
  const log = save([...lines, 'junk'].join('\n'), '<b>.log');
  const report = save('', 'report.html');
  const flags = ['--rules', save({ rules }), '--field', 'attr:user=who', '--compare', '--html', report];
  expect(await rateLimiter(['replay', log, ...flags])).toMatchObject({ code: 0 });
  address = pathToFileURL(report).href;
  browser = await chromium.launch({ executablePath: chromiumPath });
});
afterAll(() => browser?.close());

/** For each chart, whether any pixel has this colour of the theme. */
function painted(page: Page, tone: string) {
  return page.$$eval(
    'canvas',
    (canvases, name) =>
      canvases.map((canvas) => {
        const hex = getComputedStyle(canvas).getPropertyValue(`--${name}`).trim();
        const { data } = canvas.getContext('2d')!.getImageData(0, 0, canvas.width, canvas.height);
        const view = new DataView(data.buffer);
        return data.some((_, i) => i % 4 === 0 && view.getUint32(i) >>> 8 === parseInt(hex.slice(1), 16));
      }),
    tone,
  );
}

test.each([
  ['light', 1200, 'rgb(246, 247, 249)'],
  ['dark', 360, 'rgb(13, 16, 22)'],
] as const)(
  'in %s at %i pixels, it draws, fits, loads nothing and shows text as text',
  async (colorScheme, width, background) => {
    const page = await browser.newPage({ colorScheme, viewport: { width, height: 800 } });
    const events: string[] = [];
    page.on('request', (request) => events.push(request.url()));
    page.on('console', (message) => message.type() === 'error' && events.push(message.text()));
    page.on('pageerror', (error) => events.push(error.message));
    await page.goto(address);

    expect(await page.locator('.totals .figure').allTextContents()).toEqual(['12', '5', '7', '0']);
    expect(await page.locator('.rule h2').allTextContents()).toEqual([MARKUP, 'trial', 'unused']);
    expect(await page.locator('.key').first().textContent()).toBe(USER.replace('\u202e', '\\u{202e}'));
    const cautions = await page.locator('.cautions li').allTextContents();
    expect(cautions.filter((text) => text.includes('unreadable'))).toEqual([
      expect.stringContaining('<b>.log: 1 unreadable line, the first at line 13.'),
    ]);
    expect(cautions).toContainEqual(expect.stringContaining('"unused" matched no request'));
    expect(await page.locator('.refusals').first().locator('time').allTextContents()).toEqual([
      '2023-11-14 22:13:25',
      '2023-11-14 22:13:31',
    ]);
    expect(await page.locator('.comparison').first().textContent()).toContain('held the limit');
    expect(await page.locator('.rule').last().textContent()).toContain('applied to no request');
    expect(await page.locator('.comparison').first().locator('tbody tr').count()).toBe(6);
    expect(await page.locator('img, b:not(.legend b)').count()).toBe(0);

    expect(await painted(page, 'refused')).toEqual([true, true, false]);
    expect(await painted(page, 'shadow')).toEqual([false, false, true]);
    const look = await page.evaluate(() => [
      getComputedStyle(document.body).backgroundColor,
      document.documentElement.scrollWidth,
    ]);
    expect(look).toEqual([background, width]);
    expect(events).toEqual([address]);
  },
);

test('prints a long list of refused clients whole, though it scrolls on a screen', async () => {
  const lines = Array.from({ length: 160 }, (_, i) =>
    JSON.stringify({
      time: 1_700_000_000_000 + i,
      remote_addr: `192.0.2.${i >> 1}`,
      request: 'GET / HTTP/1.1',
    }),
  );
  const report = save('', 'long.html');
  const rules = save({ rules: [{ name: 'one', limit: 1, window: '1m' }] });
  expect(
    await rateLimiter(['replay', save(lines.join('\n')), '--rules', rules, '--html', report]),
  ).toMatchObject({ code: 0 });
  const page = await browser.newPage();
  await page.goto(pathToFileURL(report).href);
  const isCut = () => page.$eval('.refusals .scroll', (list) => list.scrollHeight > list.clientHeight);
  expect([await page.locator('.refusals tbody tr').count(), await isCut()]).toEqual([80, true]);
  await page.emulateMedia({ media: 'print' });
  expect(await isCut()).toBe(false);
});
