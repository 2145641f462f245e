import { spawnSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { join } from 'node:path';

/** Jest finds the test files that import the seed, directly or not. */
const SELECTION = ['--findRelatedTests', 'test/support/seed.ts'];

/** Runs the property tests with a new seed, and answers whether they passed. */
export function runPropertyTests(): boolean {
  const seed = String(randomInt(2 ** 31));
  console.log(`\nRunning the property tests with seed ${seed}.`);
  const { status, error } = spawnSync(process.execPath, [require.resolve('jest/bin/jest'), ...SELECTION], {
    cwd: join(__dirname, '..'),
    env: { ...process.env, PROPERTY_SEED: seed },
    stdio: 'inherit',
  });
  if (error) throw error;
  if (status !== 0)
    console.log(
      `FAILED property tests. Repeat them with: PROPERTY_SEED=${seed} npx jest ${SELECTION.join(' ')}`,
    );
  return status === 0;
}
