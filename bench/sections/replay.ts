import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { json, text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { fileURLToPath } from 'node:url';
import { figure, printHeading, printTable } from '../harness/report';

const COMMAND = fileURLToPath(new URL('../../dist/cli.mjs', import.meta.url));
const TARGET_LINES_PER_S = 200_000;
const TARGET_SUGGEST_LINES_PER_S = 1e6 / 15;
const LINES_PER_LOG_SECOND = 200;
const AGENT =
  'Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/126.0 Safari/537.36';
/** Loaded before the command, to say at its exit what it used. */
const METER = `data:text/javascript,import { writeSync } from 'node:fs';
  process.on('exit', () => writeSync(3, JSON.stringify(process.resourceUsage())));`;

const ONE_RULE = [{ limit: 20, window: '1m' }];
const THREE_RULES = [
  { name: 'minute', limit: 20, window: '1m' },
  { name: 'api', algorithm: 'token-bucket', limit: 5, window: '1s', match: { path: '/api/*' } },
  { name: 'login', limit: 5, window: '15m', match: { method: 'POST', path: '/login' }, count: 'failed' },
];

interface Case {
  readonly name: string;
  readonly lines: number;
  readonly format?: 'caddy';
  /** Whether the clients outside the busy hundred never return. */
  readonly churn?: boolean;
  readonly rules?: object[];
  readonly flags?: string[];
}

const CASES: Case[] = [
  { name: 'Combined, 10,000 clients', lines: 1e6 },
  { name: 'Combined, 10,000 clients', lines: 1e7 },
  { name: 'Combined, a new client on 3 lines in 4', lines: 1e6, churn: true },
  { name: 'Combined, a new client on 3 lines in 4', lines: 1e7, churn: true },
  { name: 'Caddy JSON, 10,000 clients', lines: 1e6, format: 'caddy' },
  { name: 'Combined, three rules with match and count', lines: 1e6, rules: THREE_RULES },
  { name: 'Combined, --compare', lines: 1e6, flags: ['--compare'] },
  { name: 'Combined, --suggest', lines: 1e6, flags: ['--suggest'] },
  {
    name: 'Combined, --suggest, a new client on 3 lines in 4',
    lines: 1e6,
    churn: true,
    flags: ['--suggest'],
  },
];

/** One second of the log at a time. One line in ten is written 30 s late. */
function* log({ lines, format, churn }: Case): Generator<string> {
  const stamp = (timeMs: number): string => {
    const [, day, month, year, clock] = new Date(timeMs).toUTCString().split(' ');
    return format === 'caddy' ? `${timeMs / 1000}.25` : `${day}/${month}/${year}:${clock} +0000`;
  };
  for (let i = 0, timeMs = Date.UTC(2025, 0, 1); i < lines; timeMs += 1000) {
    const stamps = [stamp(timeMs), stamp(timeMs - 30_000)];
    let text = '';
    for (const end = i + LINES_PER_LOG_SECOND; i < end; i++) {
      const mixed = Math.imul(i, 0x9e3779b1) >>> 8;
      const client = i % 4 === 0 ? mixed % 100 : churn ? i : mixed % 10_000;
      const ip = `10.${client >> 16}.${(client >> 8) & 255}.${client & 255}`;
      const time = stamps[Number(i % 10 === 9)]!;
      const [method, path, status] =
        i % 50 === 1 ? ['POST', '/login', 401] : ['GET', `/api/items/${i % 999}?page=2`, 200];
      text +=
        format === 'caddy'
          ? `{"level":"info","ts":${time},"logger":"http.log.access","msg":"handled request","request":{"remote_ip":"${ip}","remote_port":"41342","client_ip":"${ip}","proto":"HTTP/2.0","method":"${method}","host":"example.com","uri":"${path}","headers":{"User-Agent":["${AGENT}"],"Accept":["*/*"]}},"bytes_read":0,"user_id":"","duration":0.0009,"size":5120,"status":${status},"resp_headers":{"Content-Type":["text/html"]}}\n`
          : `${ip} - - [${time}] "${method} ${path} HTTP/1.1" ${status} 5120 "https://example.com/" "${AGENT}"\n`;
    }
    yield text;
  }
}

async function measure(setup: Case, rulesPath: string): Promise<string[]> {
  writeFileSync(rulesPath, JSON.stringify({ rules: setup.rules ?? ONE_RULE }));
  const isSuggesting = setup.flags?.includes('--suggest') === true;
  const rules = isSuggesting ? [] : ['--rules', rulesPath];
  const args = ['--import', METER, COMMAND, 'replay', '-', ...rules, ...(setup.flags ?? [])];
  const startMs = performance.now();
  const child = spawn(process.execPath, args, { stdio: ['pipe', 'pipe', 'pipe', 'pipe'] });
  const [output, errors, usage] = await Promise.all([
    text(child.stdout!),
    text(child.stderr!),
    json(child.stdio[3] as Readable) as Promise<NodeJS.ResourceUsage>,
    pipeline(Readable.from(log(setup)), child.stdin!),
    once(child, 'exit'),
  ]);
  if (!output.includes(`${setup.lines.toLocaleString('en-US')} requests`))
    throw new Error(`Replay did not read all ${setup.lines} lines. ${errors}`);
  const perWallS = setup.lines / ((performance.now() - startMs) / 1000);
  const perCpuS = setup.lines / ((usage.userCPUTime + usage.systemCPUTime) / 1e6);
  const verdict =
    perCpuS >= (isSuggesting ? TARGET_SUGGEST_LINES_PER_S : TARGET_LINES_PER_S) ? 'met' : 'MISSED';
  return [
    setup.name,
    ...[setup.lines, perWallS, perCpuS, usage.maxRSS / 1024].map((value) => figure(value)),
    verdict,
  ];
}

export async function replay(): Promise<void> {
  printHeading(
    'Replay',
    `The built command, start-up included, on a generated log of ${LINES_PER_LOG_SECOND} requests a second piped to it. One rule of 20 per minute, unless stated. CPU time is that of all its threads.`,
  );
  const directory = mkdtempSync(join(tmpdir(), 'replay-bench-'));
  try {
    const rows: string[][] = [];
    for (const setup of CASES) rows.push(await measure(setup, join(directory, 'rules.json')));
    const target = `≥ ${figure(TARGET_LINES_PER_S)} per CPU second (--suggest: ${figure(TARGET_SUGGEST_LINES_PER_S)})`;
    printTable(['Log', 'Lines', 'Lines per second', 'Lines per CPU second', 'Peak RSS, MiB', target], rows);
  } finally {
    rmSync(directory, { recursive: true });
  }
}
