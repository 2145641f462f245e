import type { RulesFeed } from 'rate-limiter-core/kernel';
import { storedRules } from 'rate-limiter-kit/rules';
import { allDatabases } from '../../../test/support/databases';
import { matrix } from '../../../test/support/matrix';
import { rateLimiter } from './command-line';
import { scratchFolder } from './scratch';
import { database, postgres, redis } from './servers';
import { OTHER_TABLE, sqlite } from './store-app';

const save = scratchFolder();
const usual = () => [
  { name: 'Redis', start: redis, flag: '--prefix' },
  { name: 'PostgreSQL', start: postgres, flag: '--table' },
  { name: 'SQLite', start: sqlite, flag: '--table' },
];
const others = () =>
  allDatabases().map((each) => ({
    name: each.name,
    start: () => database(each),
    flag: each.kind === 'mysql' ? '--table' : '--collection',
  }));

describe.each(matrix(usual, others)())('$name', ({ start, flag }) => {
  const backend = start();

  test('the first push needs no app to have run', async () => {
    const file = save({ rules: [{ limit: 7, window: '1m' }] });
    const pushed = await rateLimiter(['rules', 'push', file, ...backend.flags(), flag, OTHER_TABLE]);
    expect(pushed).toMatchObject({ code: 0, stderr: '' });
    const feed = (await storedRules({ store: backend.store(OTHER_TABLE) })) as RulesFeed;
    expect(feed.current()).toMatchObject({ version: 1, rules: [{ limit: 7 }] });
  });
});
