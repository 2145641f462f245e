import { type BigIntStats, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { Failure, UsageError } from '../failure';
import { LogFile, readFailure } from './log-file';

function statsOf(path: string): BigIntStats | undefined {
  try {
    return path === '-' ? undefined : statSync(path, { bigint: true, throwIfNoEntry: false });
  } catch (cause) {
    throw readFailure(path, cause);
  }
}

/** Equal for two names of one file. */
export function identityOf(path: string, stats = statsOf(path)): string {
  return stats?.ino ? `${stats.dev}:${stats.ino}` : path;
}

function namesIn(directory: string): string[] {
  try {
    return readdirSync(directory).filter((name) => !name.startsWith('.'));
  } catch (cause) {
    throw readFailure(directory, cause);
  }
}

/** The named logs and all those under the named directories, each once, by their identities. None is opened yet. */
export function findLogs(names: readonly string[], stdin: () => Readable): Map<string, LogFile> {
  const logs = new Map<string, LogFile>();
  const directories = new Set<string>();

  function add(path: string, isNamed: boolean): void {
    const stats = statsOf(path);
    const identity = identityOf(path, stats);
    if (isNamed && stats === undefined && path !== '-') throw new Failure(`${path}: There is no such file.`);
    if (isNamed && logs.get(identity)?.isNamed)
      throw new UsageError(`${path} is named twice, so its requests would count twice.`);
    if (logs.has(identity) || directories.has(identity)) return;
    if (stats?.isDirectory()) {
      directories.add(identity);
      for (const name of namesIn(path).sort()) add(join(path, name), false);
    } else if (isNamed || stats?.isFile()) {
      const bytes = stats?.isFile() ? Number(stats.size) : undefined;
      logs.set(identity, new LogFile(path, stdin, bytes, isNamed));
    }
  }

  for (const name of names) add(name, true);
  if (logs.size === 0) throw new Failure(`${names.join(', ')}: The directory has no files.`);
  return logs;
}
