import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PassThrough, Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { createLimiter } from 'rate-limiter-kit';
import { parse } from 'yaml';
import { run } from '../src/program';
import { ClientCounts } from '../src/replay/clients';
import { Peaks } from '../src/replay/suggest/peaks';
import type { Report } from '../src/replay/report';
import { rateLimiter } from './command-line';

const START = Date.UTC(2025, 0, 29);
const directory = mkdtempSync(join(tmpdir(), 'replay-'));
afterAll(() => rmSync(directory, { recursive: true }));

let saved = 0;
function save(content: string | Buffer): string {
  const path = join(directory, `file-${saved++}`);
  writeFileSync(path, content);
  return path;
}

function line(seconds: number, ip = '10.0.0.1', request = 'GET /', status = 200): string {
  const [, day, month, year, clock] = new Date(START + seconds * 1000).toUTCString().split(' ');
  return `${ip} - - [${day}/${month}/${year}:${clock} +0000] "${request} HTTP/1.1" ${status} 1 "-" "curl"\n`;
}

const lines = (...seconds: number[]) => seconds.map((second) => line(second)).join('');
const pino = (headers: object, more = {}) =>
  `${JSON.stringify({ time: START, req: { remoteAddress: '10.0.0.1', headers }, res: {}, ...more })}\n`;
const rulesFile = (rules: object[], more = {}) => save(JSON.stringify({ rules, ...more }));
const TWO = rulesFile([{ limit: 2, window: '10s' }]);

async function report(log: string | Buffer, rules: string, ...more: string[]): Promise<Report> {
  const { code, stdout, stderr } = await rateLimiter(
    ['replay', '-', '--rules', rules, '--json', ...more],
    log,
  );
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  return JSON.parse(stdout) as Report;
}

describe('the report', () => {
  test("decides on the log's clock, in order of time", async () => {
    const found = await report(lines(10, 0, 1, 2) + line(1, '10.0.0.2'), TWO);
    expect(found).toMatchObject({
      requests: 5,
      admitted: 4,
      refused: 1,
      fromMs: START,
      toMs: START + 10_000,
    });
    expect(found.rules[0]).toMatchObject({
      summary: 'Counts all requests by client address, and allows 2 requests in any 10 seconds.',
      clients: { count: 2, approximate: false },
      clientsAffected: { count: 1 },
      topRefused: { clients: [{ key: '10.0.0.1', count: 1 }] },
      series: { startMs: START, stepMs: 1000, admitted: [1, 2, 0, 0, 0, 0, 0, 0, 0, 0, 1] },
    });
  });

  test('tells enforced, shadow, soft and queued rules apart', async () => {
    const rules = rulesFile([
      { name: 'soft', limit: 2, window: '1m', soft: { limit: 1, window: '1m' } },
      { name: 'shadow', limit: 1, window: '1m', mode: 'shadow' },
      { name: 'queue', algorithm: 'leaky-bucket', limit: 10, window: '10s' },
    ]);
    expect(await report(lines(0, 0, 0, 0), rules)).toMatchObject({
      admitted: 3,
      delayed: 2,
      rules: [
        { admitted: 3, soft: 1, refused: 1 },
        { shadow: true, admitted: 1, refused: 3 },
        {
          admitted: 3,
          refused: 0,
          refusedByOthers: 1,
          delayed: 2,
          longestDelayMs: 2000,
          clientsAffected: { count: 1 },
        },
      ],
    });
  });

  test('plays growing lockouts, which a success clears', async () => {
    const rules = rulesFile([
      {
        key: 'attr:user',
        limit: 2,
        window: '1h',
        count: 'failed',
        lockout: ['10s', '1m'],
        resetOnSuccess: true,
      },
    ]);
    const failuresAt = (...seconds: number[]) =>
      seconds.map((second) => line(second, '10.0.0.1', 'POST /', 401)).join('');
    // Refused at 5 by the first lockout, and at 40 by the second.
    const log = failuresAt(0) + line(1) + failuresAt(2, 3, 5, 20, 21, 40, 90);
    expect(await report(log.replaceAll(' - - ', ' - ann '), rules)).toMatchObject({
      requests: 9,
      refused: 2,
    });
  });

  test('takes a quota and its billing date from the log, and reports what it could not use', async () => {
    const quota = {
      algorithm: 'calendar-window',
      window: 'month',
      limit: 'attr:quota',
      anchor: 'attr:since',
      notifyAt: 1,
    };
    const rules = rulesFile([
      { name: 'quota', ...quota },
      { name: 'open', limit: 'unlimited', window: '1h' },
    ]);
    const onDay = (day: number, quota: unknown) =>
      pino({}, { time: START + day * 86_400_000, quota, since: '2024-05-30' });
    const log = [
      onDay(0, 1),
      onDay(0, 1),
      onDay(1, 1),
      onDay(3, 1),
      onDay(3, 'unlimited'),
      onDay(3, -1),
    ].join('');
    const fields = ['--field', 'attr:quota=quota', '--field', 'attr:since=since'];
    expect(await report(log, rules, ...fields)).toMatchObject({
      requests: 6,
      refused: 2,
      rules: [
        { summary: expect.stringContaining('in the quota attribute'), admitted: 3 },
        { summary: expect.stringContaining('any number of requests in any hour'), refused: 0 },
      ],
      warnings: [expect.stringMatching(/^1 request had an invalid attribute.*"quota"/)],
    });
    expect(await report(lines(0), rules)).toMatchObject({
      refused: 0,
      gaps: [
        { needs: 'attr:quota', skipped: true },
        { needs: 'attr:since', skipped: true },
      ],
    });
  });

  test('--suggest keeps the fields that it does not fit', async () => {
    const rules = [
      { name: 'open', limit: 'unlimited', window: '1h' },
      { name: 'own', limit: 'attr:quota', window: '1h', onStoreError: 'refuse' },
      {
        name: 'day',
        algorithm: 'calendar-window',
        limit: 9,
        window: 'day',
        anchor: '2025-01-01T00:00:02',
        notifyAt: [0.8],
      },
      { name: 'login', limit: 9, window: '1h', count: 'failed', lockout: ['1m', '1h'] },
    ];
    const log = [0, 1, 2, 3, 4].map((second) => line(second, '10.0.0.1', 'POST /', 401)).join('');
    const { stdout } = await rateLimiter(
      ['replay', '-', '--suggest', '--margin', '0', '--rules', rulesFile(rules)],
      log,
    );
    expect(parse(stdout).rules).toMatchObject([
      rules[0],
      rules[1],
      { ...rules[2], limit: 3 },
      { ...rules[3], limit: 6 },
    ]);
  });

  test('counts by the logged status, and blocks', async () => {
    const match = { method: 'POST', path: '/login' };
    const rules = rulesFile([{ limit: 2, window: '10s', match, count: 'failed', blockFor: '1m' }]);
    const attempts = [
      [0, 200],
      [0, 200],
      [0, 200],
      [1, 401],
      [2, 401],
      [30, 200],
      [70, 200],
    ];
    const log = attempts
      .map(([seconds, status]) => line(seconds!, '10.0.0.1', 'POST /login?a', status))
      .join('');
    expect(await report(log + line(30), rules)).toMatchObject({
      requests: 8,
      refused: 1,
      rules: [{ requests: 7 }],
    });
  });

  test("applies the file's address lists, and groups IPv6 as the limiter does", async () => {
    const rules = rulesFile([{ limit: 1, window: '1m' }], { exempt: ['10.0.0.0/24'], deny: ['10.1.0.1'] });
    const found = await report(
      lines(0, 0) + line(0, '10.1.0.1') + line(0, '2001:db8::1') + line(0, '2001:db8::2'),
      rules,
    );
    expect(found).toMatchObject({ admitted: 3, refused: 2, exempt: 2, denied: 1 });
    expect(found.rules[0]!.topRefused.clients).toEqual([{ key: '2001:db8::/56', count: 1 }]);
  });

  test('shows a header as the limiter hashes it', async () => {
    const rule = { limit: 1, window: '1m', key: 'header:X-Api-Key' } as const;
    const found = await report(pino({ 'x-api-key': 'secret' }).repeat(2), rulesFile([rule]));
    const { key } = createLimiter(rule).consumeSync('secret').results[0]!;
    expect(found.rules[0]!.topRefused.clients).toEqual([{ key, count: 1 }]);
    expect(JSON.stringify(found)).not.toContain('secret');
  });

  test('keeps a series short over any span, and loses no request', async () => {
    const { series } = await report(lines(7, 100, 5000, 86_400 * 900), TWO);
    expect(series.admitted.length).toBeLessThanOrEqual(240);
    expect([series.admitted[0], series.admitted.at(-1)]).toEqual([3, 1]);
  });

  test('prints text with no control character from the log', async () => {
    const rules = rulesFile([{ limit: 1, window: '1m', key: 'attr:name' }]);
    const log = pino({}, { name: '\x1b[2J\u009bx' }).repeat(3);
    const { stdout } = await rateLimiter(['replay', '-', '--rules', rules, '--field', 'attr:name=name'], log);
    expect(stdout).toContain('3 requests: 1 admitted, 2 refused');
    expect(stdout).toContain('\\u001b[2J\\u009bx');
    expect(stdout).not.toMatch(/[^\P{Cc}\n]/u);
  });

  test('writes a page', async () => {
    const page = join(directory, 'report.html');
    await report(lines(0, 0, 0), TWO, '--html', page);
    expect(readFileSync(page, 'utf8')).toMatch(/^<!doctype html>[^]*10\.0\.0\.1/i);
  });

  test('draws progress on a terminal, apart from the output', async () => {
    const io = {
      stdin: Readable.from([]),
      stdout: new PassThrough(),
      stderr: Object.assign(new PassThrough(), { isTTY: true }),
    };
    await run(['replay', save(lines(0)), '--rules', TWO, '--json'], io);
    expect(String(io.stderr.read())).toContain('0%');
    expect(JSON.parse(String(io.stdout.read()))).toMatchObject({ requests: 1 });
  });
});

describe('what the log lacks', () => {
  test.each([
    [{ key: 'header:x-api-key' }, 'header:x-api-key'],
    [{ match: { attrs: { plan: null } } }, 'attr:plan'],
    [{ limit: { by: 'plan', values: { free: 1 } } }, 'attr:plan'],
    [{ cost: 'attr:tokens' }, 'attr:tokens'],
    [{ algorithm: 'concurrency' }, 'duration'],
  ])('a rule with %j is named and left out', async (fields, needs) => {
    const found = await report(
      lines(0, 0, 0),
      rulesFile([{ name: 'api', limit: 1, window: '1m', ...fields }]),
    );
    expect(found).toMatchObject({ refused: 0, rules: [], gaps: [{ rule: 'api', needs, skipped: true }] });
  });

  test('a rule passes over the lines that do not say', async () => {
    const rules = rulesFile([{ limit: 1, window: '1m', key: 'header:authorization' }]);
    const found = await report(pino({ authorization: '[Redacted]' }).repeat(3) + pino({}).repeat(2), rules);
    expect(found).toMatchObject({ refused: 1, rules: [{ requests: 2 }], gaps: [{ skipped: false }] });
    expect(found.gaps[0]!.message).toContain('3 of 5 lines');
  });

  test('a field that no request has is reported', async () => {
    const rules = rulesFile([{ limit: 1, window: '1m', key: 'attr:user' }]);
    const { stdout } = await rateLimiter(['replay', '-', '--rules', rules], lines(0));
    expect(stdout).toContain('Rule "default" needs attr:user, which no request has');
  });
});

describe('input', () => {
  test('files and standard input merge by time, zipped or not', async () => {
    const others = [
      save(gzipSync(lines(0, 20))),
      save(''),
      save(`\uFEFF${lines(1, 21).replaceAll('\n', '\r\n\r\n')}`),
    ];
    const found = await report(gzipSync(lines(2, 40)), TWO, ...others);
    expect(found).toMatchObject({ requests: 6, refused: 1, unreadable: 0 });
  });

  test('unreadable lines are counted, with the number of the first', async () => {
    const found = await report(`${lines(0)}\njunk\n{\n${lines(1)}`, TWO);
    expect(found).toMatchObject({ requests: 2, unreadable: 2, files: [{ firstUnreadableLine: 3 }] });
    expect(found.warnings).toEqual(['standard input: 2 unreadable lines, the first at line 3.']);
  });

  const log = save(lines(0));
  test.each([
    [[join(directory, 'missing')], 1, /missing: There is no such file/],
    [[mkdtempSync(join(directory, 'empty-'))], 1, /directory has no files/],
    [[save(gzipSync(lines(0, 1, 2)).subarray(0, -12))], 1, /gzip data is cut short/],
    [[log, save('junk\n')], 1, /No line is readable.*Apache.*nginx.*Caddy.*pino-http/],
    [[save('')], 1, /is empty.*Apache/],
    [[log, '--html', join(directory, 'no', 'page')], 1, /cannot be written/],
    [[log, log], 2, /named twice/],
    [[log, '--html', log], 2, /would overwrite/],
    [[log, '--field', 'address=a'], 2, /WHAT=FIELD/],
    [[log, '--share', '90'], 2, /goes with --suggest/],
    [[log, '--suggest', '--share', '0.99'], 2, /0.99% or 99%/],
    [[log, '--suggest', '--share', '101'], 2, /up to 100/],
    [[log, '--suggest', '--compare'], 2, /cannot be used with/],
  ])('mistake %#: exit code and cause', async (args, code, message) => {
    const result = await rateLimiter(['replay', '--rules', TWO, ...args]);
    expect(result).toMatchObject({ code, stderr: expect.stringMatching(message) });
  });

  test('rules are needed, unless they are asked for', async () => {
    expect(await rateLimiter(['replay', log])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--rules'),
    });
  });
});

describe('--compare', () => {
  test('shows what each algorithm lets through at the edge of a window', async () => {
    const { rules } = await report(lines(0, 9, 10, 10, 10), TWO, '--compare');
    const rows = rules[0]!.comparison!.map((row) => [
      row.algorithm,
      row.admitted,
      row.peak,
      row.differingShare,
    ]);
    expect(rows).toEqual([
      ['sliding-window', 3, 2, 0],
      ['sliding-log', 3, 2, 0],
      ['sliding-counter', 2, 2, 0.2],
      ['fixed-window', 4, 3, 0.2],
      ['token-bucket', 3, 2, 0],
      ['leaky-bucket', 4, 3, 0.2],
    ]);
  });

  test('the exact log costs more memory for a busy client', async () => {
    const log = lines(...Array(600).keys());
    const { rules } = await report(log, rulesFile([{ limit: 1000, window: '10m' }]), '--compare');
    expect(rules[0]!.comparison!.map(({ estimatedBytes }) => estimatedBytes)).toEqual([
      76 + 59 * 16,
      76 + 599 * 16,
      76,
      76,
      76,
      76,
    ]);
  });

  test("the rule's own algorithm agrees with the rule", async () => {
    const rule = { algorithm: 'token-bucket', limit: 1, window: '1m', burst: 6, cost: 2, count: 'failed' };
    const log = lines(0, 0) + line(1, '10.0.0.1', 'GET /', 404).repeat(5);
    const { rules } = await report(log, rulesFile([rule]), '--compare');
    expect([rules[0]!.admitted, rules[0]!.comparison![4]!.admitted]).toEqual([5, 5]);
  });
});

describe('--suggest', () => {
  // Client n sends n requests. Some send them at once and some slowly, so each window catches different clients.
  const traffic = Array.from({ length: 100 }, (_, n) =>
    Array.from({ length: n + 1 }, (_, i) =>
      line(i * [0, 1, 20][n % 3]!, `10.0.0.${n}`, 'GET /', i % 2 ? 200 : 401),
    ),
  ).flat();
  const log = save(traffic.join(''));

  async function suggestion(...args: string[]): Promise<string> {
    const { code, stdout } = await rateLimiter(['replay', log, '--suggest', '--margin', '0', ...args]);
    expect(code).toBe(0);
    return stdout;
  }

  async function touched(rules: string): Promise<number> {
    const found = await report(traffic.join(''), save(rules));
    expect(found.rules.every(({ clientsAffected }) => clientsAffected.count <= 10)).toBe(true);
    return new Set(found.rules.flatMap(({ topRefused }) => topRefused.clients.map(({ key }) => key))).size;
  }

  test.each([
    [[], 1, 1],
    [['--share', '90'], 8, 10],
    [['--share', '100%', '--json'], 0, 0],
  ])('with %j, replaying the suggestion touches from %i to %i of 100 clients', async (args, least, most) => {
    const count = await touched(await suggestion(...args));
    expect(count).toBeGreaterThanOrEqual(least);
    expect(count).toBeLessThanOrEqual(most);
  });

  test.each([
    { algorithm: 'sliding-log' },
    { algorithm: 'sliding-counter' },
    { algorithm: 'fixed-window', cost: 3 },
    { algorithm: 'token-bucket', burst: 1 },
    { algorithm: 'calendar-window', window: 'day' },
    { count: 'failed', blockFor: '1h' },
  ])('fits the limit of a given rule with %j', async (fields) => {
    const count = await touched(
      await suggestion('--share', '95', '--rules', rulesFile([{ limit: 1, window: '1m', ...fields }])),
    );
    expect(count).toBeGreaterThan(0);
    expect(count).toBeLessThanOrEqual(5);
  });

  test('keeps the lists, and names the rules that it cannot fit', async () => {
    const rules = [
      { name: 'api', limit: 7, window: '90s', key: 'header:x-api-key', blockFor: '1h' },
      { name: 'closed', limit: 0, window: '1m', match: { path: '/admin' } },
    ];
    const text = await suggestion('--rules', rulesFile(rules, { deny: ['10.1.0.0/16'] }));
    expect(parse(text)).toMatchObject({ deny: ['10.1.0.0/16'], rules });
    expect(text).toMatch(/# Rule "api" is unchanged.*\n# Rule "closed" is unchanged/);
  });
});

describe('past the bound on clients', () => {
  test('the count is a close estimate, and frequent clients stay on top', () => {
    const counts = new ClientCounts(1000);
    for (let i = 0; i < 100_000; i++) counts.add(i % 100 === 99 ? 'frequent' : `client ${i}`);
    expect(counts.count().approximate).toBe(true);
    expect(Math.abs(counts.count().count / 99_001 - 1)).toBeLessThan(0.03);
    expect(counts.top().approximate).toBe(true);
    expect(counts.top().clients[0]).toEqual({ key: 'frequent', count: 1000 });
  });

  test('a suggestion rests on a fair sample', () => {
    const peaks = new Peaks(1, 5000);
    for (let i = 0; i < 50_000; i++) peaks.note(`client ${i}`, [1 + Math.floor(i / 50)]);
    expect(peaks.size).toBeLessThanOrEqual(5000);
    expect(Math.abs(peaks.limitsFor(0.9)[0]! - 900)).toBeLessThan(20);
  });
});
