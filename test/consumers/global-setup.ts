import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pack, snapshot } from './project';

/** Builds and packs once for all the suites. */
export default async function packOnce() {
  const scratch = mkdtempSync(join(tmpdir(), 'rate-limiter-kit-'));
  process.once('exit', () => rmSync(scratch, { recursive: true, force: true }));
  const gitUrl = await snapshot(join(scratch, 'source'));
  const tarball = await pack(join(scratch, 'source'));
  process.env.PACKED = JSON.stringify({ scratch, gitUrl, tarball });
}
