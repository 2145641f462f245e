// Finds the programs that the tests run, and installs one that is missing.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { lockPath, type Program, SOURCES } from './program-sources';

// tsx gives a wrong `__dirname` to a module that an ES module imports, as the benchmark does.
const DIRECTORY = dirname(__filename);

/** The program's path. Call it at the top level of a test file, where an install counts against no timeout. */
export function ensureProgram(program: Program): string {
  if (process.env.UNIT_TESTS_ONLY) {
    throw new Error(
      `This suite needs ${program}, so it is no unit suite. Add it to NOT_UNIT in jest.config.ts.`,
    );
  }
  const source = SOURCES[program];
  const present = source.find();
  // The file appears before its install is complete.
  if (present !== undefined && !existsSync(lockPath(program))) return present;

  spawnSync(process.execPath, ['--require', 'tsx/cjs', join(DIRECTORY, 'install-program.ts'), program], {
    cwd: DIRECTORY,
    stdio: ['ignore', 2, 2],
  });
  const installed = source.find();
  if (installed !== undefined) return installed;
  const { command, cwd } = source.installer();
  const advice = cwd === undefined ? 'Put it on PATH, or run' : `In ${cwd}, run`;
  throw new Error(`Could not install ${program}. ${advice}:\n  ${command.replaceAll(' -n ', ' ')}`);
}

/**
 * For a module that the examples and the benchmark share with the tests. Under Jest the program is installed now, while
 * the suite loads. Elsewhere it is installed when its path is first asked for, which may be never.
 */
export function declareProgram(program: Program): () => string {
  let path = process.env.JEST_WORKER_ID === undefined ? undefined : ensureProgram(program);
  return () => (path ??= ensureProgram(program));
}
