import { ensureProgram, ensureSqliteBinding, PROGRAMS } from '../../scripts/programs';

/** Once, before the workers start, so that no two of them run the package manager. */
export default function installPrograms() {
  for (const program of Object.keys(PROGRAMS)) ensureProgram(program as keyof typeof PROGRAMS);
  ensureSqliteBinding();
}
