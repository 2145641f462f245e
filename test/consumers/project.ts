import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { transformSync } from '@swc/core';

export const root = join(__dirname, '../..');

// What `npm test`, Jest or a git hook put in the environment would point the child back at this checkout.
const inherited =
  /^(npm_(package_|lifecycle_|config_local_prefix)|JEST_|GIT_(DIR|INDEX_FILE|WORK_TREE)$|NODE_(PATH|ENV)$)/;
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !inherited.test(name))),
  // Otherwise Next.js, Bun and Deno would contact their makers.
  NEXT_TELEMETRY_DISABLED: '1',
  NEXT_IGNORE_INCORRECT_LOCKFILE: '1',
  DO_NOT_TRACK: '1',
  DENO_NO_UPDATE_CHECK: '1',
};

const { devDependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

/** Gives each package the version that the workspace has. */
export const versioned = (...names: string[]) => names.map((name) => `${name}@${devDependencies[name]}`);

/** What global-setup.ts has made: a directory for the projects, and the package to install in them. */
export function packed(): { scratch: string; gitUrl: string; tarball: string } {
  return JSON.parse(process.env.PACKED!);
}

/** Resolves to stdout; rejects with all the output if the command fails. */
export function run(cwd: string, command: string, ...args: string[]) {
  return new Promise<string>((resolve, reject) => {
    execFile(command, args, { cwd, env, timeout: 240_000 }, (error, stdout) => {
      if (error) reject(new Error(`${error.message}\n${stdout}`));
      else resolve(stdout);
    });
  });
}

/** Starts a server, and resolves once it has printed its URL. */
export async function serve(cwd: string, command: string, ...args: string[]) {
  const child = spawn(command, args, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] });
  const closed = once(child, 'close');
  const output = { stdout: '', stderr: '' };
  child.stderr.on('data', (chunk) => (output.stderr += chunk));
  const url = await new Promise<string>((resolve, reject) => {
    child.stdout.on('data', (chunk) => {
      const found = /(http:\/\/127\.0\.0\.1:\d+)\D/.exec((output.stdout += chunk));
      if (found) resolve(found[1]!);
    });
    closed.then(() => reject(new Error(`${command} exited:\n${output.stdout}${output.stderr}`)), reject);
  });
  return { url, output, stop: () => (child.kill('SIGKILL'), closed) };
}

export type Server = Awaited<ReturnType<typeof serve>>;

export const tool = (name: string) => join(root, 'node_modules/.bin', name);

/** Commits a copy of the working tree, so that packing never rebuilds the checkout's own dist. */
export async function snapshot(dir: string) {
  const generated = ['.git', 'node_modules', 'dist', 'coverage'];
  cpSync(root, dir, { recursive: true, filter: (path) => !generated.includes(basename(path)) });
  await run(dir, 'git', 'init', '--quiet');
  await run(dir, 'git', 'add', '.');
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  await run(dir, 'git', ...identity, 'commit', '--quiet', '--no-gpg-sign', '--no-verify', '-m', 'Snapshot');
  return `git+${pathToFileURL(dir)}`;
}

export async function pack(dir: string) {
  symlinkSync(join(root, 'node_modules'), join(dir, 'node_modules'), 'junction');
  const [{ filename }] = JSON.parse(await run(dir, 'npm', 'pack', '--json'));
  return join(dir, filename);
}

function install(dir: string, packages: string[]) {
  return run(dir, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', ...packages);
}

/** Copies a directory of `projects`, and installs the tarball and the given packages in it. */
export async function copyProject(name: string, packages: string[], copyName = name) {
  const { scratch, tarball } = packed();
  const dir = join(scratch, `${copyName}-project`);
  cpSync(join(__dirname, 'projects', name), dir, { recursive: true });
  writeFileSync(join(dir, 'package.json'), '{ "private": true, "type": "module" }');
  await install(dir, [tarball, ...packages]);
  return dir;
}

/** A user's project: one app, as CommonJS and as ESM, and only the given packages. */
export async function createProject(dir: string, app: string, packages: string[]) {
  mkdirSync(dir);
  writeFileSync(join(dir, 'package.json'), '{ "private": true }');
  writeFileSync(join(dir, 'limits.yaml'), 'rules:\n  - { limit: 1, window: 1h }\n');
  const source = readFileSync(join(__dirname, 'apps', `${app}.ts`), 'utf8');
  for (const [letter, type] of [
    ['c', 'commonjs'],
    ['m', 'es6'],
  ] as const) {
    const { code } = transformSync(source, {
      jsc: {
        parser: { syntax: 'typescript', decorators: true },
        transform: { legacyDecorator: true, useDefineForClassFields: false },
        target: 'es2022',
      },
      module: { type },
    });
    writeFileSync(join(dir, `app.${letter}ts`), source);
    writeFileSync(join(dir, `app.${letter}js`), code);
  }
  await install(dir, packages);
}
