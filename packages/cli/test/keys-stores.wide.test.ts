// What the commands need of each store. Their logic is tested on SQLite, in the files beside this one.
import { dashboard } from 'rate-limiter-kit/dashboard';
import { allDatabases } from '../../../test/support/databases';
import { matrix } from '../../../test/support/matrix';
import { ALGORITHM_NAMES } from '../../core/src/algorithms/algorithm';
import { rateLimiter } from './command-line';
import { scratchFolder } from './scratch';
import { database, postgres, redis } from './servers';
import { cells, OTHER_TABLE, remaining, sqlite, storeApp } from './store-app';

const save = scratchFolder();
const IP = '192.0.2.1';
const HOURLY = { limit: 3, window: '1h' };

const usual = () => [
  { name: 'Redis', start: redis, flag: '--prefix', namespace: 'a[*]:', scope: 'under the prefix "rl:"' },
  {
    name: 'PostgreSQL',
    start: postgres,
    flag: '--table',
    namespace: `public.${OTHER_TABLE}`,
    scope: 'in the table',
  },
  { name: 'SQLite', start: sqlite, flag: '--table', namespace: OTHER_TABLE, scope: 'in the table' },
];
const others = () =>
  allDatabases().map((each) => {
    const [name, part] = each.kind === 'mysql' ? ['MySQL', 'table'] : ['MongoDB', 'collection'];
    return {
      name,
      start: () => database(each),
      flag: `--${part}`,
      namespace: OTHER_TABLE,
      scope: `in the ${part}`,
    };
  });

describe.each(matrix(usual, others)())('$name', ({ name, start, flag, namespace, scope }) => {
  const backend = start();
  const { app, contents, keys } = storeApp(backend);

  test.each(matrix(ALGORITHM_NAMES, ALGORITHM_NAMES.slice(0, 1)))(
    '%s: show charges nothing, and without a file block and reset work',
    async (algorithm) => {
      const rules = [{ algorithm, limit: 3, window: algorithm === 'calendar-window' ? 'month' : '1h' }];
      const limiter = app(rules);
      await limiter.consume(IP);
      await limiter.consume(IP);
      const [left] = await remaining(limiter, { ip: IP });
      const [row] = cells((await keys('show', IP, '--rules', save({ rules }))).stdout);
      expect(row.slice(0, 4)).toEqual(['default', IP, String(left), '3']);
      expect(cells((await keys('show', IP)).stdout)).toEqual([['default', algorithm, IP, 'no']]);
      expect(await remaining(limiter, { ip: IP })).toEqual([left]);

      await keys('block', IP, '1h');
      const shown = await keys('show', IP);
      expect(shown.stdout).toMatch(/for (1h|59m)/);
      expect(shown.stderr).toContain('give --rules FILE');
      await keys('reset', IP);
      expect((await contents()).filter((entry) => entry.includes(algorithm))).toEqual([]);
    },
  );

  test('finds odd names and keys, and only under the given prefix or table', async () => {
    const limiter = app([{ name: 'GET /a/:id {%}', ...HOURLY }], { namespace });
    await limiter.block('a{b}:%', '1h');
    expect((await keys('blocked')).stderr).toContain(`${name} holds no keys ${scope}`);
    expect((await keys('blocked', flag, '{')).code).not.toBe(0);
    const [[rule, , key]] = cells((await keys('blocked', flag, namespace)).stdout);
    expect([rule, key]).toEqual(['GET /a/:id {%}', 'a{b}:%']);
    await keys('reset', key, flag, namespace);
    expect(await limiter.blocked()).toEqual([]);
  });

  test('sets an override, and reads the figures of a fleet', async () => {
    const run = async (...args: string[]) => (await rateLimiter([...args, ...backend.flags()])).stdout;
    await run(
      'overrides',
      'set',
      IP,
      '--rule',
      'default',
      '--limit',
      '7',
      '--rules',
      save({ rules: [HOURLY] }),
    );
    const limiter = app([HOURLY], { overrides: true });
    dashboard(limiter, { authorize: () => false, fleet: true });
    expect((await limiter.consume(IP)).limit).toBe(7);
    await limiter.close();
    expect(await run('top')).toMatch(/192\.0\.2\.1 +default +1\n/);
  });
});
