import { createLimiter, type Limiter, type Rule } from 'rate-limiter-kit';
import { dashboard } from 'rate-limiter-kit/dashboard';
import { storedRules } from 'rate-limiter-kit/rules';
import type { StoreContract } from '../../core/src/store';
import { adminOf } from '../../limiter/src/admin/admin';
import { watchFigures } from '../../monitor/src/dashboard/figures';
import type { Fleet } from '../../monitor/src/dashboard/figures/fleet';
import { busyApp } from '../../monitor/test/busy-app';
import { NEEDS_OVERRIDES, push, rulesText } from '../../monitor/test/dashboard/stored-rules';
import { expectFailure, rateLimiter } from './command-line';
import { sqlite, storeApp } from './store-app';

const RULES: Rule[] = [
  { name: 'api', limit: 3, window: '1h', key: 'attr:account' },
  { name: 'trial', limit: 2, window: '1h', key: 'attr:account', mode: 'shadow' },
];
const HOSTILE = 'Evil\x1b[2J\n\u202e';

async function run(limiter: Limiter, requests: [account: string, name: string | undefined, times: number][]) {
  dashboard(limiter, { authorize: () => false, fleet: true, label: 'attr:name' });
  for (const [account, name, times] of requests)
    for (let i = 0; i < times; i++) await limiter.consume({ attrs: { account, name } });
  await limiter.close();
}

const backend = sqlite();
const { app } = storeApp(backend);
const top = (...args: string[]) => rateLimiter(['top', ...args, ...backend.flags()]);

test('prints the lists of all processes, with labels as text', async () => {
  await run(app(RULES), [
    ['acme', 'Acme', 4],
    ['evil', HOSTILE, 2],
  ]);
  await run(app(RULES), [
    ['acme', 'Acme', 1],
    ['solo', undefined, 1],
  ]);
  const { code, stdout, stderr } = await top('--rows', '2');
  expect(stdout.replace(/since .* UTC/, 'since TIME')).toBe(String.raw`Rules: api, trial
No process is reporting.
8 requests since TIME: 6 admitted, 2 refused.
Shadow rules would refuse 1 more.

Heaviest: 3 clients
Client                     Key   Rule  Requests
Acme                       acme  api          5
Evil\u001b[2J\u000a\u202e  evil  api          2
Add --rows 3 for the rest.

Refused: 1 client
Client  Key   Rule  Reason          Requests
Acme    acme  api   over its limit         2

Would refuse: 1 client
Client  Key   Rule   Reason          Requests
Acme    acme  trial  over its limit         1
`);
  expect([code, stderr]).toEqual([
    0,
    expect.stringMatching(/^warning: No process is reporting.*fleet: true/),
  ]);
});

test('names a process that lags behind the stored rules', async () => {
  const store = backend.store();
  await push(store, rulesText(1));
  const limiter = createLimiter({
    store,
    storeTimeout: '5s',
    rules: await storedRules({ store, name: 'api' }),
  });
  limiter.on('warning', () => undefined);
  const { reporter } = watchFigures(adminOf(limiter), { fleet: true }) as Fleet;
  await reporter.report();
  expect((await top()).stdout).not.toContain('Behind');
  await push(store, NEEDS_OVERRIDES);
  const later = jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 6000);
  await reporter.report();
  const { stdout } = await top();
  later.mockRestore();
  await limiter.close();
  expect(stdout).toMatch(/^Behind version 2 of the rules: pid \d+ on .* runs version 1\.$/m);
});

test('prints each limiter as JSON', async () => {
  await run(app(RULES), [['evil', HOSTILE, 4]]);
  await run(app([{ name: 'login', key: 'global', limit: 9, window: '1h' }]), [['acme', 'Acme', 1]]);
  const { stdout } = await top('--json', '--period', '24h');
  expect(stdout).not.toContain('\u202e');
  const row = { key: 'evil', keyRule: 'api', rule: 'api', reason: 'limit', label: HOSTILE, count: 1 };
  expect(JSON.parse(stdout)).toMatchObject({
    period: '24h',
    limiters: [
      {
        rules: ['api', 'trial'],
        totals: { requests: 4, admitted: 3, refused: 1, shadow: 1 },
        refused: { clients: 1, approximate: false, rows: [row] },
      },
      { rules: ['login'], totals: { requests: 1 } },
    ],
  });
});

test('adds up the overload of processes that have no rules', async () => {
  const limiters = [];
  for (const plan of ['paid', 'free']) {
    const { limiter, send, hold } = await busyApp({ store: backend.store(), storeTimeout: '5s' });
    limiters.push(limiter);
    const { reporter } = watchFigures(adminOf(limiter), { fleet: true }) as Fleet;
    await hold();
    await send('acme', plan);
    await reporter.report();
  }
  expect((await top()).stdout.replace(/since .* UTC/, 'since TIME')).toBe(`Rules: none
2 processes are reporting.
4 requests since TIME: 2 admitted, 2 refused.
Shed under overload, by priority: 1 high, 0 normal, 1 low.
Overloaded processes: 0 of 2, with 2 in flight, 0 queued and a limit of 2 at once.

Refused: 1 client
Key   Reason    Requests
acme  overload         2
`);
  const process = { overload: { overloaded: false, limit: 1, inFlight: 1, queued: 0 } };
  expect(JSON.parse((await top('--json')).stdout).limiters).toMatchObject([
    { processes: [process, process], shed: { high: 1, normal: 0, low: 1 } },
  ]);
  await Promise.all(limiters.map((limiter) => limiter.close()));
});

test('says how to make processes report, and writes nothing', async () => {
  expectFailure(await top(), `No process has reported to SQLite .*fleet: true`);
  expect(await backend.contents()).toEqual([]);
});

test('says to upgrade for a newer format', async () => {
  await (backend.store() as StoreContract).documents.write(
    'fleet',
    [{ name: 'limiters', text: '{"v":2}' }],
    5000,
  );
  expectFailure(await top(), 'format 2.*Upgrade');
});

test.each([
  ['--rows', '0'],
  ['--rows', '501'],
  ['--period', '2h'],
])('refuses %s %s', async (...args) => {
  expect(await rateLimiter(['top', ...args])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(args[0]),
  });
});
