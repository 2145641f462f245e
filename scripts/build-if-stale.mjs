// Builds dist/ unless it is newer than all that it is built from, so that an example starts at once the second time.
import { spawnSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));

/** @type {(path: string) => number} */
const changedAtMs = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** @type {(directory: string) => string[]} */
const pathsIn = (directory) => [
  directory,
  ...readdirSync(join(root, directory), { recursive: true, encoding: 'utf8' }).map((name) =>
    join(directory, name),
  ),
];

const sources = readdirSync(join(root, 'packages'), { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => join('packages', name, 'src'));
const inputs = [
  'package.json',
  'pnpm-lock.yaml',
  'tsconfig.base.json',
  ...[...sources, 'scripts'].flatMap(pathsIn),
];
// The build writes this file last.
const builtAtMs = changedAtMs('dist/THIRD-PARTY-NOTICES.txt');

if (inputs.some((path) => changedAtMs(path) > builtAtMs)) {
  console.error('Building the package...');
  const { status } = spawnSync('npm run --silent build', { cwd: root, shell: true, stdio: ['ignore', 2, 2] });
  process.exitCode = status ?? 1;
}
