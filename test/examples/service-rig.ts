// The service and three proxies as real processes, and an app for them to stand in front of.
import { spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type IncomingMessage, request } from 'node:http';
import { type AddressInfo, connect, createServer as createTcpServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { freePort } from '../../scripts/free-port';
import { ensureProgram } from '../../scripts/programs';
import { until } from '../support/until';

const paths = {
  nginx: ensureProgram('nginx'),
  caddy: ensureProgram('caddy'),
  traefik: ensureProgram('traefik'),
};

/** The service compiles its source as it starts, which takes a while on a busy machine. */
const START_POLLS = 30_000;

export const ROOT = join(__dirname, '../..');
export const TOKEN = 'a-token-that-only-the-proxies-know';
const SERVICE = '127.0.0.1:8787';
const APP = '127.0.0.1:8000';
const stops: (() => unknown)[] = [];

export const shipped = (name: string) => readFileSync(join(ROOT, 'examples/service', name), 'utf8');

export async function stopAll() {
  for (const stop of stops.splice(0).reverse()) await stop();
}

/** Throws when `from` is absent, so that a changed file cannot leave a test checking nothing. */
export function replaced(source: string, ...edits: [from: string, to: string][]) {
  return edits.reduce((result, [from, to]) => {
    if (!result.includes(from)) throw new Error(`${from} is not in:\n${result}`);
    return result.replace(from, () => to);
  }, source);
}

function directoryWith(name: string, content: string) {
  const directory = mkdtempSync(join(tmpdir(), 'service-'));
  stops.push(() => rmSync(directory, { recursive: true, force: true }));
  // Under root nginx's worker runs as nobody, and must reach its temporary files.
  chmodSync(directory, 0o755);
  writeFileSync(join(directory, name), content);
  return directory;
}

async function run(path: string, args: string[], { cwd, env }: SpawnOptions, isReady) {
  const child = spawn(path, args, {
    cwd,
    env: { PATH: process.env.PATH, RATE_LIMITER_TOKEN: TOKEN, ...env },
  });
  const closed = once(child, 'close');
  stops.push(() => (child.kill(), closed));
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  await until(async () => child.exitCode !== null || (await isReady(output)), START_POLLS);
  if (child.exitCode !== null) throw new Error(`${path} did not start:\n${output}`);
  return output;
}

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  stops.push(() => server.close().closeAllConnections?.());
  return (server.address() as AddressInfo).port;
}

export async function startService(rules: string, ...flags: string[]) {
  const file = join(directoryWith('limits.yaml', rules), 'limits.yaml');
  const loaders = ['--import', 'tsx', '--require', './scripts/embed-require.cjs'];
  const args = [...loaders, 'packages/cli/src/bin.ts', 'serve', '--rules', file, '--port', '0', ...flags];
  const url = /http:\/\/127\.0\.0\.1:(\d+)/;
  const output = await run(process.execPath, args, { cwd: ROOT }, (sofar) => url.test(sofar));
  return Number(url.exec(output)![1]);
}

/** Stands before the service, to count a proxy's connections and checks. */
export async function startCounter(servicePort: number) {
  const counter = { port: 0, connections: 0, checks: 0, lastCheck: '' };
  const server = createTcpServer((proxy) => {
    counter.connections++;
    const service = connect(servicePort, '127.0.0.1');
    proxy.on('data', (chunk) => {
      if (!chunk.includes(' /v1/check')) return;
      counter.checks++;
      counter.lastCheck = `${chunk}`;
    });
    proxy.on('error', () => service.destroy()).pipe(service);
    service.on('error', () => proxy.destroy()).pipe(proxy);
  });
  counter.port = await listen(server);
  return counter;
}

/** `/status/N` answers with that status, `/hang-up` does not answer, and `/copy` copies the limit headers from the request. */
export async function startApp() {
  const app = {
    port: 0,
    seen: [] as (Pick<IncomingMessage, 'method' | 'url' | 'headers'> & { body: string })[],
  };
  const server = createServer(async (incoming, response) => {
    const { method, url = '', headers } = incoming;
    app.seen.push({ method, url, headers, body: await text(incoming) });
    if (url === '/hang-up') return void response.destroy();
    for (const [name, value] of Object.entries(headers))
      if (url === '/copy' && name.startsWith('x-ratelimit-')) response.setHeader(name, value!);
    response.writeHead(Number(/^\/status\/(\d+)/.exec(url)?.[1] ?? 200)).end('from the app');
  });
  app.port = await listen(server);
  return app;
}

const TEMPORARY = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((k) => `${k}_temp_path ${k};`);

/** What each needs to run on a loopback port, with no call to the outside. */
const PROXIES = {
  nginx: {
    file: 'nginx.conf',
    args: ['-p', '.', '-c', 'nginx.conf', '-e', 'stderr'],
    local: (site, port) =>
      `daemon off; pid nginx.pid; events {} http { access_log off; types { text/html html; } ${TEMPORARY.join(' ')}
      ${replaced(site, ['listen 80;', `listen 127.0.0.1:${port};`], ['Token "";', `Token "${TOKEN}";`])}}`,
  },
  caddy: {
    file: 'Caddyfile',
    args: ['run', '--config', 'Caddyfile'],
    local: (site, port) =>
      '{\n\tadmin off\n\tauto_https off\n}\n' +
      replaced(site, ['api.example.com {', `http://api.example.com:${port} {\n\tbind 127.0.0.1`]),
  },
  traefik: {
    file: 'traefik.yml',
    args: ['--configFile', 'traefik.yml'],
    local: (site, port) =>
      'global: { checkNewVersion: false, sendAnonymousUsage: false }\n' +
      replaced(site, ["':80'", `'127.0.0.1:${port}'`]),
  },
};

export type Proxy = keyof typeof PROXIES;

/** Runs the shipped file with its addresses and token filled in, and returns its port. */
export async function startProxy(name: Proxy, service: number, app: number, ...edits: [string, string][]) {
  const { file, args, local } = PROXIES[name];
  const port = await freePort();
  const site = replaced(shipped(file), ...edits)
    .replaceAll(SERVICE, `127.0.0.1:${service}`)
    .replaceAll(APP, `127.0.0.1:${app}`);
  // Or the proxy would call whatever is at the file's own addresses.
  for (const address of [SERVICE, APP]) expect(shipped(file)).toContain(address);
  const cwd = directoryWith(file, local(site, port));
  const probe = newClient();
  // Traefik listens before it has its routes, and answers 404 meanwhile.
  const isReady = () =>
    probe.send(port).then(
      ({ status }) => status !== 404,
      () => false,
    );
  await run(paths[name], args, { cwd, env: { HOME: cwd } }, isReady);
  return port;
}

let clients = 1;

/** A client with a loopback address of its own. Unlike supertest and fetch, it sends a path as written. */
export function newClient() {
  const address = `127.0.0.${++clients}`;
  async function send(port: number, line = 'GET /', more = {}, body?: string) {
    const [method, path] = line.split(' ');
    const headers = { host: 'api.example.com', ...more };
    const options = { host: '127.0.0.1', port, localAddress: address, agent: false, method, path, headers };
    const [response] = (await once(request(options).end(body), 'response')) as [IncomingMessage];
    const remaining = Number(response.headers['x-ratelimit-remaining']);
    return { status: response.statusCode, headers: response.headers, text: await text(response), remaining };
  }
  async function statuses(count: number, ...args: Parameters<typeof send>) {
    const all = [];
    while (all.length < count) all.push((await send(...args)).status);
    return all;
  }
  return { address, send, statuses };
}
