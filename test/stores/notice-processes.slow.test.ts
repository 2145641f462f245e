import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { RedisServer } from '../../scripts/redis-server';
import { databases } from '../sql/databases';
import type { Report, Round } from './notice-worker';

let redis: RedisServer;
let workers: ChildProcess[];

beforeAll(async () => {
  redis = await RedisServer.start();
  workers = Array.from({ length: 3 }, () =>
    fork(join(__dirname, 'notice-worker.ts'), {
      cwd: join(__dirname, '../..'),
      execArgv: ['--import', 'tsx', '--require', './scripts/embed-require.cjs'],
    }),
  );
  await Promise.all(workers.map((worker) => once(worker, 'message')));
}, 60_000);

afterAll(() => redis.stop());

describe('three processes that charge and settle at once', () => {
  // Here, so that it runs before the servers stop and break the connections.
  afterAll(() => Promise.all(workers.map((worker) => worker.kill() && once(worker, 'exit'))));

  const servers = [{ name: 'Redis', address: () => `redis://127.0.0.1:${redis.port}` }, ...databases];
  const keys = Array.from({ length: 40 }, (_, i) => `org${i}`);
  const each = (threshold: number) => keys.map((key) => `${key} ${threshold}`).sort();

  describe.each(servers)('on $name', ({ name, address }) => {
    async function play(round: Omit<Round, 'kind' | 'address'>) {
      const reports = await Promise.all(
        workers.map(async (worker) => {
          worker.send({ ...round, kind: name, address: address() });
          return (await once(worker, 'message'))[0] as Report;
        }),
      );
      expect(reports.map(({ degraded }) => degraded)).toEqual([0, 0, 0]);
      return reports;
    }

    test('twelve streams overshoot a budget by at most one report each', async () => {
      const rule = { name: 'tokens', limit: 10_000, window: '1h' };
      const reports = await play({ rule, keys: Array(4).fill('org'), estimate: 0, total: 1e6, step: 50 });
      const used = Math.max(...reports.map((report) => report.used));
      expect(used).toBeGreaterThan(10_000);
      expect(used).toBeLessThanOrEqual(10_000 + 12 * 50);
    });

    test.each([
      { algorithm: 'calendar-window', window: 'month', anchor: Date.now() - 86_400_000 },
      { algorithm: 'fixed-window', window: '1d' },
    ] as const)('fire each notice once under $algorithm', async (window) => {
      const rule = { ...window, name: 'quota', limit: 1000, notifyAt: [0.8, 1] };
      const round = async (estimate: number, total: number) =>
        (await play({ rule, keys, estimate, total })).flatMap(({ notices }) => notices).sort();
      // Each key is at 750 after this. Then every estimate crosses 800, and the count falls back to 753.
      expect(await round(1, 250)).toEqual([]);
      expect(await round(60, 1)).toEqual([]);
      expect(await round(60, 16)).toEqual(each(0.8));
      // Only the last of the three settlements reaches 1,000.
      expect(await round(1, 67)).toEqual(each(1));
      expect(await round(1, 1)).toEqual([]);
    });
  });
});
