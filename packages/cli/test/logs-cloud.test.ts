import { Readable } from 'node:stream';
import { LogFile } from '../src/logs/log-file';
import { lineReader } from '../src/logs/reader';
import type { Report } from '../src/replay/report';
import { albLine } from './alb-logs';
import { rateLimiter } from './command-line';
import { AGENT, AT, COMBINED_TAIL, FORWARDING, SAMPLES, STAMP } from './log-samples';
import { scratchFolder } from './scratch';

const CLIENT = '203.0.113.1';
const RULES = scratchFolder()({ rules: [{ limit: 5, window: '2s' }] });
const run = (lines: string[], ...flags: string[]) =>
  rateLimiter(['replay', '-', '--rules', RULES, '--json', ...flags], lines.join('\n'));

async function replay(lines: string[], ...flags: string[]): Promise<Report> {
  const { stdout, stderr } = await run(lines, ...flags);
  expect(stderr).toBe('');
  return JSON.parse(stdout) as Report;
}

describe('30 requests a second apart, all answered in the same second', () => {
  const json = (record: object) => JSON.stringify({ ip: CLIENT, time: AT, ...record });
  const caddy = (duration: unknown) => json({ request: {}, duration });
  const iso = (s: number) => new Date(AT - s * 1000).toISOString();
  const combined = `${CLIENT} ${COMBINED_TAIL}`;
  const columns = '#Fields: date time c-ip time-taken\n2025-01-29 00:00:13';

  test.each<[string, (seconds: number) => string, ...string[]]>([
    ['ALB', (s) => albLine(AT - s * 1000, AT)],
    ['ALB with a time in the trace ID', (s) => albLine(AT - s * 1000, AT, `\\" 0 ${iso(0)} x`)],
    ['older ALB', (s) => `h2 ${SAMPLES['Classic ELB']!(CLIENT, '-').replace('0.002 0.000', `${s}.000 -1`)}`],
    ['CloudFront', (s) => FORWARDING.CloudFront!(CLIENT, '-').replace('0.002', `${s}.002`)],
    [
      'CloudFront JSON',
      (s) => JSON.stringify({ 'timestamp(ms)': `${AT}`, 'c-ip': CLIENT, 'time-taken': `${s}.000` }),
    ],
    ['IIS', (s) => `${columns} ${CLIENT} ${s * 1000 + 15}`],
    ['Tomcat', (s) => `${columns} ${CLIENT} ${s}.015`],
    ['Caddy', (s) => caddy(s + 0.0001)],
    ['Caddy in nanoseconds', (s) => caddy(s * 1e9)],
    ['Caddy with units', (s) => caddy(`${s}.0001s`)],
    ['pino-http', (s) => json({ req: { id: 1 }, res: {}, responseTime: s * 1000 })],
    ['nginx JSON', (s) => json({ request_time: `${s}.000` })],
    ['ingress-nginx', (s) => `${combined} 90 ${s}.004 [shop-80] [] 10.1.0.9:80 1 0.004 401 7d1e`],
    ['nginx with rt=', (s) => `${combined} "-" rt=${s}.004 uct="0.000"`],
    [
      'an nginx format',
      (s) => `${CLIENT} ${AT / 1000}.000 ${s}.000`,
      '--log-format',
      '$remote_addr $msec $request_time',
    ],
    ["Apache's end", (s) => `${CLIENT} ${AT} ${s * 1e6}`, '--log-format', '%a %{end:msec}t %D'],
    [
      "Apache's start",
      (s) => `${CLIENT} ${AT - s * 1000} ${AT} ${s}`,
      '--log-format',
      '%a %{msec}t %{end:msec}t %T',
    ],
    ['a named duration', (s) => json({ took: s * 1000 }), '--field', 'duration_ms=took'],
    ['a named start', (s) => json({ start: iso(s), request_time: s }), '--field', 'time=start'],
    [
      'Envoy JSON',
      (s) => JSON.stringify({ downstream_remote_address: CLIENT, start_time: iso(s), duration: s * 1000 }),
    ],
    [
      'Classic ELB',
      (s) => SAMPLES['Classic ELB']!(CLIENT, '-').replace(iso(0), iso(s)).replace('0.002', `${s}.000`),
    ],
  ])('%s: none is refused', async (_, line, ...flags) => {
    const lines = Array.from({ length: 30 }, (_, seconds) => line(seconds));
    const report = await replay(lines, ...flags);
    expect(report).toMatchObject({ requests: 30, refused: 0, fromMs: AT - 29_000, toMs: AT, warnings: [] });
  });

  test('past the lines that are audited, a duration counts as well', async () => {
    const lines = [...Array<string>(1001).fill(combined), `${combined} 90 60.004 [shop-80] []`];
    expect((await replay(lines)).fromMs).toBe(AT - 60_000);
  });

  test.each(['-', '', -1, 'soon', AT / 1000, {}])('%j is no duration', async (value) => {
    expect((await replay([json({ request_time: value })])).fromMs).toBe(AT);
  });
});

describe('Cloudflare', () => {
  const line = (more: object) => JSON.stringify({ ClientIP: CLIENT, EdgeStartTimestamp: AT * 1e6, ...more });

  test.each([
    [{ ClientRequestSource: 'eyeball' }, { ClientRequestSource: 'edgeWorkerFetch' }],
    [{ WorkerSubrequest: false }, { WorkerSubrequest: true }],
    [{ ParentRayID: '00' }, { ParentRayID: '8ec7b94c9b18a95c' }],
  ])('five requests with %j count, and their subrequests do not', async (request, subrequest) => {
    expect(await replay(Array<string>(5).fill(`${line(request)}\n${line(subrequest)}`))).toMatchObject({
      requests: 5,
      refused: 0,
      unreadable: 0,
      leftOut: 5,
      warnings: ['Left out 5 lines: subrequests of Cloudflare Workers.'],
    });
  });

  test('a log with none but its own requests says so', async () => {
    expect(await run([line({ ClientRequestSource: 'healthcheck' })])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("Left out 1 line: Cloudflare's own requests"),
    });
  });
});

describe("Traefik's text log", () => {
  const text = (list: string) => `${list} ${COMBINED_TAIL} 7 "shop@docker" "http://10.1.0.9:80" 3ms`;
  const clientOf = async (line: string, ...flags: string[]) =>
    (await replay([line], ...flags)).rules[0]!.topRequested.clients[0]!.key;

  test.each([
    ['1', '10.0.0.6'],
    ['2', CLIENT],
    ['3', '192.0.2.66'],
    ['10.0.0.0/8', CLIENT],
  ])('--trust-proxy %s finds %s, as in its JSON', async (proxies, client) => {
    const list = `192.0.2.66, ${CLIENT}, 10.0.0.6`;
    for (const line of [text(list), text(list.replaceAll(' ', '')), FORWARDING.Traefik!('10.0.0.5', list)])
      expect(await clientOf(line, '--trust-proxy', proxies)).toBe(client);
  });

  test('one address is the client, and the warning for more names the live number', async () => {
    const unrouted = `${CLIENT} - - ${STAMP} "GET / HTTP/1.1" 404 19 "-" "-" 8 "-" "-" 0ms`;
    expect(await replay([text(CLIENT), unrouted], '--trust-proxy', '1')).toMatchObject({
      requests: 2,
      warnings: [],
    });
    expect((await replay([text(`${CLIENT}, 10.0.0.6`)])).warnings).toEqual([
      expect.stringContaining('use --trust-proxy 2.'),
    ]);
  });
});

describe('W3C logs', () => {
  const needs = ['method', 'path', 'status', 'header:user-agent', 'attr:user', 'header:x-api-key'];
  const none = undefined;

  async function requestsIn(lines: string[], unreadable = 0) {
    const file = new LogFile('-', () => Readable.from([lines.join('\r\n')]));
    const found = [];
    for await (const entries of file.batches(lineReader(needs, { fields: new Map(), trustProxy: 1 })))
      found.push(...entries.map(({ timeMs, ip, facts }) => [timeMs, ip, ...facts]));
    expect(file.unreadable).toBe(unreadable);
    return found;
  }

  const IIS = [
    '#Software: Microsoft Internet Information Services 10.0',
    '#Version: 1.0',
    '#Date: 2025-01-29 00:00:13',
    '#Fields: date time s-ip cs-method cs-uri-stem cs-uri-query s-port cs-username c-ip cs(User-Agent) cs(Referer) sc-status sc-substatus sc-win32-status time-taken',
    `2025-01-29 00:00:13 10.1.0.9 POST /a b=1 443 SHOP\\ann ${CLIENT} curl/8.5+(x+y) - 401 0 0 46`,
    '#Software: Microsoft Internet Information Services 10.0',
    '#Fields: date time c-ip cs-method cs-uri cs(X-Api-Key) X-Forwarded-For',
    `2025-01-29 00:00:14 10.0.0.5 GET /b?c=1 k+1= 192.0.2.66,+${CLIENT}:4711`,
  ];

  test('IIS needs no flags, and its columns may change', async () => {
    expect(await replay(IIS)).toMatchObject({ requests: 2, unreadable: 0 });
    expect(await requestsIn(IIS)).toEqual([
      [AT, CLIENT, 'POST', '/a', '401', AGENT, 'SHOP\\ann', none],
      [AT + 1000, CLIENT, 'GET', '/b', none, none, none, 'k+1='],
    ]);
  });

  test('a value may be quoted, and a line with too few or too many is unreadable', async () => {
    const start = `2025-01-29 00:00:13 ${CLIENT}`;
    const lines = [
      '#Fields: date time c-ip cs(User-Agent) sc-status',
      `${start} "a+ ""b""" 200`,
      `${start} a b 200`,
      `${start} a`,
    ];
    expect(await requestsIn(lines, 2)).toEqual([[AT, CLIENT, none, none, '200', 'a+ "b"', none, none]]);
  });

  test('with no column for the date, #Date gives it, past midnight too', async () => {
    const clocks = ['23:59:58', '23:59:57', '00:00:13', '23:59:59', '00:00:14', '18:00:13'];
    const lines = [
      '#Date: 2025-01-28 23:59:58',
      '#Fields: time c-ip',
      ...clocks.map((clock) => `${clock} ${CLIENT}`),
    ];
    const seconds = (await requestsIn(lines)).map(([timeMs]) => (Number(timeMs) - AT) / 1000);
    expect(seconds).toEqual([-15, -16, 0, -14, 1, 18 * 3600]);
  });
});
