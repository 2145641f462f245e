import { createReadStream } from 'node:fs';
import type { Readable } from 'node:stream';
import { toError } from 'rate-limiter-core';
import { formatCount } from 'rate-limiter-report/format';
import { Failure } from '../failure';
import { ContainerLines } from './containers';
import { detached, type Entry, type LineReader } from './entry';
import { ARRAY_ADVICE, excerpt, startsJsonArray } from './explain';
import { linesOf, LONGEST_LINE } from './lines';
import { MOST_PREFIXES, withoutPrefix } from './prefixes';
import { W3cHeader } from './w3c';

const CAUSES: Record<string, string> = {
  EACCES: 'You may not read this file.',
  Z_BUF_ERROR: 'The gzip data is cut short.',
  Z_DATA_ERROR: 'The gzip data is damaged.',
};
const CHUNK_BYTES = 120 * 1024;
/** All that is in the file with which AWS tests a bucket for logs. */
const AWS_TEST_LINE = 'Enable AccessLog for ELB:';

export function readFailure(label: string, cause: unknown): Failure {
  const { code = '', message } = toError(cause) as NodeJS.ErrnoException;
  return new Failure(`${label}: ${CAUSES[code] ?? `It cannot be read (${message}).`}`, { cause });
}

/** One log and its counts. It is open only while it is being read. */
export class LogFile {
  requests = 0;
  unreadable = 0;
  firstUnreadableLine: number | null = null;
  /** The lines that are no client's request, by what they are. */
  readonly leftOut: Record<string, number> = {};
  bytesRead = 0;
  readonly label: string;
  private lineNumber = 0;
  /** What to say if no line turns out to be readable. */
  private complaint = '';

  /** The name `-` stands for `stdin`. */
  constructor(
    readonly name: string,
    private readonly stdin: () => Readable,
    /** Unknown for a pipe. */
    readonly bytes?: number,
    /** A file that was only found in a directory need not be a log. */
    readonly isNamed = true,
  ) {
    this.label = name === '-' ? 'standard input' : name;
  }

  /** An empty file is no fault: rotation leaves them. */
  get isUnreadable(): boolean {
    return this.requests === 0 && this.unreadable > 0;
  }

  failure(): Failure {
    return new Failure(`${this.label}: ${this.complaint}`);
  }

  /** The requests in the order of their lines, a chunk at a time. */
  async *batches(read: LineReader): AsyncGenerator<Entry[]> {
    const containers = new ContainerLines();
    const header = new W3cHeader();
    for await (const lines of this.lines()) {
      const entries: Entry[] = [];
      for (const raw of lines) {
        this.lineNumber++;
        const line = raw.length > LONGEST_LINE ? raw : containers.unwrap(raw);
        if (line !== undefined) this.take(line, read, header, entries);
        // At once, since the array's last item may be readable, and would pass for the whole log.
        if (this.complaint === ARRAY_ADVICE) return;
      }
      yield entries;
    }
    const entries: Entry[] = [];
    for (const line of containers.flush()) this.take(line, read, header, entries);
    yield entries;
  }

  private take(line: string, read: LineReader, header: W3cHeader, entries: Entry[]): void {
    // Trimming takes a BOM off too.
    let text = line.length > LONGEST_LINE ? undefined : line.trim();
    // The whole line is tried first, because a format's own first field can look like a prefix.
    for (let removed = 0; text !== undefined && removed <= MOST_PREFIXES; removed++) {
      if (text === '' || (text[0] === '#' && header.take(text))) return;
      const found = read(text, header.parse);
      if (typeof found === 'string') this.leftOut[found] = (this.leftOut[found] ?? 0) + 1;
      else if (found !== undefined) {
        this.requests++;
        entries.push(found);
      }
      if (found !== undefined) return;
      text = withoutPrefix(text);
    }
    if (line.startsWith(AWS_TEST_LINE) || this.unreadable++ > 0) return;
    this.firstUnreadableLine = this.lineNumber;
    if (this.requests === 0) this.complaint = this.complaintOf(line, read, header);
  }

  private complaintOf(line: string, read: LineReader, header: W3cHeader): string {
    if (startsJsonArray(line)) return ARRAY_ADVICE;
    const cause =
      line.length > LONGEST_LINE
        ? `It is longer than ${formatCount(LONGEST_LINE)} characters.`
        : read.explain(line.trim(), header.parse);
    // A copy, because it is kept for as long as the file's counts.
    return detached(
      `No line is readable. Line ${this.lineNumber} is shown below. ${cause}\n  ${excerpt(line.trim())}`,
    );
  }

  private async *lines(): AsyncGenerator<string[]> {
    const stream =
      this.name === '-' ? this.stdin() : createReadStream(this.name, { highWaterMark: CHUNK_BYTES });
    try {
      yield* linesOf(this.chunks(stream));
    } catch (cause) {
      throw readFailure(this.label, cause);
    } finally {
      stream.destroy();
    }
  }

  private async *chunks(stream: AsyncIterable<Buffer | string>): AsyncGenerator<Buffer> {
    for await (const chunk of stream) {
      const bytes = typeof chunk === 'string' ? Buffer.from(chunk) : chunk;
      this.bytesRead += bytes.length;
      yield bytes;
    }
  }
}
