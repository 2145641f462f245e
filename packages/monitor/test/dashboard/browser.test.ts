import type { Page } from 'playwright-core';
import { act, open, sees } from './chromium';
import { serve } from './rig';

/** Whether the first chart has a pixel of this colour. */
const paints = (page: Page, rgb: string) =>
  page.evaluate(`{
    const canvas = document.querySelector('canvas');
    const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    data.some((_, i) => i % 4 === 0 && data.subarray(i, i + 3).join() === '${rgb}');
  }`);

test('draws live traffic in light and dark, and looks up, blocks and resets, all at its own URL', async () => {
  const { limiter, url } = await serve(
    {
      rules: [
        { name: 'address', limit: 9, window: '1h' },
        { name: 'user', limit: 9, window: '1h', key: 'attr:user' },
        { name: 'api', limit: 3, window: '1h', key: 'header:x-api-key' },
      ],
    },
    (req, res) =>
      req.headers.authorization === `Basic ${btoa('a:b')}` || !res.setHeader('www-authenticate', 'Basic'),
  );
  const send = () => limiter.consumeSync({ ip: '192.0.2.1', headers: { 'x-api-key': 'sk-secret' } });
  const { page, errors, urls } = await open(`${url}/any/path?x=1`, {
    httpCredentials: { username: 'a', password: 'b' },
  });
  await sees(page, '#heaviest', 'No clients yet');
  await sees(page, '#scope', 'this process only');
  await sees(page, '#overrides', 'overrides: true');
  expect(await page.isVisible('#overload')).toBe(false);
  expect(await paints(page, '59,111,224')).toBe(false);

  for (let i = 0; i < 5; i++) send();
  await sees(page, '#totals', '40.0% of requests');
  expect(await paints(page, '59,111,224')).toBe(true);
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.evaluate('new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))');
  expect(await paints(page, '100,148,247')).toBe(true);

  await page.fill('#client', ' sk-secret ');
  await page.keyboard.press('Enter');
  await sees(page, '#standing', '0 of 3 left');
  await act(page, 'api', 'Block');
  await sees(page, '#stored', 'Blocked');
  expect(await limiter.blocked()).toMatchObject([{ rule: 'api', key: expect.stringMatching(/^~h:/) }]);

  await page.click('#blocks td button');
  await sees(page, '#standing', '~h:');
  await act(page, 'api', 'Reset');
  await sees(page, '#standing', '3 of 3 left');
  await sees(page, '#blocks', 'Nobody is blocked');
  expect(send().allowed).toBe(true);
  expect([...urls]).toEqual([`${url}/any/path?x=1`]);
  expect(errors).toEqual([]);
});
