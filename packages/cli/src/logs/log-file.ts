import { createReadStream, statSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { toError } from 'rate-limiter-core/internal';
import { Failure } from '../failure';
import type { Entry, LineReader } from './entry';
import { FORMATS_ADVICE } from './formats';
import { linesOf, LONGEST_LINE } from './lines';

const CAUSES: Record<string, string> = {
  ENOENT: 'There is no such file.',
  EISDIR: 'This is a directory. Name the logs in it.',
  EACCES: 'You may not read this file.',
  Z_BUF_ERROR: 'The gzip data is cut short.',
  Z_DATA_ERROR: 'The gzip data is damaged.',
};

/** One log, read a chunk at a time. */
export class LogFile {
  requests = 0;
  unreadable = 0;
  firstUnreadableLine: number | null = null;
  bytesRead = 0;
  /** Unknown for a pipe. */
  readonly bytes: number | undefined;
  readonly label: string;
  private lineNumber = 0;
  private stream: Readable | undefined;
  private readonly lines = linesOf(this.chunks());

  /** The name `-` stands for `stdin`. */
  constructor(
    readonly name: string,
    private readonly stdin: () => Readable,
  ) {
    this.label = name === '-' ? 'standard input' : name;
    try {
      const stats = name === '-' ? undefined : statSync(name);
      this.bytes = stats?.isFile() ? stats.size : undefined;
    } catch (cause) {
      throw this.failure(cause);
    }
  }

  /** The next requests in file order, or `undefined` at the end. */
  async next(read: LineReader): Promise<Entry[] | undefined> {
    const next = await this.lines.next().catch((cause: unknown) => {
      throw this.failure(cause);
    });
    if (!next.done) return this.entriesOf(next.value, read);
    // An empty file is no fault: rotation leaves them.
    if (this.requests > 0 || this.unreadable === 0) return undefined;
    throw new Failure(`${this.label}: No line is readable. ${FORMATS_ADVICE}`);
  }

  close(): void {
    this.stream?.destroy();
  }

  private entriesOf(lines: readonly string[], read: LineReader): Entry[] {
    const entries: Entry[] = [];
    for (const raw of lines) {
      this.lineNumber++;
      // This takes a BOM off too.
      const line = raw.trim();
      if (line === '') continue;
      const entry = raw.length > LONGEST_LINE ? undefined : read(line);
      if (entry !== undefined) entries.push(entry);
      else if (this.unreadable++ === 0) this.firstUnreadableLine = this.lineNumber;
    }
    this.requests += entries.length;
    return entries;
  }

  private async *chunks(): AsyncGenerator<Buffer> {
    this.stream = this.name === '-' ? this.stdin() : createReadStream(this.name);
    for await (const chunk of this.stream as AsyncIterable<Buffer | string>) {
      const bytes = typeof chunk === 'string' ? Buffer.from(chunk) : chunk;
      this.bytesRead += bytes.length;
      yield bytes;
    }
  }

  private failure(cause: unknown): Failure {
    const { code = '', message } = toError(cause) as NodeJS.ErrnoException;
    return new Failure(`${this.label}: ${CAUSES[code] ?? `It cannot be read (${message}).`}`, { cause });
  }
}
