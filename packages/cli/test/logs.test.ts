import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import type { Entry } from '../src/logs/entry';
import { linesOf, LONGEST_LINE } from '../src/logs/lines';
import { LogFile } from '../src/logs/log-file';
import { lineReader } from '../src/logs/reader';
import { readTime } from '../src/logs/time';
import { seed } from '../../../test/support/seed';

const SEEDED = { seed, numRuns: 300 };
const NEEDS = ['method', 'path', 'status', 'header:user-agent', 'attr:user', 'header:x-api-key'];
const AT = Date.UTC(2025, 0, 29, 0, 0, 13);
const STAMP = '[29/Jan/2025:00:00:13 +0000]';
const read = lineReader(NEEDS, { fields: new Map() });

function flat(line: string, reader = read) {
  const entry = reader(line) as Entry | undefined;
  return entry && [entry.timeMs, entry.ip, ...entry.facts];
}

describe('times', () => {
  test.each([
    ['29/Jan/2025:00:00:13 +0000', AT],
    ['28/JAN/2025:18:30:13 -0530', AT],
    ['2025-01-29T01:00:13+01:00', AT],
    ['2025-01-29T00:00:13.217999999Z', AT + 217],
    ['2025/01/29 00:00:13.5', AT + 500],
    [1738108813.217, AT + 217],
    ['1738108813.217', AT + 217],
    [AT, AT],
    [AT * 1e3, AT],
    [AT * 1e6, AT],
  ])('%s', (value, timeMs) => expect(readTime(value)).toBe(timeMs));

  test.each([
    '29/Feb/2025:00:00:13 +0000',
    '29/Foo/2025:00:00:13 +0000',
    '2025-01-29T24:00:00Z',
    '01/02/2025',
    '',
    12,
    1e300,
    null,
  ])('%j is no time', (value) => expect(readTime(value)).toBeUndefined());
});

describe('common and combined lines', () => {
  const none = undefined;
  test.each([
    [`10.0.0.1 - - ${STAMP} "GET /a?b=1 HTTP/1.1" 200 5`, ['GET', '/a', '200', none, null]],
    [
      `10.0.0.1 - al b ${STAMP} "POST / HTTP/2.0" 401 - "-" "c \\"d\\"" "extra"`,
      ['POST', '/', '401', 'c "d"', 'al b'],
    ],
    [`10.9.9.9:443 10.0.0.1 - al ${STAMP} "GET / HTTP/1.1" 200 5 "-" "-"`, ['GET', '/', '200', null, 'al']],
    [
      `10.0.0.1 - [1234567890123] ${STAMP} "GET / HTTP/1.1" 200 5`,
      ['GET', '/', '200', none, '[1234567890123]'],
    ],
    [`10.0.0.1 - - ${STAMP} "\\x16\\x03\\x01" 400 0 "-" "-"`, [null, null, '400', null, null]],
    [`10.0.0.1 - - ${STAMP} "GET /cut-sho`, [null, null, none, none, null]],
  ])('%s', (line, facts) => expect(flat(line)).toEqual([AT, '10.0.0.1', ...facts, none]));

  test.each([`host.example - - ${STAMP} "GET / HTTP/1.1" 200 5`, '10.0.0.1 - - "GET / HTTP/1.1" 200 5'])(
    'unreadable: %s',
    (line) => expect(read(line)).toBeUndefined(),
  );
});

describe('JSON lines', () => {
  const caddy = (headers: object, logger = 'http.log.access.log0') =>
    JSON.stringify({
      ts: AT / 1000,
      logger,
      request: { remote_ip: '10.9.9.9', client_ip: '10.0.0.1', method: 'GET', uri: '/a?b', headers },
      user_id: 'al',
      status: 200,
    });
  const req = { id: 1, method: 'GET', url: '/a?b', headers: { 'x-api-key': 'k' }, remoteAddress: '::1' };

  test('Caddy', () => {
    expect(flat(caddy({ 'User-Agent': ['curl'] }))).toEqual([
      AT,
      '10.0.0.1',
      'GET',
      '/a',
      '200',
      'curl',
      'al',
      null,
    ]);
  });

  test('pino-http', () => {
    const line = JSON.stringify({ time: AT, req, res: { statusCode: 404 } });
    expect(flat(line)).toEqual([AT, '::1', 'GET', '/a', '404', null, undefined, 'k']);
  });

  test('nginx', () => {
    const line = `{"time_local":"${STAMP.slice(1, -1)}","remote_addr":"10.0.0.1","remote_user":"","request":"PUT /a?b HTTP/1.1","status":"201","http_user_agent":"curl"}`;
    expect(flat(line)).toEqual([AT, '10.0.0.1', 'PUT', '/a', '201', 'curl', null, undefined]);
  });

  test.each([[['REDACTED']], [[]], ['[Redacted]']])('a header logged as %j is unknown', (value) => {
    expect(flat(caddy({ 'X-Api-Key': value }))!.at(-1)).toBeUndefined();
  });

  test('other lines about a request are not requests', () => {
    expect(read(JSON.stringify({ time: AT, req, msg: 'from a handler' }))).toMatch(/handlers logged/);
    expect(read(caddy({}, 'http.log.error'))).toMatch(/Caddy's errors/);
  });

  test('named fields may be nested or dotted, and a forwarded list gives its last address', () => {
    const fields = new Map(
      Object.entries({ ip: 'via', time: 'at.ms', 'attr:plan': 'account.plan', 'attr:team': 'team' }),
    );
    const line = JSON.stringify({ via: '10.6.6.6, 10.0.0.1', 'at.ms': AT, account: { plan: 2 } });
    expect(flat(line, lineReader(['attr:plan', 'attr:team'], { fields }))).toEqual([
      AT,
      '10.0.0.1',
      '2',
      null,
    ]);
  });
});

describe('properties', () => {
  const request = fc.record({
    timeMs: fc.integer({ min: 1e9, max: 4e9 }).map((seconds) => seconds * 1000),
    zoneHours: fc.integer({ min: -11, max: 12 }),
    ip: fc.oneof(fc.ipV4(), fc.ipV6()),
    method: fc.constantFrom('GET', 'POST', 'M-SEARCH'),
    path: fc.stringMatching(/^\/[\w/%"\\[\].-]*$/),
    status: fc.integer({ min: 100, max: 599 }),
    agent: fc
      .string({ unit: fc.integer({ min: 1, max: 255 }).map((code) => String.fromCharCode(code)) })
      .map((text) => `a${text}`),
  });
  const hex = (text: string) =>
    text.replace(/[^ -~]|["\\]/g, (c) => `\\x${c.charCodeAt(0).toString(16).padStart(2, '0')}`);
  const written = request.map((r) => {
    const { timeMs, zoneHours, ip, method, path, status, agent } = r;
    const [, day, month, year, clock] = new Date(timeMs + zoneHours * 3_600_000).toUTCString().split(' ');
    const local = `${day}/${month}/${year}:${clock} ${zoneHours < 0 ? '-' : '+'}${String(Math.abs(zoneHours)).padStart(2, '0')}00`;
    const line = `${method} ${path}?q HTTP/1.1`;
    const records = [
      { time_local: local, remote_addr: ip, request: line, status: `${status}`, http_user_agent: agent },
      {
        ts: timeMs / 1000,
        request: { remote_ip: ip, method, uri: path, headers: { 'User-Agent': [agent] } },
        status,
      },
      {
        time: timeMs,
        req: { id: 1, remoteAddress: ip, method, url: path, headers: { 'user-agent': agent } },
        res: { statusCode: status },
      },
    ];
    const combined = `${ip} - - [${local}] "${hex(line)}" ${status} 1 "-" "${hex(agent)}"`;
    const lines = [combined, `a.example:80 ${combined}`, ...records.map((record) => JSON.stringify(record))];
    return { lines, expected: [timeMs, ip, method, path, `${status}`, agent] };
  });

  test('a well-formed line gives back its request, in every format', () => {
    const property = fc.property(written, ({ lines, expected }) => {
      for (const line of lines) expect(flat(line)?.slice(0, 6)).toEqual(expected);
    });
    fc.assert(property, SEEDED);
  });

  test('no line throws, and whatever is read has a real time', () => {
    const damaged = fc
      .tuple(written, fc.nat(4), fc.nat(200), fc.nat(9), fc.string({ unit: 'binary', maxLength: 4 }))
      .map(
        ([{ lines }, format, at, cut, junk]) =>
          lines[format]!.slice(0, at) + junk + lines[format]!.slice(at + cut),
      );
    const names = fc.constantFrom(
      'ts',
      'request',
      'req',
      'res',
      'headers',
      'status',
      'remote_user',
      'logger',
      'uri',
    );
    const misshapen = fc
      .dictionary(names, fc.jsonValue({ maxDepth: 2 }))
      .map((record) => JSON.stringify({ ip: '10.0.0.1', time: AT, ...record }));
    const property = fc.property(fc.oneof(damaged, misshapen, fc.string({ unit: 'binary' })), (line) => {
      expect(new Date((read(line) as Entry | undefined)?.timeMs ?? 0).getTime()).toBeGreaterThanOrEqual(
        -86_400_000,
      );
    });
    fc.assert(property, { ...SEEDED, numRuns: 1500 });
  });

  test('lines are the same however the bytes are cut, zipped and ended', async () => {
    const lines = fc.array(fc.stringMatching(/^[aé€ ]{1,6}$/), { minLength: 1 });
    const ends = fc.constantFrom('\n', '\r\n', '\r');
    const property = fc.asyncProperty(lines, ends, fc.boolean(), fc.nat(9), async (given, end, zip, size) => {
      const bytes = zip ? gzipSync(given.join(end)) : Buffer.from(given.join(end));
      async function* chunks() {
        for (let at = 0; at < bytes.length; at += size + 1) yield bytes.subarray(at, at + size + 1);
      }
      const found = [];
      for await (const batch of linesOf(chunks())) found.push(...batch);
      expect(found).toEqual(given);
    });
    await fc.assert(property, { ...SEEDED, numRuns: 100 });
  });
});

test('a line past the longest is unreadable, and the next is read', async () => {
  const line = `${JSON.stringify({ ip: '10.0.0.1', time: AT })}\n`;
  const chunks = [line, ...Array<string>(8).fill('x'.repeat(LONGEST_LINE / 2)), line, line];
  const file = new LogFile('-', () => Readable.from(chunks));
  await Readable.from(file.batches(read)).toArray();
  expect(file).toMatchObject({ requests: 2, unreadable: 1, firstUnreadableLine: 2 });
});
