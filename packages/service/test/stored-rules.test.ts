import { memoryStore } from 'rate-limiter-kit';
import { storedRules } from 'rate-limiter-kit/rules';
import { StoreAdmin } from 'rate-limiter-limiter/admin';
import { RulesArchive } from 'rate-limiter-rules/internal';
import { skipWords } from '../../monitor/src/dashboard/versions';
import { until, useServices } from './rig';

const start = useServices();
const api = (limit: number) => ({ name: 'api', limit, window: '1h' });

test('skips a stored rule that needs the response, says so while it is there, and follows new versions', async () => {
  const store = memoryStore();
  const archive = new RulesArchive(new StoreAdmin(store, 2000).documents, 'api');
  const push = (...rules: object[]) => archive.push(JSON.stringify({ rules }), { author: 'test' });
  await push(api(5), { name: 'login', limit: 1, window: '1h', count: 'failed' });
  const { check, http, lines } = await start([], {
    store,
    rules: await storedRules({ store, name: 'api' }),
    password: 'p',
  });
  const call = encodeURIComponent(JSON.stringify({ action: 'overview', period: '5m' }));
  const processes = async () =>
    (await http.get('/dashboard').auth('', 'p').set('x-rate-limiter-call', call)).body.coverage.processes;

  for (const remaining of ['4', '3']) await check().expect(200).expect('x-ratelimit-remaining', remaining);
  expect(lines).toEqual([expect.stringMatching(/^RULE_SKIPPED: Rule "login" has "count"/)]);
  expect(skipWords(await processes())).toEqual([expect.stringContaining('Rule "login" has "count"')]);

  await push(api(50));
  await until(() => lines.includes('RULES_CHANGED: Version 2 of api is in force.'));
  await check().expect('x-ratelimit-remaining', '47');
  expect(skipWords(await processes())).toEqual([]);
});
