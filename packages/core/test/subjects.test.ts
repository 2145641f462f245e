import { IncomingMessage } from 'node:http';
import { Socket } from 'node:net';
import fc from 'fast-check';
import { clockedLimiter, closeLimiters } from './limiters';
import { runsOf, seed } from '../../../test/support/seed';

afterEach(closeLimiters);

type Subject = Parameters<ReturnType<typeof clockedLimiter>['limiter']['consume']>[0];

const once = { limit: 1, window: '1m' };
const ip = '192.0.2.1';
const otherIp = '192.0.2.2';

async function shareCounter(key: unknown, first: Subject, second: Subject) {
  const { limiter } = clockedLimiter({ ...once, key });
  limiter.on('warning', () => {});
  expect((await limiter.consume(first)).allowed).toBe(true);
  return !(await limiter.consume(second)).allowed;
}

const withHeader = (value: string, from = ip) => ({ ip: from, headers: { 'x-api-key': value } });
const withUser = (user: string | number, from = ip) => ({ ip: from, attrs: { user } });

test.each<[string, unknown, Subject, Subject]>([
  ['any two subjects under a global key', 'global', 'alice', { ip }],
  ['one header value from two addresses', 'header:x-api-key', withHeader('k'), withHeader('k', otherIp)],
  ['a header named in capitals', 'header:X-Api-Key', withHeader('k'), withHeader('k', otherIp)],
  ['a header value and that string', 'header:x-api-key', withHeader('k'), 'k'],
  ['a missing header, twice from one address', 'header:x-api-key', { ip }, { ip }],
  ['one attribute from two addresses', 'attr:user', withUser('u'), withUser('u', otherIp)],
  ['a numeric attribute and that string', 'attr:user', withUser(42), '42'],
  ['an attribute of 0 from two addresses', 'attr:user', withUser(0), withUser(0, otherIp)],
  ['a missing attribute, twice from one address', 'attr:user', { ip }, { ip }],
  ['equal parts of a combined key', ['ip', 'attr:user'], withUser('u'), withUser('u')],
  ['a key function and the string it returns', () => 'k', { ip }, 'k'],
  ['an async key function and the string it returns', () => Promise.resolve('k'), { ip }, 'k'],
])('one counter: %s', async (_, key, first, second) => {
  expect(await shareCounter(key, first, second)).toBe(true);
});

test.each<[string, unknown, Subject, Subject]>([
  ['two header values', 'header:x-api-key', withHeader('a'), withHeader('b')],
  ['a missing header from two addresses', 'header:x-api-key', { ip }, { ip: otherIp }],
  ['a missing header and a value that spells the address', 'header:x-api-key', { ip }, withHeader(ip)],
  ['a missing attribute and one that spells the address', 'attr:user', { ip }, withUser(ip)],
  ['a missing attribute named like an Object method', 'attr:toString', withUser('u'), withUser('u', otherIp)],
  ['a key function that gives nothing, from two addresses', () => undefined, { ip }, { ip: otherIp }],
  ['a key function that gives false, from two addresses', () => false, { ip }, { ip: otherIp }],
  ['combined keys that differ in address', ['ip', 'attr:user'], withUser('u'), withUser('u', otherIp)],
  ['combined keys that differ in attribute', ['ip', 'attr:user'], withUser('a'), withUser('b')],
  ['strings, whatever the key function says', () => 'k', 'alice', 'bob'],
])('two counters: %s', async (_, key, first, second) => {
  expect(await shareCounter(key, first, second)).toBe(false);
});

test('the parts of a combined key cannot run into each other', () => {
  const text = fc.string({ unit: fc.constantFrom(...'a1:|,/\\"\0\n '), minLength: 1, maxLength: 3 });
  const property = fc.asyncProperty(text, text, text, async (left, middle, right) => {
    const first = { ip, attrs: { a: left + middle, b: right } };
    const second = { ip, attrs: { a: left, b: middle + right } };
    expect(await shareCounter(['attr:a', 'attr:b'], first, second)).toBe(false);
  });
  return fc.assert(property.afterEach(closeLimiters), { seed, numRuns: runsOf(300) });
});

test("a value that copies another client's stored key does not reach its counter", async () => {
  const { limiter } = clockedLimiter({ ...once, key: 'attr:user' });
  limiter.on('warning', () => {});
  const { results } = await limiter.consume({ ip });
  expect((await limiter.consume(withUser(results[0]!.key, otherIp))).allowed).toBe(true);
});

test.each<[unknown, Subject]>([
  ['ip', { ip: '2001:db8::1' }],
  ['ip', 'x'.repeat(5000)],
  ['header:x-api-key', withHeader('secret')],
  ['header:x-api-key', { ip }],
  [['ip', 'attr:user'], withUser('u')],
])("a result's key names the stored counter (%j, case %#)", async (key, subject) => {
  const { limiter } = clockedLimiter({ ...once, key });
  limiter.on('warning', () => {});
  const stored = { key: (await limiter.consume(subject)).results[0]!.key };
  expect((await limiter.peek(stored)).allowed).toBe(false);
  await limiter.reset(stored);
  expect((await limiter.consume(subject)).allowed).toBe(true);
});

test.each([
  [undefined, { header: false, user: true }],
  [true, { header: false, user: false }],
  [false, { header: true, user: true }],
])('with hashKeys %s, events show the values %j', async (hashKeys, shown) => {
  const rules = [
    { ...once, name: 'header', key: 'header:x-api-key' },
    { ...once, name: 'user', key: 'attr:user' },
  ];
  const { limiter } = clockedLimiter({ rules, hashKeys });
  let seen = '';
  limiter.on('decision', ({ results }) => (seen += JSON.stringify(results)));
  await limiter.consume({ ...withHeader('top-secret'), ...withUser('alice') });
  expect({ header: seen.includes('top-secret'), user: seen.includes('alice') }).toEqual(shown);
});

test.each([undefined, null, true])('a subject of %s is an error, not a free pass', async (subject) => {
  const { limiter } = clockedLimiter(once);
  await expect(limiter.consume(subject as never)).rejects.toThrow(/subject/i);
});

describe('a request of no framework', () => {
  const login = { limit: 1, window: '1m', match: { method: 'POST', path: '/login' } };
  const webRequest = (apiKey: string, path = '/login?next=1') =>
    new Request(`https://example.com${path}`, { method: 'POST', headers: { 'X-Api-Key': apiKey } }) as never;

  test("a Web Request's method, path and headers are read", async () => {
    const { limiter } = clockedLimiter({ ...login, key: 'header:x-api-key' });
    const requests = [webRequest('a'), webRequest('a'), webRequest('b'), webRequest('a', '/other')];
    expect(requests.map((request) => limiter.consumeSync(request).allowed)).toEqual([
      true,
      false,
      true,
      true,
    ]);
  });

  test('a Web Request has no address, which is an error where one is needed', async () => {
    await expect(clockedLimiter(login).limiter.consume(webRequest('a'))).rejects.toMatchObject({
      code: 'INVALID_ARGUMENT',
      message: expect.stringContaining('{ ip,'),
    });
  });

  test("Node's own request gives its path and its socket's address", async () => {
    const socket = Object.defineProperty(new Socket(), 'remoteAddress', { value: '192.0.2.1' });
    const request = Object.assign(new IncomingMessage(socket), { method: 'POST', url: '/login' });
    expect((await clockedLimiter(login).limiter.consume(request)).results).toMatchObject([
      { key: '192.0.2.1' },
    ]);
  });
});

test.each([[[{ limit: 1, window: '1m', key: 'global' }]], [[]]])(
  'a block or reset that reaches none of %j throws',
  async (rules) => {
    const { limiter } = clockedLimiter({ rules });
    await expect(limiter.block('ann', '1h')).rejects.toThrow('block() would change nothing');
    await expect(limiter.reset('ann')).rejects.toThrow('reset() would change nothing');
  },
);
