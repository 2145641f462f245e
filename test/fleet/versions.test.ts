import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import { platform } from 'rate-limiter-core/platform';
import { rulesFile, storedRules } from 'rate-limiter-kit/rules';
import { adminOf } from 'rate-limiter-limiter/admin';
import { documentsOf, member } from './rig';
import { useSqlite } from '../support/store-kinds';
import { until } from '../support/until';
import { watchFigures } from '../../packages/monitor/src/dashboard/figures';
import type { Fleet } from '../../packages/monitor/src/dashboard/figures/fleet';
import type { Overview, Traffic } from '../../packages/monitor/src/dashboard/protocol';
import { standingNotes } from '../../packages/monitor/src/dashboard/standing-notes';
import { laggardsOf, marksOf, skipWords } from '../../packages/monitor/src/dashboard/versions';
import { cleanups, serve } from '../../packages/monitor/test/dashboard/rig';
import { NEEDS_OVERRIDES, push, rulesText } from '../../packages/monitor/test/dashboard/stored-rules';

const sqlite = useSqlite();
const OVERVIEW = { action: 'overview', period: '5m' } as const;
const versionsAt = (...times: number[]) =>
  times.map((createdAt, i) => ({ version: i + 1, createdAt, author: 'ops', note: null })).reverse();

function fileWith(text: string) {
  const folder = mkdtempSync(join(tmpdir(), 'rules-'));
  cleanups.push(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'limits.yaml'), text);
  return join(folder, 'limits.yaml');
}

test.each([
  ['the newest version', { name: 'api', version: 3 }, 0, 99_000, false],
  ['the one before, while the newest is on its way', { name: 'api', version: 2 }, 0, 35_000, false],
  ['the one before, after that', { name: 'api', version: 2 }, 0, 35_001, true],
  ['an older one, just after a further push', { name: 'api', version: 1 }, 0, 30_001, true],
  ['one from before the store was emptied', { name: 'api', version: 9 }, 0, 99_000, true],
  ['a fallback, just after its start', null, 98_000, 99_000, false],
  ['a fallback, later', null, 90_000, 99_000, true],
  ['rules of another name', { name: 'other', version: 1 }, 0, 99_000, false],
  ['an unknown version', undefined, 0, 99_000, false],
])('whether a process lags that runs %s', (_, stored, startedMs, reportedMs, lags) => {
  const processes = [{ host: 'web-1', pid: 7, startedMs, reportedMs, rules: { stored, notes: [] } }];
  expect(laggardsOf(processes, 'api', versionsAt(10_000, 20_000, 30_000))).toEqual(
    lags ? [{ host: 'web-1', pid: 7, version: stored?.version ?? null }] : [],
  );
  expect(laggardsOf(processes, 'api', [])).toEqual([]);
});

test('marks a version once at its push, and any other change where it was taken', () => {
  const traffic = { startMs: 100_000, stepMs: 5000, steps: 60, ruleChanges: [1, 2, 9, 30] } as Traffic;
  expect(marksOf(traffic, versionsAt(50_000, 109_900, 250_000, 251_000))).toEqual([
    { bar: 1, label: 'v2' },
    { bar: 9, label: '' },
    { bar: 30, label: 'v4' },
  ]);
});

test('marks the change of a watched file, and neither shows nor reads any versions', async () => {
  const store = sqlite.create();
  const path = fileWith(rulesText(1));
  const { limiter, ask } = await serve({
    store,
    storeTimeout: '5s',
    rules: rulesFile(path, { watch: true }),
  });
  const read = jest.spyOn(documentsOf(store), 'read');
  expect((await ask(OVERVIEW)).traffic.ruleChanges).toEqual([]);
  const changed = new Promise((resolve) => limiter.on('rules', resolve));
  writeFileSync(path, rulesText(20));
  await changed;
  const { traffic, versions }: Overview = await ask(OVERVIEW);
  expect([marksOf(traffic), versions]).toEqual([[{ bar: expect.any(Number), label: '' }], undefined]);
  expect(read.mock.calls.filter(([space]) => space === 'rules')).toEqual([]);
});

describe('with stored rules', () => {
  async function start() {
    const clock = { nowMs: Date.now() };
    const store = sqlite.create(() => clock.nowMs);
    await push(store, rulesText(1));
    const rules = await storedRules({ store, name: 'api' });
    const { limiter, ask } = await serve({ store, storeTimeout: '5s', rules }, undefined, { fleet: true });
    limiter.on('warning', () => undefined);
    const versions = async () => ((await ask(OVERVIEW)) as Overview).versions!;
    return { clock, store, limiter, versions, own: watchFigures(adminOf(limiter), { fleet: true }) as Fleet };
  }

  test('names the process that cannot take a version, until it takes the next', async () => {
    const { clock, store, versions, own } = await start();
    const other = member(store, { rules: await storedRules({ store, name: 'api' }), overrides: true });
    await push(store, NEEDS_OVERRIDES, 'ann', 'Open up');
    await until(() => other.limiter.rules[0]!.limit === 'unlimited');
    await Promise.all([own.reporter.report(), other.report()]);
    expect(await versions()).toMatchObject({
      name: 'api',
      inForce: 1,
      history: [{ version: 2, author: 'ann', note: 'Open up' }, { version: 1 }],
      laggards: [],
    });
    clock.nowMs += 6000;
    await Promise.all([own.reporter.report(), other.report()]);
    expect((await versions()).laggards).toEqual([{ host: hostname(), pid: process.pid, version: 1 }]);
    await push(store, rulesText(3));
    await until(() => other.limiter.rules[0]!.limit === 3);
    await Promise.all([own.reporter.report(), other.report()]);
    expect(await versions()).toMatchObject({ inForce: 3, laggards: [] });
  });

  test("shows another process's skipped rule for as long as it is skipped", async () => {
    const { store, own } = await start();
    const other = member(store, { rules: await storedRules({ store, name: 'api' }) });
    for (const notes of [['Rule "login" is skipped.'], []]) {
      standingNotes.set(adminOf(other.limiter), () => notes);
      await Promise.all([own.reporter.report(), other.report()]);
      expect(skipWords((await own.read('5m')).coverage.processes)).toEqual(
        notes.map((note) => `pid ${process.pid} on ${hostname()}: ${note}`),
      );
    }
  });

  test('reads the history seldom, and keeps the last one if that fails', async () => {
    const { limiter, versions, own } = await start();
    await own.reporter.report();
    const read = jest.spyOn(adminOf(limiter), 'rulesHistory');
    for (let i = 0; i < 3; i++) await versions();
    expect(read).toHaveBeenCalledTimes(1);
    read.mockRejectedValue(new Error('No answer.'));
    jest.spyOn(platform.clock, 'nowMs').mockReturnValue(platform.clock.nowMs() + 15_000);
    expect(await versions()).toMatchObject({ inForce: 1, history: [{ version: 1 }], fault: 'No answer.' });
  });
});
