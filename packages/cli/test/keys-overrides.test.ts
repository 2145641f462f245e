import { rateLimit } from 'rate-limiter-kit/express';
import { until } from '../../../test/support/until';
import type { StoreContract } from '../../core/src/store';
import { readRuleDirectory } from '../../overrides/src/rule-directory';
import { expectFailure, rateLimiter } from './command-line';
import { scratchFolder } from './scratch';
import { sqlite } from './store-app';

const RULES = [
  { name: 'monthly', key: 'attr:org', limit: 2, window: '1h' },
  { name: 'by key', key: 'header:x-api-key', limit: 2, window: '1h' },
  { name: 'burst', algorithm: 'token-bucket', limit: 2, window: '1h' },
  { name: 'pair', key: ['attr:org', 'ip'], limit: 2, window: '1h' },
  { name: 'all', key: 'global', limit: 99, window: '1h' },
  { name: 'computed', key: () => 'someone', limit: 2, window: '1h' },
] as const;
const REQUEST = { ip: '2001:db8:0:1::1', headers: { 'x-api-key': 'hunter2' }, attrs: { org: 'acme' } };
const write = scratchFolder();

const { flags, store, contents } = sqlite();
const overrides = (...args: string[]) => rateLimiter(['overrides', ...args, ...flags()]);
let close = () => Promise.resolve();
afterEach(() => close());

async function startApp() {
  const own = store();
  const { limiter } = rateLimit({
    rules: RULES,
    store: own,
    overrides: true,
    ipv6Subnet: 64,
    storeTimeout: '5s',
  });
  close = () => limiter.close();
  await until(async () => (await readRuleDirectory((own as StoreContract).documents, 5000)).length > 0);
  return async () => {
    await limiter.overrides();
    return (await limiter.peek(REQUEST)).results.map(({ limit }) => limit);
  };
}

test("are set, listed and removed with no rules file, under the app's own keys", async () => {
  const limits = await startApp();
  expect(
    await overrides(
      'set',
      'acme',
      '--rule',
      'monthly',
      '--limit',
      '50000',
      '--duration',
      '7d',
      '--note',
      'Trial\u001b[2J',
    ),
  ).toEqual({
    code: 0,
    stdout: 'Set the limit of rule "monthly" to 50,000 for acme, for 7 days.\n',
    stderr: '',
  });
  const secret = await overrides('set', 'hunter2', '--rule', 'by key', '--limit', 'unlimited');
  await overrides('set', '2001:db8:0:1::2', '--rule', 'burst', '--limit', '3', '--burst', '7');
  await overrides('set', '["acme","2001:db8:0:1::/64"]', '--rule', 'pair', '--limit', '4');
  await overrides('set', '--all-clients', '--rule', 'all', '--limit', '5');
  await overrides('set', 'someone', '--rule', 'computed', '--limit', '6');
  expect(await limits()).toEqual([50_000, Infinity, 7, 4, 5, 6]);

  const { stdout } = await overrides('list');
  expect(stdout).toMatch(/^monthly +acme +50,000 +- +\d{4}-\S+Z +Trial\\u001b\[2J$/m);
  expect(stdout).toMatch(/^all +\(all clients\) +5 +- +never$/m);
  expect([secret.stdout, stdout, ...(await contents())].join()).not.toContain('hunter2');
  const listed = JSON.parse((await overrides('list', '--json', '--rule', 'by key')).stdout);
  expect(listed).toMatchObject([{ key: expect.stringMatching(/^~h:/), limit: 'unlimited', expiresAt: null }]);

  expect((await overrides('remove', 'hunter2', '--rule', 'by key')).code).toBe(0);
  expect((await overrides('remove', '2001:db8:0:1::/64', '--rule', 'burst')).code).toBe(0);
  expect((await overrides('remove', '--all-clients', '--rule', 'all')).code).toBe(0);
  expect(await limits()).toEqual([50_000, 2, 2, 4, 99, 6]);
  expectFailure(await overrides('remove', 'hunter2', '--rule', 'by key'), 'Nothing was removed');
});

test('that would have no effect are refused', async () => {
  await startApp();
  const set = (...args: string[]) => overrides('set', '--limit', '5', ...args);
  expectFailure(await set('acme', '--rule', 'montly'), 'Did you mean "monthly"');
  expectFailure(await set('--rule', 'monthly'), 'Give a subject', 2);
  expectFailure(await set('acme', '--all-clients', '--rule', 'monthly'), 'not both', 2);
  expectFailure(await set('acme', '--rule', 'monthly', '--burst', '1'), 'has no burst', 2);
  expectFailure(await set('acme', '--rule', 'all'), '--all-clients', 2);
  expectFailure(await set('acme', '--rule', 'pair'), 'combined key', 2);
  expectFailure(await set('["acme"]', '--rule', 'pair'), 'Give its 2 parts', 2);
  expectFailure(await set('["acme","10.0.0.0/8"]', '--rule', 'pair'), 'not a range', 2);
  expectFailure(await set('["192.0.2.1","acme"]', '--rule', 'pair'), 'in that order', 2);
  expectFailure(await set('hunter2', '--rule', 'burst'), 'counts by address', 2);
  expectFailure(await set('10.0.0.0/8', '--rule', 'burst'), 'not a range', 2);
  expectFailure(await overrides('list', '--rule', 'montly'), 'Did you mean "monthly"');
  expect((await set('', '--rule', 'monthly')).code).toBe(2);
  expect((await set('acme', '--rule', 'monthly', '--duration', '60')).stderr).toContain('needs a unit');
  expect((await overrides('list')).stdout).toContain('No override is in force');
});

test.each(['headers', true, false] as const)(
  'reach a combined key and an address without a key when hashKeys is %s',
  async (hashKeys) => {
    const own = store();
    const rules = [{ ...RULES[3], key: ['header:x-api-key', 'ip'] }, RULES[0]] as const;
    const { limiter } = rateLimit({ rules, store: own, overrides: true, hashKeys, storeTimeout: '5s' });
    close = () => limiter.close();
    await until(async () => (await readRuleDirectory((own as StoreContract).documents, 5000)).length > 0);
    const pair = `["hunter2", "${REQUEST.ip}"]`;
    await overrides('set', pair, '--rule', 'pair', '--limit', '7');
    await overrides('set', `~ip:${REQUEST.ip}`, '--rule', 'monthly', '--limit', '8');

    expect(await limiter.overrides()).toHaveLength(2);
    const { results } = await limiter.peek({ ...REQUEST, attrs: {} });
    expect(results.map(({ limit }) => limit)).toEqual([7, 8]);
    const stored = JSON.stringify(await limiter.overrides());
    expect(stored.includes('hunter2')).toBe(hashKeys === false);
    expect((await overrides('set', results[0]!.key, '--rule', 'pair', '--limit', '9')).code).toBe(0);
    expect(await limiter.overrides()).toHaveLength(2);
    expect((await overrides('remove', pair, '--rule', 'pair')).code).toBe(0);
  },
);

test('are listed with a note if no app uses the store, as under a wrong prefix', async () => {
  const unused = await overrides('list', '--json');
  expect(unused).toMatchObject({ code: 0, stderr: expect.stringContaining('No app has read overrides') });
  expect(JSON.parse(unused.stdout)).toEqual([]);
  await startApp();
  expect((await overrides('list')).stderr).toBe('');
});

test('need a rules file before the app has started, and say that they wait for it', async () => {
  const args = ['set', 'acme', '--rule', 'monthly', '--limit', '5'];
  expectFailure(await overrides(...args), 'overrides: true');
  const file = write(JSON.stringify({ rules: RULES.slice(0, 1) }), 'limits.json');
  expect(await overrides(...args, '--rules', file)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('no effect until'),
  });
  expect((await overrides('list')).stderr).toBe('No app reads the overrides of rule "monthly".\n');
  expect((await (await startApp())())[0]).toBe(5);
});
