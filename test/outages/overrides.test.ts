import { createLimiter } from 'rate-limiter-kit';
import { platform } from '../../packages/core/src/platform/platform';
import type { StoreContract } from '../../packages/core/src/store';
import { pageName, pageOf } from '../../packages/overrides/src/format';
import { passTimeUntil } from '../support/simulated-platform';
import { fleet, simulated } from './rig';

const options = { rules: [{ name: 'api', limit: 2, window: '1h' }], overrides: true };
const forAnn = { rule: 'api', subject: 'ann', limit: 5 };

type App = Awaited<ReturnType<ReturnType<typeof fleet>['start']>>;

const limitOf = async ({ limiter }: App, key = 'ann') => (await limiter.peek(key)).limit;
const documentsOf = ({ store }: { store: unknown }) => (store as StoreContract).documents;
const codes = ({ warnings }: App) => warnings.map(({ code }) => code);

afterEach(() => jest.restoreAllMocks());

describe('overrides of several processes', () => {
  test('reach the others, which read only the page that changed, and no call is added to a request', async () => {
    const { start } = fleet(simulated, options);
    const [first, second] = [await start(), await start()];
    await Promise.all(
      Array.from({ length: 300 }, (_, i) => first.limiter.override({ ...forAnn, subject: `client${i}` })),
    );
    expect(await second.limiter.overrides()).toHaveLength(300);

    const read = jest.spyOn(documentsOf(second), 'read');
    await Promise.all(Array.from({ length: 100 }, (_, i) => second.limiter.consume(`client${i}`)));
    expect(read.mock.calls.length).toBeLessThan(10);
    await first.limiter.override(forAnn);
    await passTimeUntil(async () => (await limitOf(second)) === 5);
    const pages = read.mock.calls.flatMap(([, names]) => names).filter((name) => name.startsWith('page'));
    expect(pages).toEqual([pageName(pageOf({ rule: 'api', key: 'ann' }))]);

    expect(await second.limiter.removeOverride({ rule: 'api', subject: 'ann' })).toBe(true);
    expect(await first.limiter.overrides()).toHaveLength(300);
    expect([codes(first), codes(second)]).toEqual([[], []]);
  });

  test("are loaded before a new process's first decision, and before a frozen one's next", async () => {
    const { start, link } = fleet(simulated, options);
    const first = await start();
    await first.limiter.override(forAnn);
    const limiter = createLimiter({ ...options, store: (await link()).store, storeTimeout: '20s' });
    expect(await limiter.consume('ann')).toMatchObject({ limit: 5, degraded: false });

    await first.limiter.override({ ...forAnn, limit: 9 });
    const { epochMs } = platform;
    platform.epochMs = () => epochMs() + 60_000;
    expect(await limiter.consume('ann')).toMatchObject({ limit: 9, degraded: false });
    await limiter.close();
  });

  test('stay in force in an outage, also in the place of fallbackRules', async () => {
    const fallbackRules = [{ name: 'api', limit: 1, window: '1h' }];
    const app = await fleet(simulated, { ...options, fallbackRules }).start();
    await app.limiter.override(forAnn);
    await app.fail();
    expect(await app.limiter.consume('ann')).toMatchObject({ limit: 5, degraded: true });
    expect(await app.limiter.consume('bob')).toMatchObject({ limit: 1, degraded: true });
    await expect(app.limiter.override({ ...forAnn, limit: 9 })).rejects.toMatchObject({
      code: 'STORE_UNAVAILABLE',
    });
    expect(await app.limiter.overrides()).toMatchObject([{ key: 'ann', limit: 5 }]);
    await app.recover();
    expect(await limitOf(app)).toBe(5);
  });

  test('that the store has lost are reported', async () => {
    const { start } = fleet(simulated, options);
    const first = await start();
    await first.limiter.override(forAnn);
    await first.limiter.override({ ...forAnn, subject: 'cy' });
    const lose = (...names: string[]) =>
      documentsOf(first).write(
        'overrides',
        names.map((name) => ({ name, text: undefined })),
        5000,
      );
    const [annsPage, cysPage] = ['ann', 'cy'].map((key) => pageName(pageOf({ rule: 'api', key })));

    await lose(annsPage);
    const second = await start();
    expect([await limitOf(second), await limitOf(second, 'cy')]).toEqual([2, 5]);
    await lose('index');
    const third = await start();
    expect(await limitOf(third, 'cy')).toBe(5);
    await lose('version', cysPage);
    expect(await first.limiter.overrides()).toEqual([]);
    expect([first, second, third].map(({ warnings }) => warnings[0].message)).toEqual([
      expect.stringContaining('lost 2 of its overrides'),
      expect.stringContaining('lost 1 of the pages'),
      expect.stringContaining('lost the index'),
    ]);
  });
});

test('overrides of a later format are left alone, and every decision says that it lacks them', async () => {
  const { link } = fleet(simulated, options);
  const { store } = await link();
  const writes = [
    { name: 'version', text: 'later' },
    { name: 'index', text: '{"format":2}' },
  ];
  await documentsOf({ store }).write('overrides', writes, 5000);
  const limiter = createLimiter({ ...options, store, storeTimeout: '20s' });
  const warnings: string[] = [];
  limiter.on('warning', ({ message }) => warnings.push(message));
  expect(await limiter.consume('ann')).toMatchObject({ limit: 2, degraded: true });
  await expect(limiter.override(forAnn)).rejects.toThrow('Upgrade the package');
  await passTimeUntil(() => warnings.some((message) => message.includes('format 2')));
  await limiter.close();
});

test("under 'refuse', nothing is admitted until the overrides are loaded", async () => {
  const { link, start } = fleet(simulated, options);
  await (await start()).limiter.override({ ...forAnn, limit: 0 });
  const { store } = await link();
  const read = jest.spyOn(documentsOf({ store }), 'read').mockRejectedValue(new Error('No answer.'));
  const limiter = createLimiter({ ...options, store, onStoreError: 'refuse' });
  limiter.on('warning', () => undefined);
  expect(await limiter.consume('ann')).toMatchObject({ allowed: false, reason: 'store' });
  read.mockRestore();
  await passTimeUntil(async () => (await limiter.consume('bob')).allowed);
  expect(await limiter.consume('ann')).toMatchObject({ allowed: false, reason: 'limit' });
  await limiter.close();
});
