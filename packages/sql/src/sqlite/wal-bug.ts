/** By minor version, the first patch release with the fix. Every minor version after the last of these has it. */
const FIXED_IN: Record<number, number> = { 44: 6, 50: 7, 51: 3 };

export function walBugWarning(version: string): string | undefined {
  const [major, minor, patch] = version.split('.').map(Number) as [number, number, number];
  if (major > 3 || minor > 51 || patch >= (FIXED_IN[minor] ?? Infinity)) return undefined;
  return (
    `SQLite ${version} has a rare bug that can corrupt a WAL file when several processes write to it. ` +
    'Use SQLite 3.51.3 or later: upgrade better-sqlite3, or for node:sqlite use Node 22.22.3, 24.15 or later.'
  );
}
