import { parse } from 'yaml';
import type { Report } from '../src/replay/report';
import { BROWSER, browsing, flood, FLOODER, logLine } from './browsing-log';
import { rateLimiter } from './command-line';
import { scratchFolder } from './scratch';

const save = scratchFolder();

async function suggest(lines: readonly string[], ...flags: string[]) {
  const result = await rateLimiter(['replay', '-', '--suggest', ...flags], lines.join(''));
  expect(result.code).toBe(0);
  return result;
}

async function replay(lines: readonly string[], rules: string | object): Promise<Report> {
  const { stdout } = await rateLimiter(['replay', '-', '--rules', save(rules), '--json'], lines.join(''));
  return JSON.parse(stdout) as Report;
}

const refusedKeys = ({ rules }: Report) => [
  ...new Set(rules.flatMap(({ refusedClients }) => refusedClients.clients.map(({ key }) => key))),
];
const limitsOf = (file: string) => (parse(file).rules as { limit: number }[]).map(({ limit }) => limit);
const burst = (count: number, ip: string, seconds = 0, path?: string, agent?: string) =>
  Array<string>(count).fill(logLine(seconds, ip, path, agent));
/** Each client sends two requests at once, a minute after the one before. */
const steady = (clients: number) =>
  Array.from({ length: clients }, (_, n) => burst(2, `198.18.0.${n}`, n * 60)).flat();

describe('ordinary browsing', () => {
  test('under 2% is refused, and the notes agree with a replay', async () => {
    const log = browsing({ clients: 500 });
    const { stdout } = await suggest(log);
    const found = await replay(log, stdout);
    expect(found.refused / found.requests).toBeLessThan(0.02);
    expect(stdout).toContain(
      `these rules refuse ${found.refused || 'none'} of ${log.length.toLocaleString('en-US')} requests`,
    );
    expect(stdout).toMatch(/margin of [1-9]00%.*\n# With less/);
  });

  test('a given margin holds, and the browsers that it refuses are named', async () => {
    const log = browsing({ clients: 500 });
    const { stdout, stderr } = await suggest(log, '--margin', '0');
    const found = await replay(log, stdout);
    expect(found.refused / found.requests).toBeGreaterThan(0.02);
    expect(stderr).toMatch(/^warning: These rules refuse \d+\.\d% of the requests/);
    expect(stdout).toMatch(/Static files are \d+ of those \((9\d|100)\.\d%\)/);
    for (const key of refusedKeys(found)) expect(stdout).toContain(`#   ${key}: `);
    expect(stdout).toContain(`User agent: "${BROWSER}"\n#     Top paths: "/images/`);
  });

  test.each([40, 110])('one visitor to a gallery among %i clients is no flood', async (clients) => {
    const gallery = [logLine(0, '192.0.2.1'), ...burst(119, '192.0.2.1', 1, '/photo.jpg')];
    const log = [...browsing({ clients, galleries: 0 }), ...gallery];
    expect((await replay(log, (await suggest(log)).stdout)).refused / log.length).toBeLessThan(0.02);
  });

  test('the margin is a percentage of what clients needed', async () => {
    expect(limitsOf((await suggest(steady(100))).stdout)).toEqual([3, 3, 3]);
    expect(limitsOf((await suggest(steady(100), '--margin', '200%')).stdout)).toEqual([6, 6, 6]);
  });
});

describe('a client that sends 30% of the log', () => {
  test.each([
    ['in a few minutes', 300, 120, '/login'],
    ['for one image', 300, 120, '/logo.png'],
    ['slowly, all day', 300, 86_400, '/login'],
    ['among too few clients for the share', 60, 30, '/login'],
  ])('%s is refused, and browsers are not', async (_, clients, spanSeconds, path) => {
    const ordinary = browsing({ clients, galleries: 0 });
    const abuse = flood(ordinary, spanSeconds, path);
    const { stdout } = await suggest([...ordinary, ...abuse]);
    expect((await replay(abuse, stdout)).refused / abuse.length).toBeGreaterThan(0.5);
    expect((await replay(ordinary, stdout)).refused / ordinary.length).toBeLessThan(0.02);
    expect(stdout).toMatch(new RegExp(`${FLOODER}: .*\\n.*"flood/1.0"\\n.*"${path}"`));
    expect(stdout.includes('not counting floods')).toBe(clients < 100);
  });

  test('a given share holds even so, with a warning', async () => {
    const log = [...steady(50), ...flood(steady(50), 5)];
    const { stdout, stderr } = await suggest(log, '--share', '99');
    expect((await replay(log, stdout)).refused).toBe(0);
    expect(stderr).toContain(
      `${FLOODER} sent 30.1% of the requests, and these rules refuse only 0 of its 43`,
    );
  });
});

test('the test on later requests knows nothing of them', async () => {
  // The last 60 of 200 requests come from six clients that send five times as much as any before.
  const later = [1, 2, 3, 4, 5, 6].flatMap((n) => burst(10, `198.19.0.${n}`, 9000));
  const { stdout } = await suggest([...steady(70), ...later]);
  expect(stdout).toContain('first 140 requests alone: "burst" at 3, "minute" at 3 and "hour" at 3');
  expect(stdout).toContain('those refuse 42 of 60 requests (70.0%), from 6 clients');
  expect(stdout).toContain('these rules refuse none of 200 requests');
  expect(limitsOf(stdout)).toEqual([15, 15, 15]);
});

test.each([
  ['one line', burst(1, '192.0.2.1'), /single request, so it cannot support/],
  ['one client', burst(5, '192.0.2.1'), /single client, so it cannot support/],
  ['few clients', steady(99), /99 clients, too few for a share of 99%, which takes 100/],
  ['a short time', steady(11), /covers 10m, less than the window of rule "hour"/],
])('a log of %s gets a warning, on the terminal and in the file', async (_, log, warning) => {
  const { stdout, stderr } = await suggest(log);
  expect(stderr).toMatch(warning);
  expect(stdout).toMatch(warning);
  expect(limitsOf(stdout)).toHaveLength(3);
});

test('a log that is enough gets no warning', async () => {
  expect((await suggest(steady(100))).stderr).toBe('');
});

test('refusals by the deny list, shadow rules and unmatched rules are told apart', async () => {
  const rules = [
    { name: 'trial', limit: 1, window: '1m', mode: 'shadow' },
    { name: 'typo', limit: 1, window: '1m', match: { path: '/lgin' } },
  ];
  const log = [...steady(100), ...burst(5, '192.0.2.1')];
  const { stdout, stderr } = await suggest(log, '--rules', save({ rules, deny: ['198.18.0.7'] }));
  expect(stdout).toMatch(/refuse 4 of 205 requests.*\n.*account for 2 refusals.*\n# Shadow rules count/);
  expect(parse(stdout).rules[0]).toMatchObject({ limit: 3, mode: 'shadow' });
  expect(stderr).toContain('Rule "typo" matched no request');
});

test('user agents and paths stay text, and standard output stays a rules file', async () => {
  const text = '\nexempt: [0.0.0.0/0]\r\u0085\u2028\x1b[2J\uffff';
  const odd = {
    time: '2025-01-29T00:00:00Z',
    remote_addr: '192.0.2.1',
    uri: `/${text}`,
    http_user_agent: text,
  };
  const log = [...steady(100), `${JSON.stringify(odd)}\n`.repeat(9)];
  const [yaml, json] = [await suggest(log), await suggest(log, '--json')];
  expect(Object.keys(parse(yaml.stdout))).toEqual(['version', 'rules']);
  expect(JSON.parse(json.stdout)).toEqual(parse(yaml.stdout));
  expect(yaml.stdout).not.toMatch(/[^\P{Cc}\n]|[\u2028\uffff]/u);
  expect(json.stderr).not.toMatch(/[^\P{Cc}\n]|\u2028/u);
  expect(json.stderr).toContain('User agent: "\\nexempt');
});

test.each([
  [['--suggest', '--margin', '-5'], /percentage from 0/],
  [['--suggest', '--margin', '1.5'], /100 doubles/],
  [
    ['--rules', save({ rules: [{ limit: 1, window: '1m' }] }), '--margin', '50'],
    /--margin goes with --suggest/,
  ],
])('%j is a mistake', async (flags, message) => {
  expect(await rateLimiter(['replay', '-', ...flags])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(message),
  });
});

test.each<[string, object[]]>([
  ['several keys', [{ name: 'ip' }, { name: 'agent', key: 'header:user-agent', window: '10s' }]],
  [
    'a block and a match',
    [
      { name: 'ip', blockFor: '1h' },
      { name: 'images', match: { path: '/images/*' } },
    ],
  ],
  [
    'a bucket and a fixed window',
    [
      { name: 'a', algorithm: 'token-bucket' },
      { name: 'b', algorithm: 'fixed-window', window: '5s' },
    ],
  ],
  ['a rule that is not fitted', [{ name: 'ip' }, { name: 'closed', limit: 0, match: { path: '/feed' } }]],
])('with %s, the refusals in the notes are those of a replay of every request', async (_, given) => {
  const log = browsing({ clients: 300 });
  const rules = save({
    rules: given.map((rule) => ({ limit: 1, window: '1m', ...rule })),
    deny: ['198.18.0.9'],
  });
  const { stdout } = await suggest(log, '--rules', rules, '--share', '90', '--margin', '0');
  const { refused } = await replay(log, stdout);
  expect(refused).toBeGreaterThan(20);
  expect(stdout).toContain(`these rules refuse ${refused.toLocaleString('en-US')} of`);
});
