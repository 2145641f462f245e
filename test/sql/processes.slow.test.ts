import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { performance } from 'node:perf_hooks';
import type { Rule } from 'rate-limiter-kit';
import { PgBouncer } from '../../scripts/pgbouncer';
import { PostgresServer } from '../../scripts/postgres-server';
import { allDatabases } from '../support/databases';
import { databases, postgres } from './databases';
import type { Race, Tally } from './racer';
import { limiterIn, newTable } from './rig';

let racers: ChildProcess[];
let server: PostgresServer;
let bouncer: PgBouncer;

beforeAll(async () => {
  server = await PostgresServer.start();
  bouncer = await PgBouncer.start(server);
  racers = Array.from({ length: 4 }, () =>
    fork(join(__dirname, 'racer.ts'), {
      cwd: join(__dirname, '../..'),
      execArgv: ['--import', 'tsx'],
      stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
    }),
  );
  await Promise.all(racers.map((racer) => once(racer, 'message')));
}, 60_000);

afterAll(async () => {
  await Promise.all(racers.map((racer) => racer.kill('SIGKILL') && once(racer, 'exit')));
  await bouncer.stop();
  await server.stop();
});

async function runIn(racer: ChildProcess, race: Race) {
  racer.send(race);
  return (await once(racer, 'message'))[0] as Tally;
}

async function runInAll(raceOf: (index: number) => Race): Promise<Tally> {
  const tallies = await Promise.all(racers.map((racer, index) => runIn(racer, raceOf(index))));
  const sum = (field: keyof Tally) => tallies.reduce((total, tally) => total + tally[field], 0);
  return { admitted: sum('admitted'), degraded: sum('degraded') };
}

const behindBouncer = { ...postgres, name: 'PostgreSQL behind PgBouncer', address: () => bouncer.url };

const others = allDatabases().map(({ name, kind, shared }) => {
  let url: string;
  beforeAll(async () => void ({ url } = await shared()), 120_000);
  return { name, kind, address: () => url };
});

describe.each([...databases, behindBouncer, ...others])('four processes on $name', ({ kind, address }) => {
  // One evaluator runs every algorithm, so these stand for a small row and a growing one.
  test.each(['fixed-window', 'sliding-log'] as const)(
    '%s creates its table and admits exactly 50 of 2,000 simultaneous requests',
    async (algorithm) => {
      const rules: Rule[] = [{ name: 'api', algorithm, limit: 50, window: '1d' }];
      const race = { kind, address: address(), table: newTable(), rules, rounds: [Array(500).fill('ann')] };
      expect(await runInAll(() => race)).toEqual({ admitted: 50, degraded: 0 });
    },
  );

  test('many rules and keys in opposite orders do not deadlock, and lose no count', async () => {
    const rules: Rule[] = ['a', 'b', 'c', 'd', 'e'].map((name) => ({ name, limit: 50, window: '1d' }));
    const keys = Array.from({ length: 20 }, (_, i) => `key${i}`);
    const race = { kind, address: address(), table: newTable() };
    const tally = await runInAll((index) => {
      const ordered = <T>(list: T[]) => (index % 2 === 0 ? list : [...list].reverse());
      return { ...race, rules: ordered(rules), rounds: Array(15).fill(ordered(keys)) };
    });
    expect(tally).toEqual({ admitted: 20 * 50, degraded: 0 });
  });
});

describe('on PostgreSQL', () => {
  const rules: Rule[] = [{ name: 'api', limit: 50, window: '1h' }];
  const newRace = () => ({ kind: postgres.kind, address: postgres.address(), table: newTable(), rules });

  test("processes whose clocks are hours apart go by the database's", async () => {
    const race = { ...newRace(), rounds: Array(10).fill(Array(10).fill('ann')) };
    const tally = await runInAll((index) => ({ ...race, skewMs: (index - 2) * 7_200_000 }));
    expect(tally).toEqual({ admitted: 50, degraded: 0 });
  });

  test('a process that freezes in a transaction soon loses its locks, and is counted once when it thaws', async () => {
    const race = { ...newRace(), rounds: [['ann']], freezes: true };
    const { limiter } = limiterIn(postgres.connect().store({ table: race.table }), { rules });
    await limiter.consume('ann');
    const racer = racers[0]!;
    const tally = runIn(racer, race);
    await once(racer.stdout!, 'data');

    const startMs = performance.now();
    expect(await limiter.consume('ann')).toMatchObject({ remaining: 48 });
    expect(performance.now() - startMs).toBeLessThan(4000);

    racer.kill('SIGCONT');
    expect(await tally).toEqual({ admitted: 1, degraded: 0 });
    expect(await limiter.peek('ann', { cost: 0 })).toMatchObject({ remaining: 47 });
  });
});

test('lone calls of four processes behind PgBouncer admit the limit exactly', async () => {
  const rules: Rule[] = [{ name: 'api', limit: 50, window: '30m' }];
  const rounds = Array.from({ length: 40 }, () => ['ann']);
  const race = { kind: postgres.kind, address: bouncer.url, table: newTable(), rules, rounds };
  expect(await runInAll(() => race)).toEqual({ admitted: 50, degraded: 0 });
});
