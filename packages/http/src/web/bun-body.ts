// Bun sends a file or a blob by itself, with its type, length and ranges. A stream put in its place has none of them.

const bun = (globalThis as { Bun?: { version: string; inspect(value: unknown): string } }).Bun;

/** Before Bun 1.5, a mere look at `body` drops the type that Bun would have sent. */
const LOOKING_DROPS_TYPE = bun !== undefined && /^1\.[0-4]\./.test(bun.version);

/** Only the printed form of a response tells what its body is made of. */
function holdsBlob(response: Response): boolean {
  return /^ {2}(?:Blob|FileRef|S3Ref) /m.test(bun!.inspect(response));
}

/** As `response.body !== null`, and leaves the response as it was. */
export function hasBody(response: Response): boolean {
  return (LOOKING_DROPS_TYPE && holdsBlob(response)) || response.body !== null;
}

/** Whether the body must reach Bun as it is. */
export function isSentByBun(response: Response, request: Request): boolean {
  if (bun === undefined) return false;
  if (holdsBlob(response)) return true;
  if (LOOKING_DROPS_TYPE || !request.headers.has('range')) return false;
  // A file that middleware has copied to a new response looks like a stream, but its clone does not.
  const clone = response.clone();
  if (holdsBlob(clone)) return true;
  clone.body?.cancel().catch(() => undefined);
  return false;
}
