import Fastify from 'fastify';
import { type Limiter, memoryStore } from 'rate-limiter-kit';
import { rateLimit } from 'rate-limiter-kit/fastify';
import { closeLimiters, openLimiter, thrownBy } from './limiters';

afterEach(closeLimiters);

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
  ])('%j is refused', (path, advice) => {
    expect(thrownBy(() => watched({ match: { path: ['/fine', path] } }))).toMatchObject({
      option: 'path',
      message: expect.stringMatching(`${advice}.*backslash`),
    });
  });

  test.each(['/a,/b', '/a|b', '/a ', '/users/{id}', '/<id>', '/{v1,v2}', '/a^', '/a$', '/${A}'])(
    '%j matches itself once it is escaped',
    (path) => {
      const { limiter } = watched({ match: { path: path.replace(/[^\w/]/g, '\\$&') } });
      const matches = (path: string) => limiter.consumeSync({ ip, path }).results.length;
      expect([matches(encodeURI(path)), matches('/a')]).toEqual([1, 0]);
    },
  );

  test('valid patterns load', () => {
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
    expect(watched({ match: { path } }).limiter.rules).toMatchObject([{ match: { path } }]);
  });

  test('is refused in fallback rules, in the rules of a route and in overload', async () => {
    const bad = { ...RULE, match: { path: '/users/{id}' } };
    expect(() => watched({ fallbackRules: [bad] })).toThrow(/"fallbackRules\[0\].match.path" cannot match/);
    await expect(Fastify().register(rateLimit, { overload: { match: bad.match } })).rejects.toThrow(/colon/);
    const app = Fastify();
    await app.register(rateLimit, RULE as never);
    expect(() => app.get('/', { config: { rateLimit: bad as never } }, () => 'ok')).toThrow(/colon/);
    await app.close();
  });
});

test("a route's window of a week goes by the store of the limiter", async () => {
  const config = { rateLimit: { limit: 5, window: '7d' } } as const;
  const [without, withStore] = [Fastify(), Fastify()];
  await without.register(rateLimit, { limiter: openLimiter(RULE) });
  await withStore.register(rateLimit, { limiter: openLimiter({ ...RULE, store: memoryStore() }) });
  expect(() => without.get('/', { config }, () => 'ok')).toThrow(/Rule "GET \/" .* no "store"/);
  withStore.get('/', { config }, () => 'ok');
  expect((await withStore.inject('/')).statusCode).toBe(200);
});

describe('a value that a table does not list', () => {
  const limit = { by: 'plan', values: { free: 1, pro: 9 } };

  test('warns once, with the value as text', () => {
    const { limiter, send, warnings } = watched({ limit });
    for (const plan of ['pro', undefined, null, '']) send(1, { ip, attrs: { plan } });
    expect(warnings).toEqual([]);
    send(1, { ip, attrs: { plan: `Pro\n\x1b${'x'.repeat(1000)}` } });
    limiter.update([{ ...RULE, limit }] as never);
    send(1, { ip, attrs: { plan: 'other' } });
    expect(warnings).toEqual([
      expect.stringMatching(/^VALUE_NOT_LISTED .*plan 'Pro\\n\\x1Bx{1,60}'.*"default"/),
    ]);
  });

  test('is expected where there is a default', () => {
    const { send, warnings } = watched({ limit: { ...limit, default: 1 } });
    send(1, { ip, attrs: { plan: 'Pro' } });
    expect(warnings).toEqual([]);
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
      const { keyOf, send, warnings } = watched({
        key,
        limit: { by: 'email', values: { a: 5 }, default: 5 },
      });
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
