import { memoryStore } from 'rate-limiter-kit';
import { goDuration } from '../../packages/http/src/named-headers';
import { matrixTargets, oneTarget, startApp } from '../support/app';

const base = { algorithm: 'fixed-window', window: '6m' };
const rpm = { ...base, name: 'rpm', limit: 60 };
const tpm = { ...base, name: 'tpm', limit: 10_000, cost: 6000, unit: 'tokens' };
const stopped = () => memoryStore({ clock: () => 0 });
const limitHeaders = ({ headers }) =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => /ratelimit|retry/.test(name)));

describe.each(matrixTargets)('$name', (target) => {
  test.each([
    ['one limiter', [{ rules: [tpm, rpm] }]],
    ['tokens first', [tpm, rpm]],
    ['requests first', [rpm, tpm]],
  ])('X-RateLimit-* count requests until tokens refuse: %s', async (_, limits) => {
    const app = await startApp(target, limits);
    await app.get().expect(200).expect('x-ratelimit-limit', '60').expect('x-ratelimit-remaining', '59');
    const { body } = await app.get().expect(429).expect('x-ratelimit-limit', '10000');
    expect(body.detail).toMatch(/^You have reached your limit of tokens\. /);
  });

  test("'openai' shows the tightest rule of each unit, over all limiters", async () => {
    const unseen = [
      { ...rpm, name: 'shadow', limit: 1, mode: 'shadow' },
      { ...tpm, name: 'images', limit: 'unlimited', unit: 'images' },
    ];
    const lists = [
      [{ ...rpm, name: 'loose', limit: 99 }, rpm, ...unseen],
      [{ ...rpm, limit: 70 }, tpm],
    ];
    const app = await startApp(
      target,
      lists.map((rules) => ({ rules, headers: 'openai', store: stopped() })),
    );
    expect(limitHeaders(await app.get())).toEqual({
      'x-ratelimit-limit-requests': '60',
      'x-ratelimit-remaining-requests': '59',
      'x-ratelimit-reset-requests': '6m0s',
      'x-ratelimit-limit-tokens': '10000',
      'x-ratelimit-remaining-tokens': '4000',
      'x-ratelimit-reset-tokens': '6m0s',
    });
    await app.get().expect(429).expect('retry-after', '360').expect('retry-after-ms', '360000');
  });

  test("a function's headers replace ours, the tightest limiter's stay, and a refusal keeps its wait", async () => {
    const headers = ({ remaining }) => ({
      'X-Left': remaining,
      'x-none': undefined,
      'cache-control': 'private',
    });
    const app = await startApp(
      target,
      [1, 5].map((limit) => ({ ...rpm, limit, headers, store: stopped() })),
    );
    expect(limitHeaders(await app.get().expect(200).expect('x-left', '0'))).toEqual({});
    await app
      .get()
      .expect(429)
      .expect('x-left', '0')
      .expect('retry-after', '360')
      .expect('cache-control', 'no-store');
  });

  test.each([
    ['throws', () => JSON.parse('{')],
    ['rejects', async () => JSON.parse('{')],
    [
      'gives bad headers',
      () => ({ 'x-bad': 'a\r\nx-more: 1', 'x bad': '1', 'x-wide': '猫', 'x-object': {} }),
    ],
  ])('a function that %s breaks no limit and keeps no slot', async (_, headers) => {
    const slots = { name: 'slots', algorithm: 'concurrency', limit: 1, window: '1m', maxWait: '10s' };
    const app = await startApp(target, { rules: [{ ...rpm, limit: 2 }, slots], headers });
    for (const status of [200, 200, 429])
      expect((await app.get().expect(status)).headers['x-bad']).toBeUndefined();
    expect([app.errors, app.warnings.map(({ code }) => code)]).toEqual([[], ['HEADERS_FAILED']]);
  });
});

test('X-RateLimit-* show tokens where no rule counts requests', async () => {
  await (await startApp(oneTarget, tpm)).get().expect('x-ratelimit-limit', '10000');
});

test('a refusal says that the cost was not valid', async () => {
  const app = await startApp(oneTarget, { ...tpm, cost: 'attr:max', attrs: () => ({ max: 'lots' }) });
  expect((await app.get().expect(429)).body.detail).toContain('does not give a valid number of tokens');
});

test('a reset is written as OpenAI writes it', () => {
  const resets = [0, 20, 1000, 1500, 59_999, 360_000, 3_600_000, 90_061_001].map(goDuration);
  expect(resets).toEqual(['0s', '20ms', '1s', '1.5s', '59.999s', '6m0s', '1h0m0s', '25h1m1.001s']);
});
