import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const root = mkdtempSync(join(tmpdir(), 'rules-'));
afterAll(() => rmSync(root, { recursive: true }));

/** Writes limits.yaml in a folder of its own. */
export function saved(content: string | Buffer): string {
  const path = join(mkdtempSync(join(root, 'case-')), 'limits.yaml');
  writeFileSync(path, content);
  return path;
}

export function limitOf(limit: number | string): string {
  return `rules:\n  - name: api\n    window: 1h\n    limit: ${limit}\n`;
}
