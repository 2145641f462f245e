// Replays what a real nginx and a real HAProxy wrote.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort } from '../../../scripts/free-port';
import { ensureProgram } from '../../../scripts/programs';
import { LogFile } from '../src/logs/log-file';
import { logFormatOf } from '../src/logs/log-format';
import { lineReader } from '../src/logs/reader';
import type { Report } from '../src/replay/report';
import { rateLimiter } from './command-line';
import { scratchFolder } from './scratch';

const nginx = ensureProgram('nginx');
const haproxy = ensureProgram('haproxy');

// This comes first, so that the servers stop before their folder is removed.
const children: ChildProcess[] = [];
afterAll(() =>
  Promise.all(
    children.filter((child) => child.exitCode === null && child.kill()).map((child) => once(child, 'exit')),
  ),
);

const save = scratchFolder();
const AGENT = 'probe/1.0 "a" \\ #|';
const limit = { limit: 1, window: '1h' };
const RULES = save({
  rules: [
    { name: 'ip', ...limit, match: { method: 'GET', path: '/a' } },
    { name: 'agent', ...limit, key: 'header:user-agent' },
  ],
});
const folder = dirname(RULES);

async function until(isDone: () => boolean | Promise<boolean>) {
  for (const endMs = Date.now() + 20_000; !(await isDone()); await sleep(20))
    if (Date.now() > endMs) throw new Error('The server did not answer, or did not write its log.');
}

/** Each of three clients sends a forged entry, and the proxy adds the true one. */
async function sendRequests(port: number) {
  for (const client of ['203.0.113.1', '203.0.113.2', '2001:db8::3']) {
    const headers = `Host: shop.example\r\nUser-Agent: ${AGENT}\r\nX-Forwarded-For: 192.0.2.66, ${client}`;
    await until(() => {
      const socket = connect(port, '127.0.0.1').resume();
      socket.write(`GET /a?b=1 HTTP/1.1\r\n${headers}\r\nConnection: close\r\n\r\n`);
      return once(socket, 'close').then(
        () => true,
        () => false,
      );
    });
  }
}

async function expectThreeClients(log: () => string, directive?: string) {
  await until(() => log().split('/a?b=1').length > 3);
  const fields = new Map<string, string>();
  const format = directive === undefined ? undefined : logFormatOf(directive, fields);
  const file = new LogFile('-', () => Readable.from([log()]));
  const found = [];
  for await (const entries of file.batches(lineReader(['header:user-agent'], { fields, format })))
    found.push(...entries);
  expect(found[0]!.facts).toEqual([AGENT]);

  const flags = directive === undefined ? [] : ['--log-format', directive];
  const replay = async (...more: string[]) =>
    JSON.parse(
      (await rateLimiter(['replay', '-', '--rules', RULES, '--json', ...flags, ...more], log())).stdout,
    ) as Report;
  expect((await replay()).warnings).toEqual([expect.stringContaining('use --trust-proxy 1.')]);
  expect(await replay('--trust-proxy', '127.0.0.1')).toMatchObject({
    requests: 3,
    warnings: [],
    gaps: [],
    rules: [{ clients: { count: 3 } }, { refused: 2 }],
  });
}

describe('nginx', () => {
  const FORMATS = {
    main: `log_format  main  '$remote_addr - $remote_user [$time_local] "$request" '
                      '$status $body_bytes_sent "$http_referer" '
                      '"$http_user_agent" "$http_x_forwarded_for"';`,
    first: `log_format first '$proxy_add_x_forwarded_for - $remote_user [$time_local] "$request" $status 0 "-" "$http_user_agent"';`,
    own: `log_format own "$time_iso8601 $http_x_forwarded_for $remote_addr:$remote_port \\"$http_user_agent\\"\\t"
      '$request_method $scheme://$host$request_uri';`,
    json: `log_format json escape=json '{"agent":"$http_user_agent","at":$msec,"peer":"$remote_addr",'
      '"via":"$http_x_forwarded_for","line":"$request"}';`,
  };
  const logOf = (name: string) => () => readFileSync(join(folder, `${name}.log`), 'utf8');

  const TIMED = `log_format timed '$remote_addr $msec $request_time "$request"';`;
  let port: number;

  beforeAll(async () => {
    port = await freePort();
    const paths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
      (name) => `${name}_temp_path temp;`,
    );
    const logs = Object.entries({ ...FORMATS, timed: TIMED }).map(
      ([name, format]) => `${format} access_log ${name}.log ${name};`,
    );
    const server = `server { listen 127.0.0.1:${port}; return 204; }`;
    const http = [...paths, ...logs, server].join('\n');
    const config = save(
      `daemon off; master_process off; pid nginx.pid; events {} http { ${http} }`,
      'nginx.conf',
    );
    children.push(spawn(nginx, ['-p', folder, '-c', config, '-e', 'stderr'], { stdio: 'inherit' }));
    await sendRequests(port);
  });

  test.each(['main', 'first'])('%s needs no format', (name) => expectThreeClients(logOf(name)));
  test.each(Object.entries(FORMATS))('%s, by its directive', (name, format) =>
    expectThreeClients(logOf(name), format),
  );

  test('a slow request counts from its first byte', async () => {
    const socket = connect(port, '127.0.0.1').resume();
    socket.write('GET /slow HTTP/1.0\r\n');
    await sleep(2000);
    const endMs = Date.now();
    socket.write('\r\n');
    await until(() => logOf('timed')().includes('/slow'));
    const { stdout } = await rateLimiter(
      ['replay', '-', '--rules', RULES, '--json', '--log-format', TIMED],
      logOf('timed')(),
    );
    expect((JSON.parse(stdout) as Report).toMs).toBeLessThan(endMs - 100);
  });
});

test.each(['raw', 'short', 'rfc3164', 'rfc5424'])('HAProxy, logging as %s', async (format) => {
  const port = await freePort();
  const config = save(`frontend www
    mode http
    bind 127.0.0.1:${port}
    timeout client 5s
    log stdout format ${format} local0
    option httplog
    capture request header Host len 40
    capture request header X-Forwarded-For len 100
    capture request header User-Agent len 100
    capture response header Content-Type len 40
    http-request return status 204
`);
  const child = spawn(haproxy, ['-db', '-f', config], { stdio: ['ignore', 'pipe', 'inherit'] });
  children.push(child);
  let log = '';
  child.stdout.on('data', (chunk: Buffer) => (log += chunk.toString()));
  await sendRequests(port);
  await expectThreeClients(() => log);
});
