import { appendFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createLimiter, type Limiter, memoryStore } from 'rate-limiter-kit';
import { rulesFile } from 'rate-limiter-kit/rules';
import { until } from '../../../test/support/until';
import { QUIET_LOOKS } from '../src/changes';
import { WatchedFile } from '../src/watched-file';
import { limitOf, saved } from './files';

// The tests make each look at the file themselves, so that none depends on timing.
beforeEach(() => void jest.useFakeTimers({ doNotFake: ['nextTick', 'performance', 'hrtime'] }));
afterEach(() => void jest.useRealTimers());

function follow(file: WatchedFile, store = memoryStore()): { limiter: Limiter; warnings: string[] } {
  const limiter = createLimiter({ rules: file, store });
  const warnings: string[] = [];
  limiter.on('warning', ({ code, message }) => warnings.push(`${code} ${message}`));
  return { limiter, warnings };
}

async function rest(file: WatchedFile, looks = QUIET_LOOKS + 1): Promise<void> {
  for (let i = 0; i < looks; i++) await file.look();
}

async function limitIn(limiter: Limiter): Promise<unknown> {
  return (await limiter.peek('a')).limit;
}

test.each<[string, (path: string, text: string, file: WatchedFile) => unknown]>([
  ['a write in place', (path, text): void => writeFileSync(path, text)],
  ['a rename over it', (path, text): void => renameSync(saved(text), path)],
  [
    'deleting and recreating it',
    async (path, text, file): Promise<void> => {
      rmSync(path);
      await rest(file);
      writeFileSync(path, text);
    },
  ],
])('keeps the counts through %s, time after time', async (_, change) => {
  const path = saved(limitOf(5));
  const file = new WatchedFile(path);
  const { limiter } = follow(file);
  await limiter.consume('a');
  for (const [limit, remaining] of [
    [50, 48],
    [500, 497],
  ] as const) {
    await change(path, limitOf(limit), file);
    await rest(file);
    expect(await limiter.consume('a')).toMatchObject({ limit, remaining });
  }
});

test('follows a Kubernetes symlink swap', async () => {
  const mount = dirname(saved(''));
  const publish = (limit: number): void => {
    symlinkSync(dirname(saved(limitOf(limit))), join(mount, '..data_tmp'));
    renameSync(join(mount, '..data_tmp'), join(mount, '..data'));
  };
  publish(5);
  symlinkSync('..data/limits.yaml', join(mount, 'mounted.yaml'));
  const file = new WatchedFile(join(mount, 'mounted.yaml'));
  const { limiter } = follow(file);
  await limiter.consume('a');
  publish(7);
  await rest(file);
  expect(await limiter.consume('a')).toMatchObject({ limit: 7, remaining: 5 });
});

test.each(['', 'rules:\n', 'rules: [{ limit: 5,', limitOf('many')])(
  'keeps the last good rules and warns once on %j',
  async (bad) => {
    const path = saved(limitOf(5));
    const file = new WatchedFile(path);
    const { limiter, warnings } = follow(file);
    const save = (text: string): Promise<void> => {
      writeFileSync(path, text);
      return rest(file, 10);
    };
    await save(bad);
    await save(bad);
    expect(await limitIn(limiter)).toBe(5);
    expect(warnings).toEqual([expect.stringMatching(/^INVALID_RULES_FILE .*limits.yaml.*last good rules/)]);
    await save(limitOf(60));
    await save(bad);
    expect([await limitIn(limiter), warnings.length]).toEqual([60, 2]);
  },
);

test('does not apply a half-written file that is valid so far', async () => {
  const path = saved(limitOf(500));
  const file = new WatchedFile(path);
  const { limiter, warnings } = follow(file);
  writeFileSync(path, limitOf(1).trimEnd());
  for (const digit of '000') {
    await rest(file, QUIET_LOOKS);
    expect(await limitIn(limiter)).toBe(500);
    appendFileSync(path, digit);
  }
  await rest(file);
  expect([await limitIn(limiter), warnings]).toEqual([1000, []]);
});

test('serves several limiters, although one is closed and one cannot take the rules', async () => {
  const path = saved(limitOf(5));
  const file = new WatchedFile(path);
  const store = memoryStore();
  createLimiter({ store, name: 'taken', limit: 1, window: '1s' });
  const [clashing, closed, open] = [follow(file, store), follow(file), follow(file)];
  await closed.limiter.close();
  writeFileSync(path, limitOf(9).replace('api', 'taken'));
  await rest(file);
  expect(await Promise.all([clashing, open, follow(file)].map(({ limiter }) => limitIn(limiter)))).toEqual([
    5, 9, 9,
  ]);
  expect(clashing.warnings).toEqual([expect.stringContaining('Another limiter')]);
});

test('reloads by itself, on one timer that holds no process and ends with the last close()', async () => {
  jest.useRealTimers();
  const [started, stopped] = [jest.spyOn(global, 'setInterval'), jest.spyOn(global, 'clearInterval')];
  const path = saved(limitOf(5));
  const rules = rulesFile(path, { watch: true });
  const [first, last, fixed] = [
    createLimiter({ rules }),
    createLimiter({ rules }),
    createLimiter({ rules: rulesFile(path) }),
  ];
  const timers = started.mock.results.map(({ value }) => value as NodeJS.Timeout);
  expect(timers.map((timer) => timer.hasRef())).toEqual([false]);
  await first.close();
  writeFileSync(path, limitOf(60));
  await until(() => (rules as WatchedFile).current().rules[0]!.limit === 60);
  expect([await limitIn(last), await limitIn(fixed)]).toEqual([60, 5]);
  await last.close();
  expect(stopped).toHaveBeenCalledWith(timers[0]);
  await fixed.close();
});
