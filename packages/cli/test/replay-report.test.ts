import type { Report } from '../src/replay/report';
import { logLine, START_MS } from './browsing-log';
import { rateLimiter } from './command-line';
import { scratchFolder } from './scratch';

const save = scratchFolder();
const TWO = { limit: 2, window: '10s' };
const at = (seconds: number[], ip = '192.0.2.1') => seconds.map((second) => logLine(second, ip)).join('');

async function replay(log: string, policy: object, ...flags: string[]) {
  const args = ['replay', '-', '--rules', save(policy), ...flags];
  const json = JSON.parse((await rateLimiter([...args, '--json'], log)).stdout) as Report;
  return { json, text: (await rateLimiter(args, log)).stdout };
}

describe('refused clients', () => {
  const crowd = (size: number) =>
    Array.from({ length: size }, (_, n) => at([0, 0, 1], `198.18.${n >> 8}.${n & 255}`)).join('');

  test('all are listed, with their first and last refusal', async () => {
    const { json, text } = await replay(crowd(17) + at([0, 1, 2, 3, 4, 60]), { rules: [TWO] });
    const { refusedClients, topRefused } = json.rules[0]!;
    expect([refusedClients.clients.length, topRefused.clients.length]).toEqual([18, 10]);
    expect(refusedClients.clients[0]).toEqual({
      key: '192.0.2.1',
      count: 3,
      firstMs: START_MS + 2000,
      lastMs: START_MS + 4000,
    });
    expect(text).toMatch(/192\.0\.2\.1 +3 +2025-01-29 00:00:02 +2025-01-29 00:00:04/);
    expect(text).toMatch(/198\.18\.0\.16 +1 .*\n +18 clients, with none left out/);
  });

  test('the bound is stated when it is reached', async () => {
    const { json, text } = await replay(crowd(1001), { rules: [TWO] });
    expect(json.rules[0]!.refusedClients.clients).toHaveLength(1000);
    expect(text).toContain('The 1,000 most refused of 1,001 clients.');
  });

  test('those on the deny list are listed too', async () => {
    const { json, text } = await replay(at([1, 5]), { rules: [TWO], deny: ['192.0.2.0/24'] });
    expect(json.deniedClients.clients).toMatchObject([
      { key: '192.0.2.1', count: 2, lastMs: START_MS + 5000 },
    ]);
    expect(text).toMatch(/Denied .*\n +192\.0\.2\.1 +2/);
  });
});

test('a summary has the match and the block, and a rule that matched nothing is reported', async () => {
  const match = { method: ['POST', 'PUT'], path: '/login', attrs: { user: null } };
  const { json, text } = await replay(at([0]), { rules: [{ ...TWO, match, blockFor: '15m' }] });
  expect(json.rules[0]!.summary).toBe(
    'Counts POST or PUT requests to /login where user is absent by client address, and allows 2 requests in any 10 seconds; a refusal starts a block of 15 minutes.',
  );
  expect(text).toMatch(/warning: Rule "default" matched no request.*POST or PUT requests to \/login/);
});

describe('the comparison', () => {
  test.each([{}, { limit: 6, cost: 3 }, { limit: { by: 'user', values: { ann: 9 }, default: 2 } }])(
    'with %j, says which algorithms held the limit',
    async (fields) => {
      const { text } = await replay(at([0, 9, 10, 10, 10]), { rules: [{ ...TWO, ...fields }] }, '--compare');
      expect(text).toMatch(/sliding-window, sliding-log, sliding-counter.* token-bucket.* held the limit/);
      expect(text).toMatch(/fixed-window \(3\).* let a client have more/);
      expect(text).not.toContain('row says');
    },
  );

  test('says when the log never reached the limit', async () => {
    expect((await replay(at([0]), { rules: [TWO] }, '--compare')).text).toContain(
      'does not tell the algorithms apart',
    );
  });

  test.each([
    ['its blockFor', [{ ...TWO, blockFor: '1m' }], 2],
    ['its lockout', [{ ...TWO, count: 'successful', lockout: '1m' }], 2],
    ['its soft', [{ ...TWO, soft: { limit: 1, window: '1m' } }], 4],
    [
      'the other rules',
      [
        { ...TWO, name: 'a' },
        { name: 'b', limit: 1, window: '1m' },
      ],
      1,
    ],
  ])('explains a row that differs from its rule by %s', async (cause, rules, admitted) => {
    const { text } = await replay(at([0, 0, 0, 20]), { rules }, '--compare');
    expect(text).toMatch(
      new RegExp(`admitted ${admitted}, but its sliding-window row says 3, .* without ${cause}\\.`),
    );
  });
});
