import type { IncomingMessage } from 'node:http';
import type * as z from 'zod/mini';
import { parseWithMessages } from 'rate-limiter-core/options';
import { Problem } from './problem';

const MOST_BYTES = 64 * 1024;

function readBody(req: IncomingMessage): Promise<string> {
  return new Promise((resolve, reject) => {
    const refuse = (): void => reject(new Problem(413, `The body is over ${MOST_BYTES} bytes.`, 'body'));
    if (Number(req.headers['content-length']) > MOST_BYTES) return refuse();
    const chunks: Buffer[] = [];
    let bytes = 0;
    // The rest of a large body is dropped as it comes, so that its sender gets to read the answer.
    req.on('data', (chunk: Buffer) => ((bytes += chunk.length) > MOST_BYTES ? refuse() : chunks.push(chunk)));
    req.on('end', () => resolve(Buffer.concat(chunks).toString()));
    req.on('error', () => reject(new Problem(400, 'The body was cut short.', 'body')));
  });
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new Problem(400, 'The body is not valid JSON.', 'body');
  }
}

function problemOf(issue: z.core.$ZodIssue, parent: PropertyKey[] = []): Problem {
  const path = [...parent, ...issue.path];
  if (issue.code === 'unrecognized_keys') {
    const field = [...path, issue.keys[0]].join('.');
    return new Problem(400, `"${field}" is not a known field.`, field);
  }
  // Of a union's choices, one that failed only in its members is the one that was meant.
  const meant =
    issue.code === 'invalid_union' &&
    issue.errors.find(([first]) => first!.path.length > 0 || first!.code === 'unrecognized_keys');
  if (meant) return problemOf(meant[0]!, path);
  const field = path.join('.') || 'body';
  return new Problem(400, `"${field}" ${issue.message}.`, field);
}

export async function readJson<T>(req: IncomingMessage, schema: z.ZodMiniType<T>): Promise<T> {
  // A page on another site cannot send this type without asking first, and is never given leave.
  if (!/^application\/json\s*(;|$)/i.test(req.headers['content-type'] ?? ''))
    throw new Problem(415, 'The header Content-Type must be application/json.', 'Content-Type');
  const result = parseWithMessages(schema, parse(await readBody(req)));
  if (result.success) return result.data;
  throw problemOf(result.error.issues[0]!);
}
