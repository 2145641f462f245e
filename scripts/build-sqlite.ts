// Downloads or compiles the native part of better-sqlite3 for the Node that runs this. `--quick` leaves out optimisation.
import { execSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { sqliteDirectory, sqlitePaths } from './program-sources';

const quick = process.argv.includes('--quick');
const root = sqliteDirectory();
const paths = sqlitePaths();
const prefix = dirname(dirname(process.execPath));
const env = {
  ...process.env,
  PATH: [dirname(process.execPath), join(root, 'node_modules/.bin'), process.env.PATH].join(delimiter),
  JOBS: 'max',
  ...(quick && { CFLAGS: '-O0', CXXFLAGS: '-O0' }),
  // This Node's own headers need no download, and npm's settings may name those of another version.
  ...(existsSync(join(prefix, 'include/node/node.h')) && { npm_config_nodedir: prefix }),
};

// It is built in a copy, so that no process can load half a file.
const copy = mkdtempSync(join(root, 'building-'));
try {
  for (const name of ['package.json', 'binding.gyp', 'deps', 'src'])
    cpSync(join(root, name), join(copy, name), { recursive: true });
  execSync('npm run install', { cwd: copy, env, stdio: 'inherit' });
  const target = quick ? paths.quick : paths.optimised;
  mkdirSync(dirname(target), { recursive: true });
  renameSync(join(copy, 'build/Release/better_sqlite3.node'), target);
  // Every version of Node would try this one first.
  rmSync(paths.shared, { force: true });
} finally {
  rmSync(copy, { recursive: true, force: true });
}
