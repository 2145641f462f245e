import { spawnSync } from 'node:child_process';
import type { Rule } from 'rate-limiter-kit';
import { ensureProgram } from '../../../scripts/programs';
import { scratchFolder } from './scratch';
import { sqlite, storeApp } from './store-app';

const nftPath = ensureProgram('nft');

const { app, keys } = storeApp(sqlite());
const save = scratchFolder();

const HOURLY = { limit: 3, window: '1h' };
const RULES: Rule[] = [
  { name: 'a', ...HOURLY },
  { name: 'b', ...HOURLY },
  { name: 'trial', ...HOURLY, mode: 'shadow' },
  { name: 'user', ...HOURLY, key: 'attr:user' },
  { name: 'header', ...HOURLY, key: 'header:x-client' },
];
const FILE = ['--rules', save({ rules: RULES, exempt: ['10.0.0.0/8', '2001:db8:ee::1'] })];

/** With -c, nft loads nothing. */
const complaints = (script: string) =>
  spawnSync(nftPath, ['-c', '-f', save(script)], { encoding: 'utf8' }).stderr;
const setOf = (elements: string) =>
  `table inet t { set s { type ipv4_addr; flags interval; elements = { ${elements} }; }; }\n`;

// Without CAP_NET_ADMIN, nft checks the syntax and then stops, saying the same of every well-formed file.
const OF_A_GOOD_FILE = complaints(setOf('192.0.2.1'));

async function listed(...args: string[]) {
  const { code, stdout, stderr } = await keys('blocked', '--format', 'nft', ...args);
  expect(code).toBe(0);
  expect(complaints(stdout)).toBe(OF_A_GOOD_FILE);
  const elements = [...stdout.matchAll(/^ {2}(\S+) timeout (\d+)s/gm)];
  const hours = Object.fromEntries(
    elements.map(([, address, seconds]) => [address, Math.round(+seconds / 3600)]),
  );
  expect(Object.keys(hours)).toHaveLength(elements.length);
  return { hours, stdout, stderr };
}

test('nft tells a bad file from a good one', () => {
  expect(OF_A_GOOD_FILE).toMatch(/^$|Operation not permitted/);
  expect(complaints(setOf('192.0.2.1 192.0.2.2'))).toContain('syntax error');
  expect(complaints(setOf('192.0.2.0/24, 192.0.2.1'))).toContain(OF_A_GOOD_FILE || 'conflicting intervals');
});

test('with no blocks, it empties both sets', async () => {
  const { hours, stdout } = await listed(...FILE);
  expect(hours).toEqual({});
  expect(stdout.match(/^flush set/gm)).toHaveLength(2);
});

test('lists each address once, for its longest block, and no range inside another', async () => {
  const limiter = app(RULES);
  await limiter.block('192.0.2.1', '1h', { rule: 'a' });
  await limiter.block('::ffff:192.0.2.1', '400d', { rule: 'b' });
  await limiter.block('2001:db8::1', '2h', { rule: 'a' });
  await limiter.block('2001:db8:0:100::1', '3h', { rule: 'a' });
  await limiter.block({ key: '2001:db8::/64' }, '5h', { rule: 'b' });
  await limiter.block({ key: '2001:db8:0:ff::/64' }, '5h', { rule: 'b' });
  await limiter.block({ ip: '192.0.2.2' }, '4h', { rule: 'header' });
  const { hours } = await listed(...FILE);
  expect(hours).toEqual({ '192.0.2.1': 9600, '192.0.2.2': 4, '2001:db8::/56': 2, '2001:db8:0:100::/56': 3 });
  expect((await listed('--rule', 'a')).hours).toEqual({
    '192.0.2.1': 1,
    '2001:db8::/56': 2,
    '2001:db8:0:100::/56': 3,
  });
});

test('leaves out, and counts, all that is not the address of a refused client', async () => {
  const limiter = app(RULES, { hashKeys: false });
  await limiter.block('192.0.2.1', '1h', { rule: 'trial' });
  await limiter.block({ attrs: { user: '192.0.2.2' } }, '1h', { rule: 'user' });
  await limiter.block({ attrs: { user: '~ip:192.0.2.3' } }, '1h', { rule: 'user' });
  await limiter.block({ headers: { 'x-client': '192.0.2.4' } }, '1h', { rule: 'header' });
  const texts = [
    '10.1.2.3',
    '2001:db8:ee::2',
    '::/0',
    '0.0.0.0/0',
    '010.0.0.1',
    'example.test',
    '192.0.2.5 }',
    '2001:db8::1/64',
  ];
  for (const text of texts) await limiter.block(text, '1h', { rule: 'a' });
  const { hours, stderr } = await listed(...FILE);
  expect(hours).toEqual({});
  expect(stderr.trimEnd().split('\n').sort()).toEqual([
    'Left out 1 block of a shadow rule.',
    'Left out 1 block wider than --ipv6-subnet 56.',
    'Left out 2 blocks on the exempt list.',
    'Left out 3 blocks not counted by address.',
    'Left out 5 blocks with no address for a key.',
  ]);
});

test('does not guess which rules count by address', async () => {
  const result = await keys('blocked', '--format', 'nft');
  expect(result).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining('--rules FILE') });
});
