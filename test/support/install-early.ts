// In a full run, missing programs are installed beside the first suites.
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { type Program, SOURCES } from '../../scripts/program-sources';

/** A suite that needs the program waits for this install, or tries again and reports the failure. */
function install(programs: Program[]) {
  const [program, ...later] = programs;
  if (program === undefined) return;
  spawn(process.execPath, ['--require', 'tsx/cjs', 'install-program.ts', program], {
    cwd: join(__dirname, '../../scripts'),
    env: { ...process.env, JEST_WORKER_ID: '0' },
    stdio: ['ignore', 2, 2],
  }).on('exit', () => install(later));
}

export function installEarly({ testPathPatterns, onlyChanged, onlyFailures }) {
  if (testPathPatterns.isSet() || onlyChanged || onlyFailures) return;
  const missing = (Object.keys(SOURCES) as Program[]).filter(
    (program) => !SOURCES[program].isFromConda && !SOURCES[program].find(),
  );
  install(missing.filter((program) => program === 'better-sqlite3'));
  install(missing.filter((program) => program !== 'better-sqlite3'));
}
