import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createProject, pack, root, run, snapshot, tool } from './project';

jest.setTimeout(240_000);

const frameworks = ['express', 'fastify', 'koa'];
const projects = [
  { from: 'tarball', app: 'core', peers: [], answers: [true, false] },
  { from: 'tarball', app: 'express', peers: ['express', '@types/express'], answers: [200, 429] },
  { from: 'tarball', app: 'fastify', peers: ['fastify'], answers: [200, 429] },
  { from: 'tarball', app: 'koa', peers: ['koa', '@types/koa'], answers: [200, 429] },
  { from: 'git', app: 'express', peers: ['express', '@types/express'], answers: [200, 429] },
];

const { devDependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
let scratch: string;
let tarball: string;
const installs = new Map<string, Promise<void>>();

function startInstalls(from: string, spec: string) {
  for (const { app, peers } of projects.filter((project) => project.from === from)) {
    const dir = join(scratch, `${app}-${from}`);
    const versioned = ['@types/node', ...peers].map((name) => `${name}@${devDependencies[name]}`);
    const install = createProject(dir, app, [spec, ...versioned]);
    install.catch(() => {}); // Reported by the project's own tests, which await it.
    installs.set(dir, install);
  }
}

beforeAll(async () => {
  scratch = mkdtempSync(join(tmpdir(), 'rate-limiter-kit-'));
  const gitUrl = await snapshot(join(scratch, 'source'));
  // A git install fetches every build tool, so it starts first and runs beside the other checks.
  startInstalls('git', gitUrl);
  tarball = await pack(join(scratch, 'source'));
  startInstalls('tarball', tarball);
});

afterAll(async () => {
  await Promise.allSettled(installs.values());
  rmSync(scratch, { recursive: true, force: true });
});

describe('the tarball', () => {
  test('holds only the build, the manifest, the README and the licence', async () => {
    const files = (await run(scratch, 'tar', '-tzf', tarball)).trim().split('\n');
    expect(files).toContain('package/LICENSE');
    expect(
      files.filter((file) => !/^package\/(dist\/.*|package.json|README.md|LICENSE)$/.test(file)),
    ).toEqual([]);
  });

  test('has the exports that are checked in', () => {
    const manifest = (dir: string) => JSON.parse(readFileSync(join(dir, 'package.json'), 'utf8'));
    expect(manifest(join(scratch, 'source'))).toEqual(manifest(root));
  });

  test.each(['.mjs', '.cjs'])('holds the core once as %s', (extension) => {
    const dist = join(scratch, 'source/dist');
    const code = readdirSync(dist, { recursive: true, encoding: 'utf8' })
      .filter((file) => file.endsWith(extension))
      .map((file) => readFileSync(join(dist, file), 'utf8'));
    expect(code.join('\n').match(/^function memoryStore\b/gm)).toHaveLength(1);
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

describe.each(projects)('$app, installed from $from', ({ from, app, answers }) => {
  let dir: string;

  const tsc = (...args: string[]) =>
    run(
      dir,
      tool('tsc'),
      '--strict',
      '--target',
      'es2022',
      '--lib',
      'es2022',
      '--types',
      'node',
      '--skipLibCheck',
      'false',
      '--skipDefaultLibCheck',
      ...args,
    );

  const answersAfter = async (load: string) =>
    JSON.parse(
      await run(
        dir,
        'node',
        '-e',
        `${load}.then((app) => app.twoRequests()).then(JSON.stringify).then(console.log)`,
      ),
    );

  beforeAll(async () => {
    dir = join(scratch, `${app}-${from}`);
    await installs.get(dir);
  });

  test('brings no other framework', () => {
    const installed = frameworks.filter((name) => existsSync(join(dir, 'node_modules', name)));
    expect(installed).toEqual(frameworks.filter((name) => name === app));
  });

  test('limits under require', async () => {
    expect(await answersAfter('Promise.resolve(require("./app.cjs"))')).toEqual(answers);
  });

  test('limits under import', async () => {
    expect(await answersAfter('import("./app.mjs")')).toEqual(answers);
  });

  test('limits under Jest', async () => {
    const check = `expect(await require('./app.cjs').twoRequests()).toEqual(${JSON.stringify(answers)})`;
    writeFileSync(join(dir, 'app.test.js'), `test('limits', async () => ${check}, 60000);`);
    const report = await run(dir, tool('jest'), '--json', '--transform={}');
    expect(JSON.parse(report)).toMatchObject({ success: true, numPassedTests: 1 });
  });

  test('type-checks under node16', async () => {
    expect(await tsc('--noEmit', '--module', 'node16', 'app.cts', 'app.mts')).toBe('');
  });

  test('type-checks under bundler', async () => {
    expect(await tsc('--noEmit', '--module', 'preserve', '--moduleResolution', 'bundler', 'app.mts')).toBe(
      '',
    );
  });
});
