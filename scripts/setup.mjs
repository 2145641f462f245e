// Installs the workspace with the pinned pnpm. Plain JavaScript, because it runs before anything is installed.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));

/** @type {(path: string) => string} */
const read = (path) => readFileSync(join(root, path), 'utf8').replaceAll('\r\n', '\n');

/** @returns {boolean} */
function isInstalled() {
  // A git install runs `prepare` after npm has installed the build tools its own way.
  if (process.argv.includes('--accept-npm') && existsSync(join(root, 'node_modules/rollup'))) return true;
  // pnpm keeps a copy of the lockfile that it last installed.
  const installedLock = 'node_modules/.pnpm/lock.yaml';
  return existsSync(join(root, installedLock)) && read(installedLock) === read('pnpm-lock.yaml');
}

/** @returns {void} */
function install() {
  const { packageManager } = JSON.parse(read('package.json'));
  console.error(`Installing dependencies with ${packageManager}...`);
  const command = [
    `npm exec --yes --dry-run=false --package=${packageManager} --`,
    'pnpm install --frozen-lockfile --prod=false --ignore-scripts --config.confirmModulesPurge=false',
  ].join(' ');
  // Progress goes to stderr, so that stdout holds only what the command itself prints.
  const { status } = spawnSync(command, { cwd: root, shell: true, stdio: ['ignore', 2, 2] });
  if (status !== 0) {
    console.error(`Could not install dependencies. This command failed:\n  ${command}`);
    process.exit(status ?? 1);
  }
}

if (!isInstalled()) install();
