// Jest loads this in place of better-sqlite3, so that the first suite to import the package builds its native part.
import { ensureProgram } from '../../scripts/programs';

ensureProgram('better-sqlite3');

export default jest.requireActual('better-sqlite3/lib/index.js');
