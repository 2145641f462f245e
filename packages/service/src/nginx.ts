import { createHash } from 'node:crypto';
import { platform } from 'rate-limiter-core/platform';
import type { ForwardedRequest } from './forwarded-request';
import type { Answer } from './reply';

/** `try_files`, `index` and `error_page` in a row make three. */
const MOST_REPEATS = 3;
const GENERATION_MS = 30_000;
const GENERATION_SIZE = 20_000;
const DISTRUST_MS = 60_000;
/** An internal redirect may change these. */
const UNSTABLE_HEADERS = new Set(['x-forwarded-method', 'content-length', 'connection']);

/** nginx passes on no status but 401 and 403, and no body. */
export function forNginx({ status, headers, body }: Answer): Answer {
  if (status === 200) return { status, headers, body };
  const ascii = body.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  // With a body that it does not read, nginx would close the connection.
  return {
    status: 403,
    headers: { ...headers, 'x-rate-limiter-status': `${status}`, 'x-rate-limiter-body': ascii },
    body: '',
  };
}

interface Remembered {
  readonly answer: Answer;
  readonly method: string;
  repeats: number;
}

/**
 * nginx checks again after each internal redirect, with the same `$request_id`. If it does not set X-Request-Id, a
 * client can. So only the very same request is a repeat, only a few times, and not while other checks come with no id.
 */
export class Redirects {
  private recent = new Map<string, Remembered>();
  private older = new Map<string, Remembered>();
  private turnedAt = -Infinity;
  private distrustUntil = -Infinity;

  constructor(
    private readonly onMissingId: () => void,
    private readonly now: () => number = () => platform.epochMs(),
  ) {}

  /** Gives nothing for a request whose id cannot be believed. */
  keyOf({ headers }: ForwardedRequest): string | undefined {
    const now = this.now();
    if (!headers['x-request-id']) {
      this.distrustUntil = now + DISTRUST_MS;
      this.onMissingId();
    }
    if (now < this.distrustUntil) return undefined;
    this.age(now);
    let text = '';
    for (const name in headers) if (!UNSTABLE_HEADERS.has(name)) text += `${name}:${String(headers[name])}\n`;
    return createHash('sha256').update(text).digest('base64');
  }

  repeat(key: string, method: string): Answer | undefined {
    const first = this.recent.get(key) ?? this.older.get(key);
    // `error_page` turns any method into GET.
    if (first === undefined || (method !== first.method && method !== 'GET')) return undefined;
    return first.repeats++ < MOST_REPEATS ? first.answer : undefined;
  }

  /** An id that has had its repeats earns no more. */
  remember(key: string, method: string, answer: Answer): void {
    if (!this.recent.has(key) && !this.older.has(key)) this.recent.set(key, { answer, method, repeats: 0 });
  }

  private age(now: number): void {
    const ageMs = now - this.turnedAt;
    if (ageMs < GENERATION_MS && this.recent.size < GENERATION_SIZE) return;
    this.older = ageMs < 2 * GENERATION_MS ? this.recent : new Map();
    this.recent = new Map();
    this.turnedAt = now;
  }
}
