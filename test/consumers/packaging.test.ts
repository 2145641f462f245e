import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { buildSync } from 'esbuild';
import { BUNDLED, NOTICES_FILE } from '../../scripts/bundled';
import { RedisServer } from '../../scripts/redis-server';
import { tokensOf } from '../docs/manual';
import { createProject, packed, root, run, serve, tool, versioned } from './project';

const nestPeers = ['@nestjs/common', '@nestjs/core', 'rxjs'];
const peers = [
  'express',
  'fastify',
  'koa',
  'hono',
  ...nestPeers,
  'ioredis',
  'prom-client',
  '@opentelemetry/api',
];
/** The stores take these from the app, so the package needs neither them nor their types. */
const sqlClients = ['pg', '@types/pg', 'mysql2', 'better-sqlite3', '@types/better-sqlite3'];
const projects = [
  { from: 'tarball', app: 'core', own: [], answers: [true, false] },
  { from: 'tarball', app: 'node', own: [], answers: [200, 429] },
  { from: 'tarball', app: 'fetch', own: [], answers: [200, 429] },
  // Hono's own types need those of the DOM.
  { from: 'tarball', app: 'hono', own: ['hono'], answers: [200, 429], lib: 'es2022,dom' },
  // NestJS is ESM only. CommonJS can require it in Node, but not in Jest or under TypeScript's `node16`.
  { from: 'tarball', app: 'nest', own: nestPeers, answers: [true, false], esmPeers: true },
  { from: 'tarball', app: 'fastify', own: ['fastify'], answers: [200, 429] },
  { from: 'tarball', app: 'koa', own: ['koa', '@types/koa'], answers: [200, 429] },
  { from: 'tarball', app: 'prometheus', own: ['prom-client'], answers: [false, true] },
  { from: 'tarball', app: 'opentelemetry', own: ['@opentelemetry/api'], answers: [true, false] },
  { from: 'git', app: 'express', own: ['express', '@types/express'], answers: [200, 429] },
];

/** A version of every optional peer that is older than any we support. */
const oldPeers = {
  '@nestjs/common': '7',
  '@nestjs/core': '7',
  '@opentelemetry/api': '0.21',
  '@types/express': '4.16',
  '@types/koa': '2.0',
  'better-sqlite3': '7',
  express: '3',
  fastify: '4',
  hono: '3',
  ioredis: '4',
  koa: '1',
  mongodb: '3',
  mysql2: '1',
  pg: '7',
  'prom-client': '12',
  rxjs: '6',
};

const { peerDependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const { scratch, gitUrl, tarball } = packed();
let redis: RedisServer;
const installs = new Map<string, Promise<void>>();

function startInstall(name: string, app: string, packages: string[]) {
  const install = createProject(join(scratch, name), app, packages);
  install.catch(() => {}); // Reported by the tests that await it.
  installs.set(name, install);
}

beforeAll(async () => {
  redis = await RedisServer.start();
  for (const { from, app, own } of projects)
    startInstall(app, app, [from === 'git' ? gitUrl : tarball, ...versioned('@types/node', ...own)]);
  const old = Object.entries(oldPeers).map(([name, version]) => `${name}@${version}`);
  // The old better-sqlite3 would compile its binding, which no test here loads.
  startInstall('old-peers', 'core', [tarball, ...old, '--ignore-scripts']);
  startInstall('shared-libraries', 'core', [tarball, ...versioned('zod', 'ioredis')]);
});

afterAll(() => Promise.allSettled([...installs.values(), redis.stop()]));

describe('the tarball', () => {
  test('holds only the build, the manual and what the manual links to', async () => {
    const files = (await run(scratch, 'tar', '-tzf', tarball)).trim().split('\n');
    const linked = localLinks(await installedPackage()).map(({ target }) => `package/${target}`);
    const expected = /^package\/((dist|docs|examples)\/.*|package.json|README.md|LICENSE)$/;
    expect(files).toContain('package/LICENSE');
    expect(files.filter((file) => !expected.test(file) && !linked.includes(file))).toEqual([]);
  });

  test('has no dead link in its Markdown', async () => {
    const dir = await installedPackage();
    const links = localLinks(dir);
    expect(links).toContainEqual({ page: 'README.md', target: 'CONTRIBUTING.md' });
    // To mend one, add its target to `files` in package.json.
    expect(links.filter(({ target }) => !existsSync(join(dir, target)))).toEqual([]);
  });

  test('holds the licence of each library that is bundled, and installs none of them', async () => {
    const dir = await installedPackage();
    const notices = readFileSync(join(dir, 'dist', NOTICES_FILE), 'utf8');
    expect(BUNDLED.filter((name) => !notices.includes(`\n${name} `))).toEqual([]);
    expect(BUNDLED.filter((name) => existsSync(join(dir, '..', name)))).toEqual([]);
  });

  test('has the exports that are checked in', () => {
    const manifest = (dir: string) => JSON.parse(readFileSync(join(dir, 'package.json'), 'utf8'));
    expect(manifest(join(scratch, 'source'))).toEqual(manifest(root));
  });

  test.each([
    ['the core', '.mjs', /\bfunction memoryStore\b/g],
    ['the core', '.cjs', /\bfunction memoryStore\b/g],
    ['the shared types', 'ts', /\binterface Decision\b/g],
    ['Chart.js', 'js', /\bvar chartLibrary=/g],
  ])('holds %s once in its *%s files', (_, extension, pattern) => {
    const dist = join(scratch, 'source/dist');
    const code = readdirSync(dist, { recursive: true, encoding: 'utf8' })
      .filter((file) => file.endsWith(extension))
      .map((file) => readFileSync(join(dist, file), 'utf8'));
    expect(code.join('\n').match(pattern)).toHaveLength(1);
  });

  test('passes publint', async () => {
    expect(await run(scratch, tool('publint'), '--strict', '--level', 'warning', tarball)).toContain(
      'All good',
    );
  });

  test('passes attw', async () => {
    expect(await run(scratch, tool('attw'), tarball)).toContain('No problems found');
  });
});

async function installed(app: string) {
  await installs.get(app);
  return join(scratch, app);
}

async function installedPackage() {
  return join(await installed('core'), 'node_modules/rate-limiter-kit');
}

/** The links and images in a package's Markdown that lead to files, as paths from its root. */
function localLinks(dir: string) {
  return readdirSync(dir, { recursive: true, encoding: 'utf8' })
    .filter((page) => page.endsWith('.md') && !page.includes('node_modules'))
    .flatMap((page) =>
      tokensOf(readFileSync(join(dir, page), 'utf8'))
        .flatMap((token): string[] => (token.type === 'link' || token.type === 'image' ? [token.href] : []))
        .filter((href) => !URL.canParse(href) && !href.startsWith('#'))
        .map((href) => ({ page, target: join(dirname(page), href.split('#')[0]!) })),
    );
}

/** Checks every declaration file but TypeScript's own. */
function tsc(dir: string, ...args: string[]) {
  const strict =
    '--noEmit --strict --target es2022 --experimentalDecorators --types node --skipLibCheck false --skipDefaultLibCheck';
  return run(dir, tool('tsc'), ...strict.split(' '), ...args);
}

describe.each(projects)('$app, installed from $from', ({ app, own, answers, lib = 'es2022', esmPeers }) => {
  let dir: string;
  beforeAll(async () => {
    dir = await installed(app);
  });

  test('brings no peer but its own', () => {
    const present = [...peers, ...sqlClients].filter((name) => existsSync(join(dir, 'node_modules', name)));
    // prom-client depends on the OpenTelemetry API.
    const expected = [...own, ...(app === 'prometheus' ? ['@opentelemetry/api'] : [])];
    expect(present).toEqual(peers.filter((name) => expected.includes(name)));
  });

  test.each([
    ['require', 'Promise.resolve(require("./app.cjs"))'],
    ['import', 'import("./app.mjs")'],
  ])('limits under %s', async (_, load) => {
    const script = `${load}.then((app) => app.twoRequests()).then(JSON.stringify).then(console.log)`;
    expect(JSON.parse(await run(dir, 'node', '-e', script))).toEqual(answers);
  });

  const module = esmPeers ? 'node20' : 'node16';
  test(`type-checks under ${module}`, async () => {
    expect(await tsc(dir, '--lib', lib, '--module', module, 'app.cts', 'app.mts')).toBe('');
  });
});

test.each(['require', 'await import'])('a stack trace names our functions under %s', async (load) => {
  const script = `(async () => (${load}('rate-limiter-kit')).createLimiter({}))().catch((error) => console.log(error.stack))`;
  expect(await run(await installed('core'), 'node', '-e', script)).toMatch(
    /at (\w+\.)?readRules .*\n.*createLimiter /,
  );
});

test('a bundle has outage handling only with a remote store', async () => {
  const resolveDir = await installed('express');
  const bundleOf = (contents: string) =>
    buildSync({
      stdin: { contents, resolveDir },
      bundle: true,
      platform: 'node',
      format: 'esm',
      write: false,
    }).outputFiles[0]!.text;
  expect(bundleOf("export { rateLimit } from 'rate-limiter-kit/express'")).not.toMatch(
    /\b(Failover|StoreAdmin)\b/,
  );
  expect(bundleOf("export { redisStore } from 'rate-limiter-kit/redis'")).toMatch(/\bFailover\b/);
});

test('a store from the CommonJS build serves a limiter from the ESM build, also in an outage', async () => {
  const script = `(async () => {
    const client = new (require('ioredis'))(${redis.port}, '127.0.0.1');
    await client.ping();
    const store = require('rate-limiter-kit/redis').redisStore({ client });
    const limiter = (await import('rate-limiter-kit')).createLimiter({ limit: 2, window: '1h', store, storeTimeout: '2s' });
    const decisions = [await limiter.consume('a')];
    client.disconnect();
    decisions.push(await limiter.consume('a'), await limiter.consume('a'));
    console.log(JSON.stringify(decisions.map(({ allowed, degraded }) => [allowed, degraded])));
    process.exit();
  })()`;
  expect(JSON.parse(await run(await installed('shared-libraries'), 'node', '-e', script))).toEqual([
    [true, false],
    [true, true],
    [false, true],
  ]);
});

test.each(['', 'z.config(z.locales.fr());'])("an app's own zod keeps its settings: %j", async (setUp) => {
  const script = `const z = require('zod/mini');
    ${setUp}
    const state = () => [Object.keys(z.config()), z.string().safeParse(1).error.issues[0].message];
    const before = state();
    require('rate-limiter-kit').createLimiter({ limit: 1, window: '1h' });
    require('rate-limiter-kit/rules');
    console.log(JSON.stringify([before, state()]));`;
  const [before, after] = JSON.parse(await run(await installed('shared-libraries'), 'node', '-e', script));
  expect(after).toEqual(before);
});

test('rate-limiter serve runs with nothing else installed', async () => {
  const args = 'serve --rules limits.yaml --memory --port 0'.split(' ');
  const service = await serve(await installed('core'), 'node_modules/.bin/rate-limiter', ...args);
  try {
    const headers = { 'x-forwarded-method': 'GET', 'x-forwarded-uri': '/', 'x-forwarded-for': '192.0.2.1' };
    const get = (path: string) => fetch(service.url + path, { headers });
    expect([(await get('/v1/check')).status, (await get('/v1/check')).status]).toEqual([200, 429]);
    expect(await (await get('/metrics')).text()).toMatch(/^rate_limiter_refusals_total.*"limit"} 1$/m);
    expect(await (await get('/openapi.json')).json()).toHaveProperty('openapi');
    expect(service.output.stderr).toBe('');
  } finally {
    await service.stop();
  }
});

describe('an app with unsupported versions of the peers', () => {
  test('may have any version of any of them', () => {
    // Every release of this one is supported, so it has no old version to install.
    const names = [...Object.keys(oldPeers), '@prometheus-io/client'];
    expect(peerDependencies).toEqual(Object.fromEntries(names.map((name) => [name, '*'])));
  });

  test('installs, and uses the core', async () => {
    const script = 'require("./app.cjs").twoRequests().then(JSON.stringify).then(console.log)';
    expect(JSON.parse(await run(await installed('old-peers'), 'node', '-e', script))).toEqual([true, false]);
  });

  test.each([
    ['prometheus', 'prometheus', 'needs prom-client 14 or later'],
    ['opentelemetry', 'openTelemetry', 'needs @opentelemetry/api 1.4 or later'],
  ])('is told at start-up which version /%s needs', async (subpath, name, words) => {
    const script = `const limiter = require('rate-limiter-kit').createLimiter({ limit: 1, window: '1h' });
      const path = 'rate-limiter-kit/${subpath}';
      for (const loaded of [require(path), import(path)])
        Promise.resolve(loaded).then((build) => build.${name}(limiter)).catch((error) => console.log(error.message));`;
    const lines = (await run(await installed('old-peers'), 'node', '-e', script)).trim().split('\n');
    expect(lines).toEqual([expect.stringContaining(words), expect.stringContaining(words)]);
  });

  test('is told at start-up that the Fastify plugin needs Fastify 5', async () => {
    const script = `require('fastify')()
      .register(require('rate-limiter-kit/fastify').rateLimit, { limit: 1, window: '1h' })
      .ready((error) => console.log(error?.message))`;
    expect(await run(await installed('old-peers'), 'node', '-e', script)).toMatch(
      /rate-limiter-kit - expected '5.x' fastify version, '4\.[\d.]+' is installed/,
    );
  });
});

// attw has shown that every subpath resolves under `bundler` to the files that were checked above.
test('an app type-checks under bundler', async () => {
  const dir = await installed('express');
  expect(
    await tsc(dir, '--lib', 'es2022', '--module', 'preserve', '--moduleResolution', 'bundler', 'app.mts'),
  ).toBe('');
});

test.each(['commonjs', 'module'])('an example runs under plain tsx in an app of type %s', async (type) => {
  const dir = join(await installed('express'), `${type}-app`);
  cpSync(join(dir, '../node_modules/rate-limiter-kit/examples/demo.ts'), join(dir, 'demo.ts'));
  writeFileSync(join(dir, 'package.json'), JSON.stringify({ type }));
  const loader = pathToFileURL(require.resolve('tsx')).href;
  const server = await serve(dir, 'env', 'PORT=0', 'node', '--import', loader, 'demo.ts');
  try {
    expect(await (await fetch(server.url)).json()).toEqual({ message: 'Hello!', remaining: 4 });
  } finally {
    await server.stop();
  }
});

test('every app that Jest can load limits under it', async () => {
  const loadable = projects.filter(({ esmPeers }) => !esmPeers);
  for (const { app, answers } of loadable) {
    const check = `expect(await require('./app.cjs').twoRequests()).toEqual(${JSON.stringify(answers)})`;
    writeFileSync(join(await installed(app), 'app.test.js'), `test('limits', async () => ${check}, 60000);`);
  }
  const config = { rootDir: scratch, roots: loadable.map(({ app }) => join(scratch, app)), transform: {} };
  const report = await run(
    await installed('core'),
    tool('jest'),
    '--json',
    '-i',
    `--config=${JSON.stringify(config)}`,
  );
  expect(JSON.parse(report)).toMatchObject({ success: true, numPassedTests: loadable.length });
});

test('the command runs with no peer installed', async () => {
  const dir = await installed('core');
  const command = join(dir, 'node_modules/.bin/rate-limiter');
  writeFileSync(
    join(dir, 'access.log'),
    '192.0.2.1 - - [01/Jan/2026:00:00:00 +0000] "GET / HTTP/1.1" 200 2\n'.repeat(3),
  );

  const report = await run(dir, command, 'replay', 'access.log', '--rules', 'limits.yaml', '--json');

  expect(JSON.parse(report)).toMatchObject({ requests: 3, admitted: 1, refused: 2 });
  await expect(
    run(dir, command, 'keys', 'blocked', '--redis', `redis://127.0.0.1:${redis.port}`),
  ).rejects.toThrow(/ioredis/);
});
