import express from 'express';
import { createLimiter, memoryStore } from 'rate-limiter-kit';
import { rateLimit } from 'rate-limiter-kit/express';
import { rateLimit as forFetch } from 'rate-limiter-kit/fetch';
import request from 'supertest';

const RULE = { limit: 5, window: '1m' };
const keysOf = ({ results }) => results.map(({ key }) => key);

describe('a subject with only headers', () => {
  const { limiter } = forFetch({ ...RULE, ipHeader: 'x-real-ip', trustProxy: 1 });

  test.each([{ 'X-Real-IP': '192.0.2.1' }, new Headers({ 'x-real-ip': '192.0.2.1' })])(
    "has the address in the mount's ipHeader",
    async (headers) => expect(keysOf(await limiter.consume({ headers }))).toEqual(['192.0.2.1']),
  );

  test('throws if it can give no address, and a rule needs one', async () => {
    const error = {
      code: 'INVALID_ARGUMENT',
      message: expect.stringContaining("needs the client's address"),
    };
    await expect(limiter.consume({ headers: {} })).rejects.toMatchObject(error);
    const plain = createLimiter({ ...RULE, key: 'header:x-api-key' });
    await expect(plain.consume({ headers: { 'x-forwarded-for': '192.0.2.1' } })).rejects.toMatchObject(error);
    await expect(plain.block({ ip: 'junk' }, '1m')).rejects.toMatchObject(error);
    expect((await plain.consume({ headers: { 'x-api-key': 'a' } })).allowed).toBe(true);
  });
});

test('a request on which the app has set `key` is read as a request', async () => {
  const limit = rateLimit({ ...RULE, key: 'header:x-api-key' });
  const app = express().use(limit, async (req, res) => {
    Object.assign(req, { key: 'sk_live_abc' });
    res.json(await limit.limiter.usage(req));
  });
  const { body } = await request(app).get('/').set('x-api-key', 'sk_live_abc');
  expect(body).toMatchObject([{ used: 1, key: expect.stringMatching(/^~h:/) }]);
});

describe('text for a limiter that hashes a header', () => {
  const rules = [
    { name: 'key', key: 'header:x-api-key' },
    { name: 'address', key: 'ip' },
    { name: 'org', key: 'attr:org' },
    { name: 'pair', key: ['header:x-api-key', 'ip'] },
  ].map((rule) => ({ ...RULE, ...rule }));
  const acme = { ip: '192.0.2.1', headers: { 'x-api-key': 'sk_live_abc' }, attrs: { org: 'acme' } };

  test('is stored in clear by no rule', async () => {
    const limiter = createLimiter({ rules } as never);
    expect(JSON.stringify(await limiter.consume('sk_live_abc'))).not.toContain('sk_live');
    await limiter.block('sk_live_abc', '1h');
    expect(JSON.stringify(await limiter.blocked())).not.toContain('sk_live');
    expect(await limiter.consume(acme)).toMatchObject({ reason: 'blocked', rule: 'key' });
  });

  test('still reaches an address, a name that is counted in clear, and a rule that is named', async () => {
    const limiter = createLimiter({ rules } as never);
    await limiter.consume(acme);
    expect((await limiter.usage('acme')).map(({ used }) => used)).toEqual([0, 0, 1, 0]);
    await limiter.block('acme', '1h');
    await limiter.block('192.0.2.1', '1h');
    await limiter.block('globex', '1h', { rule: 'org' });
    const blocked = (await limiter.blocked()).map(({ rule, key }) => `${rule} ${key}`);
    expect(blocked).toEqual(expect.arrayContaining(['org acme', 'address 192.0.2.1', 'org globex']));
  });
});

test('the IETF header gives the time until more quota', async () => {
  const store = memoryStore({ clock: () => 1e12 });
  const limit = rateLimit({ algorithm: 'token-bucket', limit: 10, window: '10m', headers: 'ietf', store });
  const app = express().use(limit, (_req, res) => void res.end());
  for (let i = 0; i < 9; i++) await request(app).get('/');
  expect((await request(app).get('/')).headers.ratelimit).toBe('"default";r=0;t=60');
});

describe('a limiter from another copy of the package', () => {
  async function otherCopy() {
    jest.resetModules();
    return import('rate-limiter-kit');
  }

  test('skips, denies and asks for attributes as with one copy', async () => {
    const other = await otherCopy();
    const limiter = other.createLimiter<express.Request>({
      ...RULE,
      key: 'attr:org',
      deny: ['192.0.2.1'],
      attrs: () => ({ org: 'acme' }),
      skip: (req) => req.path === '/health',
    });
    const overload = { maxConcurrency: 1, maxWait: 0 };
    const app = express().use(rateLimit({ limiter, trustProxy: 1, overload }), async (req, res) => {
      if (req.path === '/health') return void res.end();
      const health = await request(app).get('/health');
      const denied = await request(app).get('/').set('x-forwarded-for', '192.0.2.1');
      res.json([health.status, denied.status, (await limiter.usage(req))[0].key]);
    });
    expect((await request(app).get('/')).body).toEqual([200, 403, 'acme']);
  });

  test('shares the overrides of a store, and its errors are known by class', async () => {
    const other = await otherCopy();
    const settings = { ...RULE, store: memoryStore(), overrides: true };
    const ours = createLimiter(settings);
    await ours.override({ rule: 'default', subject: 'ann', limit: 9 });
    await ours.close();
    expect((await other.createLimiter(settings).consume('ann')).limit).toBe(9);
    await expect(ours.consume(null)).rejects.toBeInstanceOf(other.RateLimiterError);
  });
});
