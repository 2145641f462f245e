import { Readable } from 'node:stream';
import fc from 'fast-check';
import { combinedReader } from '../src/logs/combined';
import type { ReadOptions } from '../src/logs/flag-use';
import { LONGEST_LINE } from '../src/logs/lines';
import { LogFile } from '../src/logs/log-file';
import { logFormatOf } from '../src/logs/log-format';
import { lineReader } from '../src/logs/reader';
import { seed } from '../../../test/support/seed';
import { AGENT, AT, COMBINED_TAIL, FORWARDING, SAMPLES, STAMP } from './log-samples';

const NEEDS = ['method', 'path', 'status', 'header:user-agent'];
const CLIENT = '203.0.113.1';
const ISO = '2025-03-01T10:00:00.123456789Z';
const fields = new Map<string, string>();
const request = (ip = CLIENT) => [AT, ip, 'POST', '/a', '401', AGENT];

async function requestsIn(log: string, options: Partial<ReadOptions> = {}, unreadable = 0) {
  const file = new LogFile('-', () => Readable.from([log]));
  const read = lineReader(NEEDS, { fields, ...options });
  const found = [];
  for await (const entries of file.batches(read)) found.push(...entries);
  expect(file.unreadable).toBe(unreadable);
  return found.map(({ timeMs, ip, facts }) => [timeMs, ip, ...facts]);
}

const docker = (log: string, stream = 'stdout') => JSON.stringify({ log, stream, time: ISO });
const WRAPPERS: ((line: string) => string)[] = [
  (line) => docker(`${line}\n`),
  (line) => [docker(line.slice(0, 30)), docker('\n', 'stderr'), docker(`${line.slice(30)}\r\n`)].join('\n'),
  (line) => `${ISO} stdout F ${line}`,
  (line) => line.replace(/[^ ]* ?/g, (piece) => `${ISO} stdout P ${piece}\n`) + `${ISO} stdout F`,
  (line) => `web-1  | ${line}`,
  (line) => `\x1b[36mweb_1  |\x1b[0m ${line}`,
  (line) => `\x1b[33;1mweb-1  | \x1b[0m${ISO} ${line}`,
  (line) => `${ISO} ${line}`,
  (line) => `[pod/web-5d8/nginx] ${line}`,
  (line) => `[pod/web-5d8/nginx] ${ISO} ${line}`,
  (line) => `Mar  1 10:00:00 lb1 haproxy[71]: ${line}`,
  (line) => `haproxy[71]: ${line}`,
  (line) => `2025-03-01T10:00:00.123456+01:00 lb1 nginx: ${line}`,
  (line) => `<134>1 ${ISO} lb1 haproxy 71 - - ${line}`,
  (line) => docker(`<134>Mar  1 10:00:00 haproxy[71]: ${line}\n`),
];

describe.each(Object.entries(SAMPLES))('%s', (name, sample) => {
  test('gives its request, from either kind of address', async () => {
    for (const ip of [CLIENT, '2001:db8::7']) {
      const [found] = await requestsIn(sample(ip, '-'));
      expect(found).toEqual([AT, expect.stringMatching(`^\\[?${ip}(\\]?:4711)?$`), ...request().slice(2)]);
      expect(found![1]).not.toBe('2001:db8::7:4711');
    }
  });

  test('reads the same inside every wrapper', async () => {
    const line = sample('10.0.0.5', CLIENT);
    const [bare] = await requestsIn(line);
    for (const wrap of WRAPPERS)
      expect([wrap(line), await requestsIn(wrap(line))]).toEqual([wrap(line), [bare]]);
  });

  if (name in FORWARDING) {
    test.each([[2], [['10.0.0.0/8']]])('follows the proxies %j, and no further', async (trustProxy) => {
      const log = sample('10.0.0.5', `192.0.2.66, ${CLIENT}, 10.0.0.6`);
      expect(await requestsIn(log, { trustProxy })).toEqual([request()]);
    });
  }
});

test("CloudFront's header gives the columns, and may change", async () => {
  const log = `#Version: 1.0
#Fields: c-ip date time cs-method cs-uri-stem sc-status cs(User-Agent)
${CLIENT}\t2025-01-29\t00:00:13\tPOST\t/a\t401\t${encodeURI(AGENT)}
#Fields: timestamp(ms)\tcs-uri-stem\tc-ip
${AT}\t/a%2520b\t${CLIENT}`;
  expect(await requestsIn(log)).toEqual([request(), [AT, CLIENT, undefined, '/a%20b', undefined, undefined]]);
});

test("Istio's address is cut from the list only if Envoy put it there or took it from there", async () => {
  const sidecar = FORWARDING['an Istio sidecar']!;
  const forged = sidecar('10.0.0.5', `10.0.0.5, ${CLIENT}`);
  const taken = sidecar('10.0.0.6', `${CLIENT}, 10.0.0.6, 10.0.0.5`).replace(':4711', ':0');
  expect(await requestsIn(`${forged}\n${taken}`, { trustProxy: 1 })).toEqual([request(), request()]);
});

test('lines about connections are not requests', async () => {
  const others = [
    `${CLIENT}:4711 [29/Jan/2025:00:00:13.000] www/1: SSL handshake failure`,
    `${CLIENT}:4711 [29/Jan/2025:00:00:13.000] db db/s1 0/0/5 212 -- 1/1/0/0/0 0/0`,
    FORWARDING['an Istio sidecar']!(CLIENT, '-').replace(/"POST.*?401/, '"- - -" 0'),
  ];
  expect(await requestsIn([...others, `${CLIENT} ${COMBINED_TAIL}`].join('\n'), {}, 3)).toEqual([request()]);
});

test('a split line that grows too long is unreadable, and an unfinished one is read', async () => {
  const line = `${CLIENT} ${COMBINED_TAIL}`;
  const pieces = [line, ...Array<string>(40).fill('x'.repeat(16_384)), '\n', line];
  expect(await requestsIn(pieces.map((piece) => docker(piece)).join('\n'), {}, 1)).toEqual([request()]);
});

test('the quick reader of combined lines agrees with the general one', () => {
  const needs = [...NEEDS, 'attr:user', 'header:referer', 'header:host'];
  const quick = combinedReader(needs);
  const general = lineReader(needs, { fields, format: () => undefined });
  const lines = Object.values(SAMPLES).map((sample) => sample('10.0.0.5', CLIENT));
  const junk = fc.string({ unit: fc.constantFrom(...' ,"\\-[]:1a'), maxLength: 3 });
  const property = fc.property(
    fc.constantFrom(...lines),
    fc.nat(120),
    fc.nat(4),
    junk,
    (line, at, cut, text) => {
      const damaged = (line.slice(0, at) + text + line.slice(at + cut)).trim();
      const entry = general(damaged);
      expect(quick(damaged) ?? entry).toEqual(entry);
    },
  );
  fc.assert(property, { seed, numRuns: 2000 });
});

describe('--log-format', () => {
  const time = STAMP.slice(1, -1);
  const rest = `"POST /a?b=1 HTTP/1.1" 401 "${AGENT}"`;
  const usual = `${CLIENT} ${STAMP} ${rest}`;
  const CASES = [
    ['$remote_addr [$time_local] "$request" $status "$http_user_agent"', usual],
    [`'$remote_addr [$time_local] ' '"$request" $status "$http_user_agent"'`, usual],
    [
      `log_format  timed  '$remote_addr [$time_local] '  # who's there\n   "\\"$request\\" \${status} "\n '"$http_user_agent"';`,
      usual,
    ],
    ['%h %t "%r" %>s "%{User-Agent}i"', usual],
    ['%h %t \\"%r\\" %>s \\"%{User-Agent}i\\"', usual],
    ['"%a %t \\"%r\\" %>s \\"%{User-Agent}i\\"" mine', usual],
    ['LogFormat "%h %t \\"%r\\" \\\n%>s \\"%!200,304{User-agent}i\\"" mine', usual],
    [
      '%h [%{%d/%b/%Y %T}t.%{msec_frac}t %{%z}t] "%r" %s "%{User-Agent}i"',
      `${CLIENT} [29/Jan/2025 01:00:13.000 +0100] ${rest}`,
    ],
    [
      '%{%FT%T%z}t\\t%a\\t%m %U%q %s 9%% %{User-Agent}i',
      `2025-01-29T01:00:13+0100\t${CLIENT}\tPOST /a?b 401 9% ${AGENT}`,
    ],
    [
      '"$remote_addr" "$msec" "$request" "$status" "$http_user_agent"',
      `"${CLIENT}" "${AT / 1000}" "POST /a" "401" "${AGENT}"`,
    ],
    [
      '$time_local $upstream_addr $http_x_forwarded_for $request $status $http_user_agent',
      `${time} 10.1.0.1:80, 10.1.0.2:80 : 10.1.0.3:80 192.0.2.66, ${CLIENT} POST /a HTTP/1.1 401 ${AGENT}`,
    ],
    [
      '$time_iso8601 $remote_addr:$remote_port $request_method $scheme://$host$request_uri $status $http_user_agent',
      `2025-01-29T00:00:13+00:00 ${CLIENT}:4711 POST https://shop.example/a?b 401 ${AGENT}`,
    ],
    [
      `log_format j escape=json '{"ref":"$http_referer","who":"$remote_addr","at":$msec,' '"r":"$request","s":$status,"ua":"$http_user_agent"}';`,
      JSON.stringify({
        ref: '","who":"192.0.2.66\\',
        who: CLIENT,
        at: AT / 1000,
        r: 'POST /a',
        s: 401,
        ua: AGENT,
      }),
    ],
  ];

  test.each(CASES)('%s', async (given, line) => {
    const format = logFormatOf(given, fields);
    expect(format(line)).toBeDefined();
    const log = [line, ...WRAPPERS.map((wrap) => wrap(line))];
    expect(await requestsIn(log.join('\n'), { format })).toEqual(log.map(() => request()));
  });

  test('--field names a variable, or a key of a format that is shaped like JSON', async () => {
    for (const name of ['http_x_client', '$http_x_client', 'who']) {
      const named = new Map([['ip', name]]);
      const format = logFormatOf('{"who":"$http_x_client","at":$msec}', named);
      const [found] = await requestsIn(`{"who":"${CLIENT}","at":${AT}}`, { fields: named, format });
      expect(found![1]).toBe(CLIENT);
    }
  });

  test('a peer that the format leaves out is still the first hop', async () => {
    const format = logFormatOf('%{X-Forwarded-For}i %t "%r" %s "%{User-Agent}i"', fields);
    for (const trustProxy of [2, ['10.0.0.0/8']]) {
      const line = `192.0.2.66, ${CLIENT}, 10.0.0.6 ${STAMP} ${rest}`;
      expect(await requestsIn(line, { format, trustProxy })).toEqual([request()]);
    }
  });

  test.each([
    ['$time_local $request', /no client address.*\$remote_addr/],
    ['%h "%r" %{%H:%M}t', /no time.*%t/],
    ['main', /no variable.*single quotes/],
    [`log_format a '$remote_addr $msec`, /quote that is not closed/],
    [`log_format a '$remote_addr $msec'; log_format b '$msec';`, /one directive/],
    [`log_format a escape=xml '$remote_addr $msec';`, /default, json or none/],
  ])('%s is refused', (given, message) => expect(() => logFormatOf(given, fields)).toThrow(message));

  test('no line takes long, in any format', () => {
    const readers = CASES.map(([given]) =>
      lineReader(NEEDS, { fields, format: logFormatOf(given!, fields) }),
    );
    const starts = ['', 'a ', `${usual.slice(0, 42)}`, `${CLIENT} ${COMBINED_TAIL} `];
    const startMs = performance.now();
    for (const [i, unit] of [
      ' ',
      'a',
      ', ',
      '\\',
      '\\"',
      '" "',
      '[1',
      ':',
      '\t',
      ' : ',
      '<1>',
      'a | ',
      '1.',
    ].entries()) {
      for (const start of starts) {
        const line = `${start}${unit.repeat(LONGEST_LINE / unit.length - 200)}x`;
        if (readers[i]!(line) === undefined) readers[i]!.explain(line);
      }
    }
    // A single quadratic scan of such a line would take longer than this.
    expect(performance.now() - startMs).toBeLessThan(10_000);
  });
});
