import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { transformSync } from '@swc/core';

export const root = join(__dirname, '../..');

// What `npm test`, Jest or a git hook put in the environment would point the child back at this checkout.
const inherited =
  /^(npm_(package_|lifecycle_|config_local_prefix)|JEST_|GIT_(DIR|INDEX_FILE|WORK_TREE)$|NODE_PATH$)/;
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !inherited.test(name)));

/** Resolves to stdout; rejects with all the output if the command fails. */
export function run(cwd: string, command: string, ...args: string[]) {
  return new Promise<string>((resolve, reject) => {
    execFile(command, args, { cwd, env, timeout: 240_000 }, (error, stdout) => {
      if (error) reject(new Error(`${error.message}\n${stdout}`));
      else resolve(stdout);
    });
  });
}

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
      jsc: { parser: { syntax: 'typescript' }, target: 'es2022' },
      module: { type },
    });
    writeFileSync(join(dir, `app.${letter}ts`), source);
    writeFileSync(join(dir, `app.${letter}js`), code);
  }
  await run(dir, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', ...packages);
}
