import { setTimeout as sleep } from 'node:timers/promises';
import { createLimiter, type Limiter } from 'rate-limiter-kit';
import { defineStore, type StoreBackend } from 'rate-limiter-kit/store';
import type { StoreContract } from '../../packages/core/src/store';
import { allowOutage, allowOutagesInSuite } from '../support/outages';
import { plainBackend, type Rows } from '../support/plain-backend';
import { until } from '../support/until';
import { consumeAtOnce, countAdmitted } from './timeline';

const open: Limiter[] = [];
afterEach(() => Promise.all(open.splice(0).map((limiter) => limiter.close())));

function limiterOn(backend: object, options: object = {}, clock?: () => number) {
  const store = defineStore(backend as StoreBackend, { clock });
  const limiter = createLimiter({ limit: 10, window: '1h', ...options, store });
  const errors: string[] = [];
  limiter.on('storeError', ({ message }) => void errors.push(message));
  open.push(limiter);
  return Object.assign(limiter, { errors });
}

const usedIn = async (limiter: Limiter) => (await limiter.usage('client'))[0]!.used;

describe('at start-up', () => {
  test.each([
    [{ transact: undefined }, /"backend.transact" is missing/],
    [{ list: undefined }, /"backend.list" is missing/],
    [{ name: '' }, /"backend.name" must/],
    [{ deleteExpired: 1 }, /"backend.deleteExpired" must be a function/],
    [{ maxRows: 2 }, /"backend.maxRows" must be a whole number of at least 3/],
  ])('%p is refused', (fault, message) => {
    expect(() => defineStore({ ...plainBackend(), ...fault } as never)).toThrow(message);
  });

  test('methods may be inherited, and are called on the backend', async () => {
    class Backend {
      name = 'Class';
      #inner = plainBackend();
      transact(...args: Parameters<StoreBackend['transact']>) {
        return this.#inner.transact(...args);
      }
      list(options) {
        return this.#inner.list(options);
      }
    }
    const limiter = limiterOn(new Backend());
    await limiter.block('client', '1m');
    expect(await limiter.blocked()).toMatchObject([{ key: 'client' }]);
  });
});

describe('a faulty backend', () => {
  allowOutagesInSuite();
  const row = (id: string) => ({ id, format: 1, state: '{}', expiresAt: 0, blockedUntil: 0 });
  const giving =
    (rowsOf: (id: string) => unknown, nowMs: unknown = Date.now()) =>
    async (ids, change) => (change(rowsOf(ids[0]), nowMs), 'done');
  const fail = () => {
    throw new Error('No route.');
  };

  test.each([
    ['throws at once', fail, /^Plain failed: No route/],
    ['rejects', async () => fail(), /^Plain failed: No route/],
    ['answers another word', async (_, change) => (change([], Date.now()), 'ok'), /Plain.* answered 'ok'/],
    ['never calls change', async () => 'done', /Plain.* without calling change/],
    ['gives no array', giving(() => null), /Plain.* no array/],
    ['gives a foreign row', giving(() => [row('x')]), /Plain.* not asked for/],
    ['gives a row twice', giving((id) => [row(id), row(id)]), /Plain.* twice/],
    ['drops a field', giving((id) => [{ ...row(id), state: undefined }]), /Plain.* "state" is not text/],
    [
      'gives text for a number',
      giving((id) => [{ ...row(id), expiresAt: '1' }]),
      /"expiresAt" is not a number/,
    ],
    ['gives a Date', giving(() => [], new Date()), /Plain.* a time that is not a number/],
    ['gives seconds', giving(() => [], Date.now() / 1000), /Plain.* not a number of epoch milliseconds/],
    ['gives microseconds', giving(() => [], Date.now() * 1000), /Plain.* not a number of epoch milliseconds/],
    ['cuts a state short', giving((id) => [{ ...row(id), state: '{"main":[1' }]), /Plain.* damaged "state"/],
    ['encodes a state twice', giving((id) => [{ ...row(id), state: '"{}"' }]), /Plain.* damaged "state"/],
    ['rejects with no message', () => Promise.reject(new TypeError()), /^Plain failed: TypeError/],
    [
      'rejects with several errors',
      () => Promise.reject(new AggregateError([new Error('No route.')])),
      /^Plain failed: No route/,
    ],
    ['gives NaN', giving(() => [], NaN), /Plain.* a time that is not a number/],
  ])('that %s is an outage', async (_, transact, message) => {
    const limiter = limiterOn({ ...plainBackend(), transact }, { onStoreError: 'refuse' });
    expect((await limiter.consume('client')).allowed).toBe(false);
    expect(limiter.errors).toEqual([expect.stringMatching(message)]);
  });

  test('that hangs is an outage, gets few calls, and is used again afterwards', async () => {
    const inner = plainBackend();
    const late: Parameters<StoreBackend['transact']>[1][] = [];
    let hangs = true;
    const transact: StoreBackend['transact'] = (ids, change, options) =>
      hangs ? new Promise(() => late.push(change)) : inner.transact(ids, change, options);
    const store = defineStore({ ...inner, transact }) as StoreContract;
    const read = () => store.documents.read('s', ['a'], 10).catch((error: Error) => error.message);
    expect(await read()).toBe('Plain did not answer within 10 ms.');
    for (let i = 0; i < 20; i++) await read();
    expect(late.length).toBeLessThan(12);
    hangs = false;
    await until(async () => typeof (await read()) !== 'string');
  }, 20_000);

  test('that always answers a conflict is warned of, once', async () => {
    const limiter = limiterOn({ ...plainBackend(), transact: async () => 'conflict' }, { storeTimeout: 100 });
    const warnings: object[] = [];
    limiter.on('warning', (warning) => void warnings.push(warning));
    for (const key of 'ab')
      expect(await limiter.consume(key)).toMatchObject({ allowed: false, reason: 'store' });
    expect(warnings).toEqual([
      { code: 'STORE_CONTENDED', message: expect.stringMatching(/Plain.*always conflicts/) },
    ]);
  });

  test('that calls change late gets nothing to write', async () => {
    let late;
    const transact = async (_, change) => ((late ??= change), 'done');
    await limiterOn({ ...plainBackend(), transact }, { window: '1m' }).consume('client');
    expect(late([], Date.now())).toEqual([]);
  });

  test('that lists out of order is refused', async () => {
    const inner = plainBackend();
    const limiter = limiterOn({
      ...inner,
      list: async (options) => (await inner.list(options)).toReversed(),
    });
    await Promise.all(['a', 'b'].map((key) => limiter.block(key, '1m')));
    await expect(limiter.blocked()).rejects.toThrow(/Plain's list\(\) gave rows out of order/);
  });
});

describe('a transaction whose outcome is unknown', () => {
  test.each(['ran', 'did not run', 'runs late'])('and that %s is counted once', async (outcome) => {
    allowOutage();
    const rows: Rows = new Map();
    const inner = plainBackend(rows);
    let resume: (() => void) | undefined;
    let isArmed = false;
    const transact: StoreBackend['transact'] = async (ids, change, options) => {
      if (!isArmed || options.readOnly) return inner.transact(ids, change, options);
      isArmed = false;
      let trips = 0;
      const travel = () => new Promise<void>((go) => (trips++ === 0 ? go() : (resume = go)));
      if (outcome === 'ran') await inner.transact(ids, change, options);
      else void plainBackend(rows, { travel }).transact(ids, change, options);
      await until(() => outcome === 'ran' || resume);
      throw new Error('The reply was lost.');
    };
    const [limiter, observer] = [limiterOn({ ...inner, transact }), limiterOn(inner)];
    await limiter.consume('client');
    isArmed = true;
    expect(await limiter.consume('client')).toMatchObject({ allowed: true, degraded: true });
    await until(() => limiter.stats().healthy);
    await limiter.close();
    if (outcome === 'runs late') resume!();
    await sleep(1);
    expect(await usedIn(observer)).toBe(2);
  });
});

test('a backend may follow fake timers to any date', async () => {
  const now = jest.spyOn(Date, 'now').mockReturnValue(0);
  const decision = await limiterOn(plainBackend()).consume('client');
  now.mockRestore();
  expect(decision).toMatchObject({ allowed: true, degraded: false });
});

test('only the last call of change counts', async () => {
  const inner = plainBackend();
  const transact = (ids, change, options) => (change([], Date.now()), inner.transact(ids, change, options));
  const limiter = limiterOn({ ...inner, transact });
  expect(
    countAdmitted(await consumeAtOnce(limiter, 6)) + countAdmitted(await consumeAtOnce(limiter, 6)),
  ).toBe(10);
});

test('a listing goes on past short pages and expired rows', async () => {
  const inner = plainBackend();
  const limiter = limiterOn({ ...inner, list: (options) => inner.list({ ...options, limit: 1 }) });
  await Promise.all([...'abcdef'].map((key, i) => limiter.block(key, i % 2 ? '1m' : 1)));
  await sleep(5);
  expect((await limiter.blocked()).map(({ key }) => key).sort()).toEqual(['b', 'd', 'f']);
});

test("a clock that is behind the database's keeps its rows from being deleted", async () => {
  const [behind, ahead] = [jest.fn(), jest.fn()];
  await limiterOn({ ...plainBackend(), deleteExpired: behind }, {}, () => 1000).consume('client');
  await limiterOn({ ...plainBackend(), deleteExpired: ahead }, {}, Date.now).consume('client');
  await until(() => ahead.mock.calls.length > 0);
  expect(behind).not.toHaveBeenCalled();
});

test('sixteen optimistic limiters on one key admit exactly the limit', async () => {
  const rows: Rows = new Map();
  const limiters = Array.from({ length: 16 }, () =>
    limiterOn(plainBackend(rows, { travel: () => sleep(1) }), { limit: 100 }),
  );
  const decisions = (await Promise.all(limiters.map((limiter) => consumeAtOnce(limiter, 20)))).flat();
  expect(countAdmitted(decisions)).toBe(100);
});

test('conflicts on a backend that is slow to commit give no second quota', async () => {
  allowOutage();
  const transact: StoreBackend['transact'] = async (_, change) =>
    change([], Date.now()).length === 0 ? 'done' : sleep(900, 'conflict' as const);
  const limiter = limiterOn({ ...plainBackend(), transact }, { storeTimeout: 1500 });
  expect(await limiter.consume('client')).toMatchObject({ allowed: false, degraded: false });
  expect(limiter.errors).toEqual([]);
});

describe('maxRows', () => {
  const names = [...'abcdefghij'];
  const writesOf = (text: string) => names.map((name) => ({ name, text }));
  const documentsOn = (backend: StoreBackend) => (defineStore(backend) as StoreContract).documents;

  test('divides batches and overrides', async () => {
    const rows: Rows = new Map();
    const [limiter, other] = [0, 1].map(() =>
      limiterOn(plainBackend(rows, { maxRows: 3 }), { limit: 1, overrides: true }),
    );
    const keys = Array.from({ length: 60 }, (_, i) => `key${i}`);
    await Promise.all(keys.map((key) => limiter!.override({ rule: 'default', subject: key, limit: 2 })));
    await until(async () => (await other!.overrides()).length === 60);
    const decisions = await Promise.all([...keys, ...keys, ...keys].map((key) => limiter!.consume(key)));
    expect(countAdmitted(decisions)).toBe(120);
  });

  test('never shows part of a large write', async () => {
    const rows: Rows = new Map();
    const [writer, reader] = [0, 1].map(() => documentsOn(plainBackend(rows, { maxRows: 3 })));
    for (let i = 0; i < 5; i++) {
      const [, ...reads] = await Promise.all([
        writer!.write('s', writesOf(`${i}`), 5000),
        reader!.read('s', names, 5000),
        sleep(1).then(() => reader!.read('s', names, 5000)),
      ]);
      for (const { texts } of reads) expect(new Set(texts).size).toBe(1);
    }
  });

  test('lets another process finish a large write', async () => {
    const inner = plainBackend(new Map(), { maxRows: 3 });
    let writes = 0;
    const transact: StoreBackend['transact'] = (ids, change, options) =>
      !options.readOnly && ++writes > 2
        ? Promise.reject(new Error('Dead.'))
        : inner.transact(ids, change, options);
    await documentsOn({ ...inner, transact }).write('s', writesOf('1'), 5000);
    const other = documentsOn(inner);
    expect((await other.read('s', names, 5000)).texts.join('')).toBe('1111111111');
    expect(await other.write('s', [{ name: 'a', text: '2' }], 5000, { name: 'j', text: '1' })).toBe(true);
    expect((await other.read('s', names, 5000)).texts.join('')).toBe('2111111111');
  });
});
