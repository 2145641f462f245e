import assert from 'node:assert/strict';
import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { freePort } from '../../scripts/free-port';
import { ensureProgram } from '../../scripts/programs';
import { RedisServer } from '../../scripts/redis-server';
import { median } from '../harness/median';
import { figure, printHeading, printTable, times } from '../harness/report';

const CLIENTS = 10_000;
const CONNECTIONS = 64;
const ROUNDS = 4;
const ROOT = new URL('../../', import.meta.url);

/** The requests are made once, so that the generator spends its time on sending. */
const WRK_SCRIPT = `
local requests, at = {}, 0
function init()
  for i = 1, ${CLIENTS} do
    requests[i] = wrk.format('GET', '/v1/check', {
      ['X-Forwarded-Method'] = 'GET',
      ['X-Forwarded-Uri'] = '/api/orders?page=2',
      ['X-Forwarded-For'] = string.format('10.0.%d.%d', math.floor(i / 256), i % 256),
    })
  end
end
function request()
  at = at % #requests + 1
  return requests[at]
end
function done(summary, latency)
  local e = summary.errors
  print(string.format('{"perSecond":%f,"p99Us":%d,"failed":%d}', summary.requests / summary.duration * 1e6,
    latency:percentile(99), e.connect + e.read + e.write + e.status + e.timeout))
end`;

const RULES = 'rules:\n  - { name: api, limit: 1000000, window: 1m, match: { path: /api/* } }\n';

/** `return` would answer before `limit_req` runs. */
function nginxConfig(port: number): string {
  const paths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((name) => `${name}_temp_path .;`);
  return `daemon off; master_process off; pid nginx.pid; events {}
    http {
      access_log off; keepalive_requests 100000000; ${paths.join(' ')}
      limit_req_zone $http_x_forwarded_for zone=api:10m rate=1000000r/m;
      server { listen 127.0.0.1:${port}; location / { limit_req zone=api burst=100000 nodelay; empty_gif; } }
    }`;
}

interface Load {
  readonly perSecond: number;
  readonly p99Us: number;
  readonly failed: number;
}

async function load(url: string, script: string, connections: number, seconds: number): Promise<Load> {
  const args = ['-t1', `-c${connections}`, `-d${seconds}s`, '-s', script, url];
  const { stdout } = await promisify(execFile)(ensureProgram('wrk'), args);
  const result = JSON.parse(stdout.slice(stdout.lastIndexOf('{'))) as Load;
  assert.equal(result.failed, 0, `${url} failed or refused requests.`);
  return result;
}

async function whenUp(url: string): Promise<void> {
  for (let attempt = 0; !(await fetch(url).catch(() => false)); attempt++) {
    assert(attempt < 100, `${url} did not start.`);
    await sleep(100);
  }
}

/** A service that had lost its store, or matched no rule, would look faster than it is. */
async function assertDecided(url: string): Promise<void> {
  const metrics = await (await fetch(`${url}/metrics`)).text();
  assert.match(metrics, /^rate_limiter_decisions_total.*degraded="false"} [1-9]/m);
  assert.doesNotMatch(metrics, /degraded="true"} [1-9]/);
}

export async function service(): Promise<void> {
  printHeading(
    'The service',
    `wrk on the same machine, with ${figure(CLIENTS)} clients and no pipelining. Medians of ${ROUNDS} rounds in turn.`,
  );
  const folder = mkdtempSync(join(tmpdir(), 'bench-service-'));
  const save = (name: string, text: string): string => (
    writeFileSync(join(folder, name), text),
    join(folder, name)
  );
  const rules = save('limits.yaml', RULES);
  const script = save('load.lua', WRK_SCRIPT);
  const { bin } = JSON.parse(readFileSync(new URL('package.json', ROOT), 'utf8')) as {
    bin: Record<string, string>;
  };
  const command = [process.execPath, fileURLToPath(new URL(bin['rate-limiter']!, ROOT)), 'serve'];
  const serve = (port: number): string[] => [...command, '--rules', rules, '--port', `${port}`];
  const redis = await RedisServer.start();
  const commands: Record<string, (port: number) => string[]> = {
    'Bare `node:http`': (port) => [
      process.execPath,
      '-e',
      `require('node:http').createServer((req, res) => res.end()).listen(${port}, '127.0.0.1')`,
    ],
    '`serve --memory`': (port) => [...serve(port), '--memory'],
    '`serve --redis`': (port) => [...serve(port), '--redis', `redis://127.0.0.1:${redis.port}`],
    'nginx `limit_req`': (port) => [
      ensureProgram('nginx'),
      '-e',
      'stderr',
      '-p',
      folder,
      '-c',
      save('nginx.conf', nginxConfig(port)),
    ],
  };
  const children: ChildProcess[] = [];
  try {
    const servers: { name: string; url: string; busy: Load[]; alone: Load[] }[] = [];
    for (const [name, commandOn] of Object.entries(commands)) {
      const port = await freePort();
      const [program, ...args] = commandOn(port);
      children.push(spawn(program!, args, { stdio: ['ignore', 'ignore', 'inherit'] }));
      const url = `http://127.0.0.1:${port}`;
      await whenUp(url);
      await load(url, script, CONNECTIONS, 2);
      servers.push({ name, url, busy: [], alone: [] });
    }
    for (let round = 0; round < ROUNDS; round++) {
      for (const { url, busy, alone } of servers) {
        busy.push(await load(url, script, CONNECTIONS, 2));
        alone.push(await load(url, script, 1, 1));
      }
    }
    for (const { name, url } of servers) if (name.includes('serve')) await assertDecided(url);

    const of = (loads: Load[], field: keyof Load): number => median(loads.map((each) => each[field]));
    const bare = servers[0]!;
    const p99 = (loads: Load[], base: Load[]): string[] =>
      [of(loads, 'p99Us'), of(loads, 'p99Us') - of(base, 'p99Us')].map((us) => figure(us / 1000, 2));
    printTable(
      [
        'Server',
        'Checks per second',
        'Against bare',
        `p99 at ${CONNECTIONS} connections, ms`,
        'Added',
        'p99 at one, ms',
        'Added',
      ],
      servers.map(({ name, busy, alone }) => [
        name,
        figure(of(busy, 'perSecond')),
        times(of(busy, 'perSecond') / of(bare.busy, 'perSecond')),
        ...p99(busy, bare.busy),
        ...p99(alone, bare.alone),
      ]),
    );
  } finally {
    for (const child of children) child.kill('SIGKILL');
    await redis.stop();
    rmSync(folder, { recursive: true, force: true });
  }
}
