import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import type { Rule } from 'rate-limiter-kit';
import { ALGORITHM_NAMES } from '../../packages/core/src/algorithms/algorithm';
import { RedisServer } from '../../scripts/redis-server';
import type { Race, Tally } from './racer';

const SPECIAL: Record<string, Partial<Rule>> = {
  // One goes at once, and 49 wait.
  'leaky-bucket': { queue: 49 },
  'calendar-window': { window: 'month' },
};

let server: RedisServer;
let racers: ChildProcess[];

beforeAll(async () => {
  server = await RedisServer.start();
  racers = Array.from({ length: 4 }, () =>
    fork(join(__dirname, 'racer.ts'), [`${server.port}`], {
      cwd: join(__dirname, '../..'),
      execArgv: ['--import', 'tsx', '--require', './scripts/embed-require.cjs'],
    }),
  );
  await Promise.all(racers.map((racer) => once(racer, 'message')));
});

afterAll(async () => {
  await Promise.all(racers.map((racer) => racer.kill() && once(racer, 'exit')));
  await server.stop();
});

describe('four processes with clocks 30 s apart', () => {
  test.each(ALGORITHM_NAMES)('%s admits exactly 50 of 2,000 simultaneous requests', async (algorithm) => {
    const rule: Rule = { name: 'api', algorithm, limit: 50, window: '1d', ...SPECIAL[algorithm] };
    const tallies = await Promise.all(
      racers.map(async (racer, index) => {
        racer.send({
          rule,
          prefix: `${algorithm}:`,
          requests: 500,
          skewMs: (index - 2) * 30_000,
        } satisfies Race);
        return (await once(racer, 'message'))[0] as Tally;
      }),
    );
    expect(tallies.map(({ degraded }) => degraded)).toEqual([0, 0, 0, 0]);
    expect(tallies.reduce((sum, { admitted }) => sum + admitted, 0)).toBe(50);
  });
});
