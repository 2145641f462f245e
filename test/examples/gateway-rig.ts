// The gateway example and nginx as real processes, and a service for them to stand in front of.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { ensureProgram } from '../../scripts/programs';
import { freePort } from '../../scripts/free-port';
import { until } from '../support/until';

const nginxPath = ensureProgram('nginx');

const ROOT = join(__dirname, '../..');
const stops: (() => unknown)[] = [];

export const shipped = (path: string) => readFileSync(join(ROOT, path), 'utf8');

export async function stopAll() {
  for (const stop of stops.splice(0).reverse()) await stop();
}

export function scratchDirectory() {
  const directory = mkdtempSync(join(tmpdir(), 'gateway-'));
  stops.push(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

/** Throws when `from` is absent, so that a changed file cannot leave a test checking nothing. */
export function replaced(text: string, from: string | RegExp, to: string) {
  if (text.replace(from, '') === text) throw new Error(`${from} is not in:\n${text}`);
  return text.replace(from, () => to);
}

function supervise(child: ChildProcess) {
  const running = { child, output: '', closed: once(child, 'close') };
  for (const stream of [child.stdout!, child.stderr!]) stream.on('data', (text) => (running.output += text));
  stops.push(() => (child.kill(), running.closed));
  return running;
}

export async function startService() {
  const service = {
    port: 0,
    seen: [] as { method: string; url: string; headers: IncomingMessage['headers']; body: Buffer }[],
    answer: undefined as ((response: ServerResponse) => unknown) | undefined,
  };
  const server = createServer(async (incoming, response) => {
    const { method = '', url = '', headers } = incoming;
    service.seen.push({ method, url, headers, body: await buffer(incoming) });
    if (service.answer) service.answer(response);
    else response.end('from the service');
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  stops.push(() => server.close().closeAllConnections());
  service.port = (server.address() as AddressInfo).port;
  return service;
}

export async function startGateway(env: Record<string, string>) {
  const metricsPort = await freePort();
  const loaders = ['--import', 'tsx', '--require', './scripts/embed-require.cjs'];
  const gateway = supervise(
    spawn(process.execPath, [...loaders, 'examples/gateway/gateway.mts'], {
      cwd: ROOT,
      env: { PATH: process.env.PATH, PORT: '0', METRICS_PORT: `${metricsPort}`, ...env },
    }),
  );
  await Promise.race([once(gateway.child.stdout!, 'data'), gateway.closed]);
  return Object.assign(gateway, {
    metricsPort,
    port: Number(/ at http:.*:(\d+)\n/.exec(gateway.output)?.[1]),
  });
}

/** Runs `site` with only its two addresses changed, and returns its port. */
export async function startNginx(site: string, gatewayPort: number) {
  const prefix = scratchDirectory();
  // Under root the worker runs as nobody, and must reach its temporary files.
  chmodSync(prefix, 0o755);
  const port = await freePort();
  site = replaced(site, 'listen 80;', `listen 127.0.0.1:${port};`);
  site = replaced(site, 'server 127.0.0.1:3000;', `server 127.0.0.1:${gatewayPort};`);
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((k) => `${k}_temp_path ${k};`);
  const main = `daemon off; pid nginx.pid; events {} http { access_log off; ${temporary.join(' ')}\n${site}}`;
  writeFileSync(join(prefix, 'nginx.conf'), main);

  const nginx = supervise(spawn(nginxPath, ['-p', prefix, '-c', 'nginx.conf', '-e', 'stderr']));
  // It writes this file once it listens.
  await until(() => existsSync(join(prefix, 'nginx.pid')) || nginx.child.exitCode !== null);
  if (nginx.child.exitCode !== null) throw new Error(`nginx did not start:\n${nginx.output}`);
  return port;
}

let clients = 1;

/** A client with a loopback address of its own. Unlike supertest and fetch, it sends a path as written. */
export function newClient() {
  const address = `127.0.0.${++clients}`;
  async function send(port: number, line = 'GET /', headers = {}, body?: Buffer | string) {
    const [method, path] = line.split(' ');
    const options = { host: '127.0.0.1', port, localAddress: address, agent: false, method, path, headers };
    const [response] = (await once(request(options).end(body), 'response')) as [IncomingMessage];
    const bytes = await buffer(response);
    const remaining = Number(response.headers['x-ratelimit-remaining']);
    return { status: response.statusCode, headers: response.headers, bytes, text: `${bytes}`, remaining };
  }
  async function statuses(count: number, ...args: Parameters<typeof send>) {
    const all = [];
    while (all.length < count) all.push((await send(...args)).status);
    return all;
  }
  return { address, send, statuses };
}
