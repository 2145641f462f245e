import { pipeline, Readable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { createGunzip } from 'node:zlib';

export const LONGEST_LINE = 256 * 1024;

const GZIP_MAGIC = Buffer.from([0x1f, 0x8b]);
/** A last CR waits for the next chunk, which may start with its LF. */
const LINE_END = /\r\n|\n|\r(?!$)/;

/** By content, since standard input has no name. */
async function* unzipped(source: AsyncGenerator<Buffer>): AsyncGenerator<Buffer> {
  let start = Buffer.alloc(0);
  while (start.length < GZIP_MAGIC.length) {
    const next = await source.next();
    if (next.done) break;
    start = Buffer.concat([start, next.value]);
  }
  async function* whole(): AsyncGenerator<Buffer> {
    yield start;
    yield* source;
  }
  if (!GZIP_MAGIC.equals(start.subarray(0, GZIP_MAGIC.length))) return yield* whole();
  // A failure anywhere in the pipeline is thrown by reading its end.
  yield* pipeline(Readable.from(whole()), createGunzip({ chunkSize: 64 * 1024 }), () => undefined);
}

/** The lines of each chunk. One that is past `LONGEST_LINE` comes with a part missing, but still too long. */
export async function* linesOf(source: AsyncGenerator<Buffer>): AsyncGenerator<string[]> {
  const decoder = new StringDecoder();
  let rest = '';
  for await (const chunk of unzipped(source)) {
    const text = rest + decoder.write(chunk);
    const lines = text.includes('\r') ? text.split(LINE_END) : text.split('\n');
    const last = lines.pop()!;
    // The start tells what kind of line it is, and the end may be a CR.
    rest = last.length > LONGEST_LINE + 1 ? last.slice(0, LONGEST_LINE) + last.slice(-2) : last;
    yield lines;
  }
  yield [rest + decoder.end()];
}
