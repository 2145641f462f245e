import { inspect } from 'node:util';
import express from 'express';
import Koa from 'koa';
import { rateLimit as forExpress } from 'rate-limiter-kit/express';
import { rateLimit as forKoa } from 'rate-limiter-kit/koa';
import request from 'supertest';
import { oneTarget, startApp, matrixTargets, type App } from '../support/app';
import { openRequest } from '../support/open-request';

const one = { limit: 1, window: '1h' };
const from = (...values: string[]) => values.map((value) => ({ 'x-forwarded-for': value }));
const codes = (app: App) => app.warnings.map(({ code }) => code);

afterEach(() => jest.restoreAllMocks());

describe.each(matrixTargets)('$name', (target) => {
  describe.each([
    ['trustProxy: 1', { trustProxy: 1 }, {}],
    ['trustProxy: CIDR list', { trustProxy: ['127.0.0.0/8'] }, {}],
    ...(target.hasProxySetting
      ? [["the framework's own proxy setting", {}, { frameworkTrusts: 'nearest' }]]
      : []),
  ])('with %s', (_how, options, setup) => {
    test.each([
      ['198.51.100.1, 203.0.113.7', '198.51.100.2, 203.0.113.7', '198.51.100.1, 203.0.113.8'],
      ['203.0.113.7:50001', '203.0.113.7', '203.0.113.8:50001'],
      ['::ffff:c000:201', '192.0.2.1', '::ffff:192.0.2.2'],
      ['2001:db8:0:100::1', '2001:DB8:0:1ff:ffff:0:0:2', '2001:db8:0:200::1'],
      ['[2001:db8::1]:443', '2001:db8::1', '[2001:db9::1]:443'],
      ['fe80::1%eth0', 'fe80::1%eth1', 'fe81::1%eth0'],
    ])('%s is %s but not %s', async (first, same, other) => {
      const app = await startApp(target, { ...one, ...options }, setup);
      expect(await app.statuses(from(first, same, other))).toEqual([200, 429, 200]);
      expect(codes(app)).toEqual([]);
    });

    test("a forwarded value that is no address counts as the socket's", async () => {
      const app = await startApp(target, { ...one, ...options }, setup);
      const junk = from('junk', 'unknown', '999.1.1.1', '203.0.113.7, junk');
      expect(await app.statuses([{}, ...junk])).toEqual([200, 429, 429, 429, 429]);
    });
  });

  if (target.hasProxySetting)
    test('a framework that trusts every hop is read from the right, past internal addresses', async () => {
      const app = await startApp(target, { limit: 9, window: '1h' }, { frameworkTrusts: 'all' });
      const clients = {
        '192.0.2.1, 198.51.100.9': '198.51.100.9',
        '127.0.0.1, 198.51.100.9': '198.51.100.9',
        ', 192.0.2.1, 198.51.100.9': '198.51.100.9',
        'junk, 198.51.100.9:80, 10.0.0.1, 172.31.0.1, 192.168.0.1, 100.64.0.1': '198.51.100.9',
        '192.0.2.2, 172.32.0.1, 169.254.0.1, fd00::1, fe80::1, ::1': '172.32.0.1',
        '10.0.0.7, 10.0.0.1': '10.0.0.7',
      };
      await app.statuses(from(...Object.keys(clients)));
      expect(app.handled.map(({ decision }) => decision!.results[0]!.key)).toEqual(Object.values(clients));
      expect(app.warnings).toEqual([]);
    });

  if (target.hasProxySetting && !target.http2)
    test('a framework that trusts every hop does not make a public peer a proxy', async () => {
      const app = await startApp(target, one, {
        frameworkTrusts: 'all',
        before: ({ req }) =>
          void Object.defineProperty(req.socket, 'remoteAddress', { value: '203.0.113.7' }),
      });
      expect(await app.statuses(from('192.0.2.1', '192.0.2.2'))).toEqual([200, 429]);
      expect(codes(app)).toEqual(['UNTRUSTED_PROXY']);
    });

  describe('warnings', () => {
    test('a request with no address is still limited, with one warning', async () => {
      const app = await startApp(target, one, { unixSocket: true });
      expect(await openRequest(app).status).toBe(200);
      expect(await openRequest(app).status).toBe(429);
      expect(codes(app)).toEqual(['NO_ADDRESS']);
    });

    test('X-Forwarded-For is ignored by default, with one warning', async () => {
      const app = await startApp(target, one);
      await app.get().expect(200);
      expect(app.warnings).toEqual([]);
      expect(await app.statuses(from('203.0.113.7', '203.0.113.8'))).toEqual([429, 429]);
      expect(app.warnings).toMatchObject([
        { code: 'UNTRUSTED_PROXY', message: expect.stringContaining('trustProxy') },
      ]);
    });

    test('go to the process only when nobody listens', async () => {
      const emitWarning = jest.spyOn(process, 'emitWarning').mockImplementation(() => undefined);
      const [heard, unheard] = [await startApp(target, one), await startApp(target, one)];
      unheard.stopCollectingWarnings();
      await heard.statuses(from('203.0.113.7'));
      expect(emitWarning).not.toHaveBeenCalled();
      await unheard.statuses(from('203.0.113.7', '203.0.113.8'));
      expect(emitWarning).toHaveBeenCalledTimes(1);
      expect(inspect(emitWarning.mock.calls)).toContain('UNTRUSTED_PROXY');
    });
  });

  describe('keys', () => {
    test.each([
      ['header', { key: 'header:X-User' }],
      ['attribute', { key: 'attr:user', attrs: (req) => ({ user: target.headersOf(req)['x-user'] }) }],
      ['function result', { key: (req) => target.headersOf(req)['x-user'] }],
    ])('a missing %s falls back to the address, in a namespace of its own', async (_what, options) => {
      const app = await startApp(target, { ...one, trustProxy: 1, ...options });
      expect(await app.statuses(from('203.0.113.7', '203.0.113.7', '203.0.113.8'))).toEqual([200, 429, 200]);
      expect(await app.statuses([{ 'x-user': '203.0.113.7' }, { 'x-user': '203.0.113.7' }])).toEqual([
        200, 429,
      ]);
    });

    test('a list is one key, whose parts do not run together', async () => {
      const app = await startApp(target, { ...one, key: ['header:x-org', 'header:x-user'], hashKeys: false });
      const pairs = [
        ['a', 'bc'],
        ['ab', 'c'],
        ['a:b', 'c'],
        ['a', 'b:c'],
        ['a|b', 'c'],
        ['a', 'b|c'],
        ['a', 'bc'],
      ];
      const statuses = await app.statuses(pairs.map(([org, user]) => ({ 'x-org': org!, 'x-user': user! })));
      expect(statuses).toEqual([200, 200, 200, 200, 200, 200, 429]);
    });

    test.each([
      [undefined, { secret: false, address: true }],
      ['headers', { secret: false, address: true }],
      [true, { secret: false, address: false }],
      [false, { secret: true, address: true }],
    ])('with hashKeys: %p, results and events show %j', async (hashKeys, shown) => {
      const rules = [
        { name: 'token', ...one, key: 'header:x-api-key' },
        { name: 'address', limit: 9, window: '1h' },
      ];
      const app = await startApp(target, { rules, hashKeys });
      const events: unknown[] = [];
      app.limiter.on('decision', (event) => void events.push(event));
      await app.get({ 'x-api-key': 'open-sesame' }).expect(200);

      const { results } = app.handled[0]!.decision!;
      for (const text of [results.map(({ key }) => key).join(), JSON.stringify(events)]) {
        expect({ secret: text.includes('open-sesame'), address: text.includes('127.0.0.1') }).toEqual(shown);
      }
      // What a logger prints includes fields that JSON leaves out.
      expect(inspect(events, { depth: null }).includes('open-sesame')).toBe(shown.secret);

      await app.get({ 'x-api-key': 'open-sesame' }).expect(429);
      await app.limiter.reset('open-sesame');
      await app.get({ 'x-api-key': 'open-sesame' }).expect(200);
      await app.limiter.reset({ key: results[0]!.key }, { rule: 'token' });
      await app.get({ 'x-api-key': 'open-sesame' }).expect(200);
    });
  });
});

describe('in any framework', () => {
  const target = oneTarget;

  describe('trustProxy', () => {
    test('counts hops from the right', async () => {
      const app = await startApp(target, { ...one, trustProxy: 2 });
      const chains = from(
        '203.0.113.7, 10.0.0.1',
        '192.0.2.9, 203.0.113.7, 10.0.0.2',
        '203.0.113.8, 10.0.0.1',
      );
      expect(await app.statuses(chains)).toEqual([200, 429, 200]);
    });

    test('0 ignores the header without a warning', async () => {
      const app = await startApp(target, { ...one, trustProxy: 0 });
      expect(await app.statuses(from('203.0.113.7', '203.0.113.8'))).toEqual([200, 429]);
      expect(app.warnings).toEqual([]);
    });

    test('as a hop count trusts a proxy on a Unix socket', async () => {
      const app = await startApp(target, { ...one, trustProxy: 1 }, { unixSocket: true });
      const statuses = [];
      for (const headers of from('203.0.113.7', '203.0.113.8', '203.0.113.7')) {
        statuses.push(await openRequest(app, '/', undefined, headers).status);
      }
      expect(statuses).toEqual([200, 200, 429]);
      expect(app.warnings).toEqual([]);
    });

    test('as a list takes the first untrusted address from the right', async () => {
      const app = await startApp(target, { ...one, trustProxy: ['127.0.0.1', '10.0.0.0/8', 'fd00::/8'] });
      const chains = from('203.0.113.7', '10.9.9.9, 203.0.113.7, fd00::1, 10.0.0.2', '203.0.113.8, 10.0.0.2');
      expect(await app.statuses(chains)).toEqual([200, 429, 200]);
    });

    test.each([[0], [['10.0.0.0/8']]])("%j overrides the framework's setting", async (trustProxy) => {
      const app = await startApp(target, { ...one, trustProxy }, { frameworkTrusts: 'all' });
      expect(await app.statuses(from('203.0.113.7', '203.0.113.8'))).toEqual([200, 429]);
    });

    test.each([
      [true],
      [-1],
      [['10.0.0.0/33']],
      [['proxy.example']],
      [['10.0.0.1', '0.0.0.0/0']],
      [['::/0']],
    ])('%j throws at start-up', async (trustProxy) => {
      await expect(startApp(target, { ...one, trustProxy })).rejects.toThrow(/trustProxy/);
    });
  });

  describe('ipHeader', () => {
    const viaCdn = (...values: string[]) => values.map((value) => ({ 'cf-connecting-ip': value }));

    test('is believed from a trusted proxy, in place of X-Forwarded-For', async () => {
      const app = await startApp(target, { ...one, trustProxy: ['127.0.0.1'], ipHeader: 'CF-Connecting-IP' });
      expect(await app.statuses(viaCdn('203.0.113.7', '203.0.113.8'))).toEqual([200, 200]);
      await app.get({ 'cf-connecting-ip': '203.0.113.7', 'x-forwarded-for': '192.0.2.1' }).expect(429);
    });

    test('is ignored from anyone else', async () => {
      const app = await startApp(target, {
        ...one,
        trustProxy: ['10.0.0.0/8'],
        ipHeader: 'cf-connecting-ip',
      });
      expect(await app.statuses(viaCdn('203.0.113.7', '203.0.113.8'))).toEqual([200, 429]);
    });

    test("falls back to the socket's address when missing or no address", async () => {
      const app = await startApp(target, { ...one, trustProxy: 1, ipHeader: 'cf-connecting-ip' });
      expect(await app.statuses([{}, ...viaCdn('junk'), ...from('203.0.113.7')])).toEqual([200, 429, 429]);
    });

    test('reads the Forwarded syntax from the right', async () => {
      const app = await startApp(target, { ...one, trustProxy: 1, ipHeader: 'forwarded' });
      const cases = [
        ['for=203.0.113.7;proto=https', 200],
        ['for=192.0.2.1, For="203.0.113.7:4711"', 429],
        ['for="[2001:db8::1]:4711"', 200],
        ['by=10.0.0.1;for="[2001:db8::2]"', 429],
        ['for=_hidden', 200],
        ['for="unclosed', 429],
        ['for=192.0.2.1, proto=https', 429],
      ] as const;
      expect(await app.statuses(cases.map(([forwarded]) => ({ forwarded })))).toEqual(
        cases.map(([, status]) => status),
      );
    });

    test('without trustProxy throws at start-up', async () => {
      await expect(startApp(target, { ...one, ipHeader: 'cf-connecting-ip' })).rejects.toThrow(/trustProxy/);
    });
  });

  test.each([
    [48, '2001:db8:0:ffff::1', '2001:db8:1::1'],
    [64, '2001:db8::ffff:0:0:2', '2001:db8:0:1::1'],
    [128, '2001:0db8:0:0:0:0:0:1', '2001:db8::2'],
  ])('with ipv6Subnet: %i, 2001:db8::1 is %s but not %s', async (ipv6Subnet, same, other) => {
    const app = await startApp(target, { ...one, trustProxy: 1, ipv6Subnet });
    expect(await app.statuses(from('2001:db8::1', same, other))).toEqual([200, 429, 200]);
  });
});

describe('where every hop is trusted', () => {
  const chain = '192.0.2.1, 198.51.100.9';
  const keyOf = async (app, headers = { 'x-forwarded-for': chain } as Record<string, string>) =>
    (await request(app).get('/').set(headers)).text;
  const onExpress = (trust: unknown) =>
    express()
      .set('trust proxy', trust)
      .use(forExpress(one), (req, res) => void res.send(req.rateLimit!.results[0]!.key));
  const onKoa = (app: Koa) =>
    app
      .use(forKoa(one))
      .use((ctx) => void (ctx.body = ctx.state.rateLimit!.results[0]!.key))
      .callback();

  test('a function that says so is read like `true`', async () => {
    expect(await keyOf(onExpress(() => true))).toBe('198.51.100.9');
  });

  test("Koa's proxyIpHeader is read from the right", async () => {
    const app = onKoa(new Koa({ proxy: true, proxyIpHeader: 'X-Chain' }));
    expect(await keyOf(app, { 'x-chain': chain, 'x-forwarded-for': '192.0.2.5' })).toBe('198.51.100.9');
  });

  test("the app's own ip stays in force", async () => {
    const [inExpress, byGetter, bySetter] = [
      onExpress(true),
      new Koa({ proxy: true }),
      new Koa({ proxy: true }),
    ];
    for (const { request } of [inExpress, byGetter])
      Object.defineProperty(request, 'ip', { get: () => '192.0.2.1' });
    bySetter.use((ctx, next) => ((ctx.request.ip = '192.0.2.77'), next()));
    expect(await keyOf(inExpress)).toBe('192.0.2.1');
    expect(await keyOf(onKoa(byGetter))).toBe('192.0.2.1');
    expect(await keyOf(onKoa(bySetter))).toBe('192.0.2.77');
  });
});
