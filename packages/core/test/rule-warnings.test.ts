import { setImmediate as nextTurn } from 'node:timers/promises';
import Fastify from 'fastify';
import { type Limiter, memoryStore } from 'rate-limiter-kit';
import { rateLimit } from 'rate-limiter-kit/fastify';
import { closeLimiters, openLimiter, thrownBy } from './limiters';

afterEach(closeLimiters);
afterEach(() => jest.restoreAllMocks());

const RULE = { name: 'api', limit: 1e6, window: '1m' };
const ip = '192.0.2.1';

function listen(limiter: Pick<Limiter, 'on'>) {
  const warnings: string[] = [];
  limiter.on('warning', ({ code, message }) => warnings.push(`${code} ${message}`));
  return warnings;
}

function watched(options: object) {
  const limiter = openLimiter({ ...RULE, ...options });
  const send = (count: number, subject: object | string = { ip }) => {
    for (let i = 0; i < count; i++) limiter.consumeSync(subject as string);
  };
  const keyOf = (subject: object | string) => limiter.consumeSync(subject as string).results[0]!.key;
  return { limiter, send, keyOf, warnings: listen(limiter) };
}

describe('a key that is never present', () => {
  test.each([
    ['attr:ogr', /key 'attr:ogr' of rule "api".*spelling/],
    ['header:x-kee', /key 'header:x-kee' of rule "api".*name of the header/],
    [() => undefined, /key function of rule "api"/],
    [['attr:org', 'attr:usr', 'ip'], /key 'attr:usr' \(part 2\)/],
  ])('%p warns once, at the 1,000th request', (key, message) => {
    const { send, warnings } = watched({ key });
    const request = { ip, attrs: { org: 'acme' } };
    send(1, 'a string subject');
    send(999, request);
    expect(warnings).toEqual([]);
    send(1, request);
    expect(warnings).toEqual([expect.stringMatching(`^KEY_NEVER_PRESENT .*${message.source}`)]);
    send(2000, request);
    expect(warnings).toHaveLength(1);
  });

  test('one request with the key is enough', () => {
    const { send, warnings } = watched({ key: 'attr:org' });
    send(999);
    send(1, { attrs: { org: 'acme' } });
    send(2000);
    expect(warnings).toEqual([]);
  });

  test('updates neither restart the count nor repeat the warning', () => {
    const { limiter, send, warnings } = watched({});
    for (let i = 0; i < 6; i++) {
      limiter.update(['a', 'b'].map((name) => ({ ...RULE, name, key: 'attr:ogr' })) as never);
      send(400);
    }
    expect(warnings).toEqual([expect.stringContaining('"a"'), expect.stringContaining('"b"')]);
  });
});

describe('a path that cannot match', () => {
  test.each([
    ['/login, /signup', 'as a list'],
    ['/login,/signup', 'as a list'],
    ['/login /signup', 'as a list'],
    ['/login|/signup', 'as a list'],
    ['/login ', 'space'],
    ['/users/{id}', 'colon'],
    ['/users/{user-id}/posts', 'colon'],
    ['/users/{id:int}', 'colon'],
    ['/users/<int:id>', 'colon'],
    ['/{v1,v2}/users', 'each choice'],
    ['/api/.*', 'regular expression'],
    ['/users/\\d', 'regular expression'],
    ['/login$', 'regular expression'],
    ['/${PREFIX}/login', 'Variables'],
  ])('%j warns', async (path, advice) => {
    const { warnings } = watched({ match: { path: ['/fine', path] } });
    await nextTurn();
    expect(warnings).toEqual([expect.stringMatching(`^PATH_CANNOT_MATCH .*rule "api".*${advice}`)]);
  });

  test('valid patterns do not warn', async () => {
    const path = [
      ...['/users{/:id}', '/file.json', '/file{.:ext}', '/file.*', '/user{s}', '/{*splat}', '/{:id}', '*'],
      ...[
        '/api/*',
        '/.well-known/*',
        '/odata/$metadata',
        '/@:lat,:lng',
        '/my file',
        '/\\{id\\}',
        '/{index.html}',
      ],
    ];
    const { warnings } = watched({ match: { path } });
    await nextTurn();
    expect(warnings).toEqual([]);
  });

  const bad = { ...RULE, match: { path: '/users/{id}' } };

  test('warns of fallback rules, and once after updates', async () => {
    const { limiter, warnings } = watched({ fallbackRules: [bad] });
    await nextTurn();
    limiter.update([bad] as never);
    limiter.update([bad] as never);
    expect(warnings).toEqual([
      expect.stringContaining('in fallback rule'),
      expect.stringContaining('in rule'),
    ]);
  });

  test('is a process warning only if nobody listens', async () => {
    const emitWarning = jest.spyOn(process, 'emitWarning').mockImplementation(() => undefined);
    openLimiter(bad);
    watched(bad);
    await nextTurn();
    expect(emitWarning.mock.calls).toEqual([
      [expect.any(String), { type: 'RateLimiterWarning', code: 'PATH_CANNOT_MATCH' }],
    ]);
  });

  test('reaches a listener added after Fastify has registered the plugin, for routes too', async () => {
    const app = Fastify();
    await app.register(rateLimit, bad as never);
    const warnings = listen(app.rateLimiter);
    app.get('/users/:id', { config: { rateLimit: bad as never } }, () => 'ok');
    await app.ready();
    await app.close();
    expect(warnings.sort()).toEqual([
      expect.stringContaining('rule "GET /users/:id api"'),
      expect.stringContaining('rule "api"'),
    ]);
  });
});

describe('an object as a key', () => {
  const deep = JSON.parse(`${'['.repeat(20_000)}${']'.repeat(20_000)}`);
  test.each([
    ['a plain object', { a: 1 }],
    ['one without a prototype', Object.create(null)],
    ['one with a toString field', { toString: 1 }],
    ['a list that holds one', ['a', [{ toString: 1 }]]],
    ['a Map', new Map()],
    ['a very deep list', deep],
  ])('%s is counted by address, with one warning', (_, email) => {
    for (const key of [() => email, 'attr:email']) {
      const { keyOf, send, warnings } = watched({ key, limit: { by: 'email', values: { a: 5 } } });
      expect(keyOf({ ip, attrs: { email } })).toBe(`~ip:${ip}`);
      send(1000, { ip, attrs: { email } });
      expect(warnings).toEqual([expect.stringMatching(/^KEY_NOT_TEXT .*rule "api"/)]);
    }
    const { limiter } = watched({ match: { attrs: { email: 'a' } } });
    expect(limiter.consumeSync({ ip, attrs: { email } }).results).toEqual([]);
  });

  test('one with text of its own keeps its key', () => {
    const id = new (class {
      toString() {
        return 'abc';
      }
    })();
    const { keyOf, warnings } = watched({ key: 'attr:id' });
    const keys = [id, [id, 1, null], Buffer.from('x')].map((value) => keyOf({ attrs: { id: value } }));
    expect([keys, warnings]).toEqual([['abc', 'abc,1,', 'x'], []]);
  });
});

describe.each(['authorization', 'Proxy-Authorization'])('the %s header', (name) => {
  test.each(['Bearer', 'Basic', 'Token', 'DPoP', 'AWS4-HMAC-SHA256'])('has one key for %s', (scheme) => {
    const { keyOf } = watched({ key: `header:${name}` });
    const usual = watched({ key: 'header:other' }).keyOf(`${scheme} Demo`);
    for (const value of [
      `${scheme} Demo`,
      `${scheme.toLowerCase()}  Demo`,
      ` ${scheme.toUpperCase()}\tDemo `,
    ])
      expect([keyOf({ headers: { [name]: value } }), keyOf(value)]).toEqual([usual, usual]);
    expect(keyOf(`${scheme} demo`)).not.toBe(usual);
  });

  test('keeps a bare API key as it is', () => {
    expect(watched({ key: `header:${name}`, hashKeys: false }).keyOf('sk_AbC')).toBe('sk_AbC');
  });
});

test('DUPLICATE_RULE says what to do after a hot reload', async () => {
  const options = { ...RULE, store: memoryStore() };
  const old = openLimiter(options);
  expect(thrownBy(() => openLimiter(options)).message).toMatch(/hot reload.*close\(\).*globalThis/);
  await old.close();
  expect(openLimiter(options).rules).toHaveLength(1);
});
