import { type BigIntStats, statSync } from 'node:fs';
import { stat } from 'node:fs/promises';

/** A file that is cut short can still be valid YAML, so it is read only after this many looks found no change. */
export const QUIET_LOOKS = 3;

const UNREACHABLE = 'unreachable';

function stampOf({ dev, ino, size, mtimeNs, ctimeNs }: BigIntStats): string {
  return [dev, ino, size, mtimeNs, ctimeNs].join();
}

/**
 * Tells when a file has changed and come to rest. It looks the path up afresh each time, because `fs.watch`
 * loses a file that is replaced, misses a swapped symlink, and hears nothing on many network and container mounts.
 */
export class FileChanges {
  private taken: string;
  private seen: string;
  private quietLooks = 0;

  constructor(private readonly path: string) {
    this.taken = this.seen = this.stampNow();
  }

  async look(): Promise<void> {
    const stamp = await stat(this.path, { bigint: true }).then(stampOf, () => UNREACHABLE);
    this.quietLooks = stamp === this.seen ? this.quietLooks + 1 : 0;
    this.seen = stamp;
  }

  /** What `read` returns, once for each change that has come to rest. */
  take<T>(read: () => T): T | undefined {
    if (this.seen === this.taken || this.quietLooks < QUIET_LOOKS) return undefined;
    const content = read();
    // A write that began since the last look may have been read in part.
    if (this.stampNow() !== this.seen) return undefined;
    this.taken = this.seen;
    return content;
  }

  private stampNow(): string {
    try {
      return stampOf(statSync(this.path, { bigint: true }));
    } catch {
      return UNREACHABLE;
    }
  }
}
