import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { ensureProgram } from '../../../../scripts/programs';
import { cleanups } from './rig';

const chromiumPath = ensureProgram('chromium');

// Importing this file gives a test file a browser of its own.
let browser: Browser;
beforeAll(async () => {
  browser = await chromium.launch({ executablePath: chromiumPath });
}, 240_000);
afterAll(() => browser.close());

export async function open(url: string, options: BrowserContextOptions = {}) {
  const page = await browser.newPage(options);
  cleanups.push(() => page.close());
  page.setDefaultTimeout(15_000);
  const errors: string[] = [];
  const urls = new Set<string>();
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  page.on('request', (request) => urls.add(request.url()));
  await page.goto(url);
  return { page, errors, urls };
}

export const sees = (page: Page, selector: string, hasText: string | RegExp) =>
  page.locator(selector, { hasText }).first().waitFor();

export async function lookUp(page: Page, text: string) {
  await page.fill('#client', text);
  await page.keyboard.press('Enter');
  await page.locator('.verdict').waitFor();
}

/** The first row of this rule among the look-up's counters. */
export const rowOf = (page: Page, rule: string) =>
  page.locator('#stored tbody tr', { has: page.locator(`td:first-child b bdi:text-is("${rule}")`) }).first();

/** Takes an action on a rule's row, with the fields of its dialog. */
export async function act(page: Page, rule: string, verb: string, fields: Record<string, string> = {}) {
  await rowOf(page, rule).getByText(`${verb}…`).click();
  await submit(page, fields);
}

export async function submit(page: Page, { duration, ...fields }: Record<string, string>) {
  for (const [name, value] of Object.entries(fields)) await page.fill(`dialog [name=${name}]`, value);
  if (duration !== undefined) await page.selectOption('dialog [name=duration]', duration);
  await page.click('dialog button:not([type])');
}

/** Polls at once, as the page does when its tab comes back, so that a test need not wait for the timer. */
export const poll = (page: Page) => page.evaluate("document.dispatchEvent(new Event('visibilitychange'))");
