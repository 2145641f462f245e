// The workspace is installed without install scripts, so better-sqlite3 has no binding until it is asked for.
import { ensureProgram } from './programs';

ensureProgram('better-sqlite3');
