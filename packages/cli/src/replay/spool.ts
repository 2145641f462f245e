import { randomUUID } from 'node:crypto';
import { type FileHandle, open, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { toError } from 'rate-limiter-core';
import { Failure } from '../failure';

const MOST_BYTES_IN_MEMORY = 32 * 2 ** 20;

/** Reads stored bytes back, any number of times. */
export type Stored = () => Promise<Buffer>;

/** Keeps bytes in one temporary file. The first stay in memory, so that a small log needs no disk. */
export class Spool {
  private file: FileHandle | undefined;
  private fileBytes = 0;

  constructor(private freeBytes = MOST_BYTES_IN_MEMORY) {}

  async store(bytes: Buffer): Promise<Stored> {
    this.freeBytes -= bytes.length;
    if (this.freeBytes >= 0) return fromMemory(bytes);
    try {
      const file = this.file ?? (await this.openFile());
      await file.appendFile(bytes);
      this.fileBytes += bytes.length;
      return fromFile(file, this.fileBytes - bytes.length, bytes.length);
    } catch (cause) {
      throw new Failure(
        `Replay needs a temporary file for logs of this size, and cannot write one in ${tmpdir()} (${toError(cause).message}). Name another folder in TMPDIR.`,
        { cause },
      );
    }
  }

  async close(): Promise<void> {
    await this.file?.close();
  }

  /** The file loses its name at once, so nothing is left behind even if the process is killed. */
  private async openFile(): Promise<FileHandle> {
    const path = join(tmpdir(), `rate-limiter-${randomUUID()}`);
    this.file = await open(path, 'wx+', 0o600);
    await unlink(path);
    return this.file;
  }
}

/** Without a turn of the event loop, the progress bar would stand still and the store would free nothing. */
function fromMemory(bytes: Buffer): Stored {
  return () => setImmediate(bytes);
}

function fromFile(file: FileHandle, position: number, length: number): Stored {
  return async () => (await file.read(Buffer.allocUnsafeSlow(length), 0, length, position)).buffer;
}
