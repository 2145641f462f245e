import { createReadStream, statSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { toError } from 'rate-limiter-core';
import { formatCount } from 'rate-limiter-report/format';
import { Failure } from '../failure';
import { columnsOf } from './cloudfront';
import { ContainerLines } from './containers';
import type { Entry, LineParser, LineReader } from './entry';
import { ARRAY_ADVICE, excerpt, startsJsonArray } from './explain';
import { linesOf, LONGEST_LINE } from './lines';
import { MOST_PREFIXES, withoutPrefix } from './prefixes';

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
  private firstUnreadable = '';
  private columns: LineParser | undefined;
  private readonly containers = new ContainerLines();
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
    const unfinished = this.containers.flush();
    if (unfinished.length > 0) {
      const entries: Entry[] = [];
      for (const line of unfinished) this.take(line, read, entries);
      return entries;
    }
    // An empty file is no fault: rotation leaves them.
    if (this.requests > 0 || this.unreadable === 0) return undefined;
    const line = this.firstUnreadable;
    const cause =
      line.length > LONGEST_LINE
        ? `It is longer than ${formatCount(LONGEST_LINE)} characters.`
        : read.explain(line.trim(), this.columns);
    throw new Failure(
      `${this.label}: No line is readable. Line ${this.firstUnreadableLine} is shown below. ${cause}\n  ${excerpt(line.trim())}`,
    );
  }

  close(): void {
    this.stream?.destroy();
  }

  private entriesOf(lines: readonly string[], read: LineReader): Entry[] {
    const entries: Entry[] = [];
    for (const raw of lines) {
      this.lineNumber++;
      const line = raw.length > LONGEST_LINE ? raw : this.containers.unwrap(raw);
      if (line !== undefined) this.take(line, read, entries);
    }
    return entries;
  }

  private take(line: string, read: LineReader, entries: Entry[]): void {
    // Trimming takes a BOM off too.
    let text = line.length > LONGEST_LINE ? undefined : line.trim();
    // The whole line is tried first, because a format's own first field can look like a prefix.
    for (let removed = 0; text !== undefined && removed <= MOST_PREFIXES; removed++) {
      if (text === '' || (text[0] === '#' && this.takeHeader(text))) return;
      const entry = read(text, this.columns);
      if (entry !== undefined) {
        this.requests++;
        entries.push(entry);
        return;
      }
      text = withoutPrefix(text);
    }
    if (this.unreadable++ > 0) return;
    // At once, since the array's last item may be readable, and would pass for the whole log.
    if (this.requests === 0 && startsJsonArray(line)) throw new Failure(`${this.label}: ${ARRAY_ADVICE}`);
    this.firstUnreadableLine = this.lineNumber;
    this.firstUnreadable = line;
  }

  /** Answers whether the line is one of CloudFront's two header lines. */
  private takeHeader(line: string): boolean {
    if (!line.startsWith('#Fields:')) return line.startsWith('#Version:');
    this.columns = columnsOf(line);
    return true;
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
