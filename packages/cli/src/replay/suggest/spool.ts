import { randomUUID } from 'node:crypto';
import { type FileHandle, open, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { toError } from 'rate-limiter-core';
import { Failure } from '../../failure';

const MOST_BYTES_IN_MEMORY = 16 * 2 ** 20;
const LENGTH_BYTES = 4;

/** Texts that can be read back many times. The first stay in memory, so that a small log needs no disk. */
export class Spool {
  private readonly held: Buffer[] = [];
  private bytes = 0;
  private file: FileHandle | undefined;

  constructor(private readonly mostBytesInMemory = MOST_BYTES_IN_MEMORY) {}

  async add(text: string): Promise<void> {
    const body = Buffer.from(text);
    this.bytes += body.length;
    if (this.bytes <= this.mostBytesInMemory) {
      this.held.push(body);
      return;
    }
    const length = Buffer.alloc(LENGTH_BYTES);
    length.writeUInt32LE(body.length);
    try {
      await (this.file ?? (await this.openFile())).appendFile(Buffer.concat([length, body]));
    } catch (cause) {
      throw new Failure(
        `--suggest needs a temporary file for a log of this size, and cannot write one in ${tmpdir()} (${toError(cause).message}). Name another folder in TMPDIR.`,
        { cause },
      );
    }
  }

  async *texts(): AsyncGenerator<string> {
    for (const body of this.held) {
      // Without a turn of the event loop, the progress bar would stand still.
      await setImmediate();
      yield body.toString();
    }
    for (let position = 0; this.file !== undefined;) {
      const length = await this.file.read(Buffer.alloc(LENGTH_BYTES), 0, LENGTH_BYTES, position);
      if (length.bytesRead === 0) return;
      const body = Buffer.alloc(length.buffer.readUInt32LE());
      await this.file.read(body, 0, body.length, position + LENGTH_BYTES);
      position += LENGTH_BYTES + body.length;
      yield body.toString();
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
