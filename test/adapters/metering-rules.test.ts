import { createLimiter } from 'rate-limiter-kit';

const open: { close(): Promise<void> }[] = [];
afterEach(() => Promise.all(open.splice(0).map((limiter) => limiter.close())));

function limiterOf(options: object) {
  const limiter = createLimiter(options as { rules: [] });
  const warnings: string[] = [];
  limiter.on('warning', ({ code }) => warnings.push(code));
  open.push(limiter);
  return Object.assign(limiter, { warnings });
}

const rule = { name: 'tpm', key: 'attr:org', limit: 100, window: '1m' };
const acme = (attrs = {}) => ({ attrs: { org: 'acme', ...attrs } });
const values = { free: { small: 5 }, pro: { small: 50, large: 20 }, enterprise: 'unlimited' };
const table = { by: ['plan', 'model'], values };

test.each([
  [{ unit: 'input tokens' }, /"unit" must be a word/],
  [{ unit: 'a\r\nb' }, /"unit" must be a word/],
  [{ cost: 'maxTokens' }, /"cost" must be .*'attr:NAME'/],
  [{ limit: { by: 'plan', values } }, /"limit.values.free" .* one more attribute in "by"/],
  [{ limit: { by: ['plan', 'plan'], values } }, /"limit.by" .* only once/],
  [{ limit: { by: [], values } }, /"limit.by" must not be an empty list/],
  [
    { limit: { ...table, values: { pro: { small: 1.5 } } } },
    /"limit.values.pro.small" must be a whole number/,
  ],
  [{ limit: { ...table, values: { pro: {} } } }, /"limit.values.pro" must hold at least one/],
  [{ limit: { ...table, values: { pro: { small: 'unlimited' } } } }, /"limit.default"/],
])('refuses %j', (fields, message) => expect(() => limiterOf({ ...rule, ...fields })).toThrow(message));

test('a unit has a default, and a new one keeps the count', async () => {
  const limiter = limiterOf(rule);
  const seen: unknown[] = [];
  for (const fields of [{}, { cost: 1 }, { unit: 'Tokens' }]) {
    limiter.update([{ ...rule, ...fields }] as never);
    const { unit, used } = (await limiter.consume('acme')).results[0]!;
    seen.push(`${used} ${unit}`);
  }
  expect(seen).toEqual(['1 requests', '2 units', '3 tokens']);
});

describe("cost: 'attr:NAME'", () => {
  const priced = { ...rule, cost: 'attr:max' };

  test.each([
    [7, 7],
    ['7', 7],
    [0, 1],
  ])('charges %j as %d', async (max, used) => {
    expect((await limiterOf(priced).consume(acme({ max }))).results).toMatchObject([{ allowed: true, used }]);
  });

  test.each(
    [undefined, null, '', -1, 1.5, NaN, 1e13, 'lots', 'unlimited', true, [1], {}].map((max) => [max]),
  )('refuses %p, even under an override, and warns once', async (max) => {
    const limiter = limiterOf({ ...priced, overrides: true });
    const refusal = { allowed: false, retryAfterMs: Infinity };
    expect(await limiter.consume(acme({ max }))).toMatchObject(refusal);
    await limiter.override({ rule: 'tpm', subject: 'acme', limit: 500 });
    expect(await limiter.consume(acme({ max }))).toMatchObject(refusal);
    expect(await limiter.usage(acme())).toMatchObject([{ limit: 500, used: 0, retryAfterMs: 0 }]);
    expect(limiter.warnings).toEqual([(max ?? '') === '' ? 'ATTRIBUTE_MISSING' : 'COST_INVALID']);
  });

  test("gives way to a caller's cost", async () => {
    expect(await limiterOf(priced).consume('acme', { cost: 3 })).toMatchObject({ remaining: 97 });
  });
});

test.each([
  ['pro', 'large', 20, 20],
  ['enterprise', 'any', Infinity, Infinity],
  ['free', 'large', 9, 5],
  ['pro', 'constructor', 9, 5],
  ['other', 'small', 9, 5],
  ['pro', undefined, 9, 5],
])('a table of tables gives %s with %s %d, or %d if it has no default', async (plan, model, ...limits) => {
  const limitUnder = async (limit) =>
    (await limiterOf({ ...rule, limit }).consume(acme({ plan, model }))).limit;
  expect([await limitUnder({ ...table, default: 9 }), await limitUnder(table)]).toEqual(limits);
});

describe('usage', () => {
  const perModel = { ...rule, key: ['attr:org', 'attr:model'] };
  const namesOf = (entries) => entries.map(({ rule, attrs }) => [rule, attrs?.model].join(' ').trim());

  test('covers every path, but no rule that needs another kind of request or client', async () => {
    const limiter = limiterOf({
      rules: [
        { ...rule, name: 'jobs', match: { method: 'POST', path: '/jobs' } },
        { ...rule, name: 'paid', match: { path: '/jobs', attrs: { plan: 'pro' } } },
        { ...rule, name: 'login', match: { path: '/login' }, key: (req) => req.body.email },
        { ...rule, name: 'team', match: { path: '/team' }, key: 'attr:team' },
        { ...rule, name: 'all' },
      ],
    });
    expect(namesOf(await limiter.usage(acme()))).toEqual(['jobs', 'all']);
    expect(namesOf(await limiter.usage({ ...acme(), method: 'GET', url: '/usage' } as never))).toEqual([
      'jobs',
      'all',
    ]);
    expect(namesOf(await limiter.usage({ ...acme(), path: '/other' }))).toEqual(['all']);
  });

  test('has an entry for each model that a table or a match lists, unless the subject names one', async () => {
    const limiter = limiterOf({
      rules: [
        { ...perModel, limit: { ...table, default: 1 } },
        { ...perModel, name: 'images', match: { attrs: { model: ['draw', 'paint'] } } },
      ],
    });
    await limiter.consume(acme({ plan: 'free', model: 'paint' }));
    expect(await limiter.usage(acme({ plan: 'free' }))).toMatchObject([
      { rule: 'tpm', attrs: { model: 'small' }, limit: 5 },
      { rule: 'tpm', attrs: { model: 'large' }, limit: 1 },
      { rule: 'images', attrs: { model: 'draw' }, used: 0 },
      { rule: 'images', attrs: { model: 'paint' }, used: 1 },
    ]);
    expect(namesOf(await limiter.usage(acme({ plan: 'pro', model: 'small' })))).toEqual(['tpm']);
  });

  test('never lists other customers', async () => {
    const limit = { by: ['org', 'model'], values: { acme: { small: 1 }, globex: { secret: 2 } } };
    const limiter = limiterOf({
      rules: [
        { ...perModel, limit },
        { ...rule, name: 'org', limit },
      ],
    });
    expect(JSON.stringify(await limiter.usage(acme()))).not.toMatch(/globex|secret/);
    expect(JSON.stringify(await limiter.usage({ ip: '192.0.2.1' }))).not.toMatch(/globex|acme/);
  });
});
