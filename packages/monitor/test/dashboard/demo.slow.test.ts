import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import '../../../../scripts/redis-server';
import { open, sees } from './chromium';
import { cleanups } from './rig';

test('in the fleet demo, an override from the heaviest list opens on the rule that refuses', async () => {
  const loaders = ['--import', 'tsx', '--require', './scripts/embed-require.cjs'];
  const demo = spawn(process.execPath, [...loaders, 'examples/fleet/demo.ts'], {
    cwd: join(__dirname, '../../../..'),
  });
  const closed = once(demo, 'close');
  cleanups.push(() => (demo.kill('SIGINT'), closed));
  const stdout = String(await Promise.race([once(demo.stdout, 'data'), closed]));
  const { page } = await open(/http:\S+dashboard/.exec(stdout)![0]);
  await sees(page, '#refused', 'Pricewatch Scraper');
  await page.locator('#heaviest button', { hasText: 'Pricewatch Scraper' }).first().click();
  await page.locator('#stored button', { hasText: 'Override…' }).first().click();
  expect(await page.innerText('dialog h2')).toBe('Override under "burst"');
}, 90_000);
