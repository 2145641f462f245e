import { createLimiter } from 'rate-limiter-kit';
import { oneTarget, startApp, matrixTargets } from '../support/app';

const hourly = { window: '1h' };
const remainingOf = async (limiter, subject) =>
  (await limiter.peek(subject, { cost: { all: 0, user: 0 } })).results.map(({ remaining }) => remaining);

describe.each(matrixTargets)('$name', (target) => {
  describe('one limiter before authentication, and again after it', () => {
    const ann = { ip: '127.0.0.1', attrs: { user: 'ann', plan: 'free' } };

    async function start(setup = {}) {
      const keyOfAll = jest.fn(() => 'everyone');
      const limiter = createLimiter({
        rules: [
          { name: 'all', limit: 10, key: keyOfAll, ...hourly },
          { name: 'user', limit: 2, key: 'attr:user', match: { attrs: { plan: 'free' } }, ...hourly },
        ],
      });
      const after = { limiter, attrs: () => ann.attrs };
      return { keyOfAll, limiter, app: await startApp(target, [{ limiter }, after, after], setup) };
    }

    test('charges each rule once, at the first mount where it applies', async () => {
      const { app, limiter, keyOfAll } = await start();
      await app.get().expect(200).expect('x-ratelimit-remaining', '1');
      expect(await app.statuses(2)).toEqual([200, 429]);
      expect(keyOfAll).toHaveBeenCalledTimes(3);
      expect(await remainingOf(limiter, ann)).toEqual([7, 0]);
    });

    test('settles the rules of both mounts', async () => {
      const { app, limiter } = await start({
        handler: ({ decision, send }) => decision.settle({ all: 4, user: 2 }).then(() => send('ok')),
      });
      await app.get().expect(200);
      expect(await remainingOf(limiter, ann)).toEqual([6, 0]);
    });
  });

  describe("the framework's request as a subject", () => {
    const from = (ip: string) => ({ 'x-forwarded-for': ip });

    test.each([
      ['after the mount', false],
      ['that the mount skipped', true],
    ])('is read with trustProxy, %s', async (_, skips) => {
      let request;
      const app = await startApp(target, {
        limit: 1,
        ...hourly,
        trustProxy: 1,
        skip: (seen) => ((request = seen), skips && 'x-skip' in target.headersOf(seen)),
      });
      await app.get(from('203.0.113.2')).expect(200);
      await app.get(from('203.0.113.1')).expect(200);
      await app.get({ ...from('203.0.113.1'), 'x-skip': '1' });
      await app.limiter.reset(request);
      expect(await app.statuses([from('203.0.113.1'), from('203.0.113.2')])).toEqual([200, 429]);
    });

    test("has the attributes that the mount's attrs gave it", async () => {
      let request;
      const limiter = createLimiter({ limit: 1, ...hourly, key: 'attr:user' });
      const app = await startApp(target, { limiter, attrs: (seen) => ((request = seen), { user: 'ann' }) });
      expect(await app.statuses(2)).toEqual([200, 429]);
      await limiter.reset(request);
      await app.get().expect(200);
    });
  });

  test.each([
    [429, { limit: 0 }],
    [429, { limit: 0, onLimited: target.onLimited((exchange) => exchange.send('no')) }],
    [403, { limit: 1, deny: ['127.0.0.1'] }],
  ])('a %d is not cacheable, whatever was set before', async (status, options) => {
    const before = ({ setHeader }) => setHeader('cache-control', 'public, max-age=60');
    const app = await startApp(target, { ...hourly, ...options }, { before });
    await app.get().expect(status).expect('cache-control', 'no-store');
  });
});

describe('in any framework', () => {
  const target = oneTarget;

  describe("a trusted proxy's header", () => {
    const start = (ipHeader: string) =>
      startApp(target, { limit: 9, ...hourly, trustProxy: 1, ipHeader, ipv6Subnet: 128 });

    test.each([
      ['cloudfront-viewer-address', '2001:db8:2::4:50002', '2001:db8:2::4/128'],
      ['cloudfront-viewer-address', '2001:db8:2::4:443', '2001:db8:2::4/128'],
      ['cloudfront-viewer-address', '2001:db8:2:0:0:0:0:4:443', '2001:db8:2::4/128'],
      ['cloudfront-viewer-address', '[2001:db8:2::4]:443', '2001:db8:2::4/128'],
      ['cloudfront-viewer-address', '203.0.113.7:443', '203.0.113.7'],
      ['x-forwarded-for', '2001:db8:2::4:50002', '2001:db8:2::4/128'],
      ['x-forwarded-for', '2001:db8:2::4:443', '2001:db8:2::4:443/128'],
    ])('%s: %s is %s', async (header, value, key) => {
      const app = await start(header);
      await app.get({ [header]: value });
      expect(app.handled[0]!.decision!.results[0]!.key).toBe(key);
      expect(app.warnings).toEqual([]);
    });

    test.each([
      ['x-forwarded-for', { 'x-forwarded-for': 'unknown' }, /held 'unknown'/],
      ['forwarded', { forwarded: 'for=_hidden' }, /held 'for=_hidden'/],
      ['cf-conecting-ip', { 'x-forwarded-for': '203.0.113.7' }, /no cf-conecting-ip header/],
    ])('%s warns once if it gives no address', async (header, sent, message) => {
      const app = await start(header);
      await app.statuses([{}, sent, sent]);
      expect(app.warnings).toEqual([{ code: 'UNREADABLE_ADDRESS', message: expect.stringMatching(message) }]);
    });
  });
});
