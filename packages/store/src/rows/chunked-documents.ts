import {
  type Documents,
  type DocumentTexts,
  type DocumentWrite,
  RateLimiterError,
  type Timeout,
} from 'rate-limiter-core';
import { platform, sleep } from 'rate-limiter-core/platform';

/** No document of a space's own has a tab in its name. */
const LOG = '\tlog';
const MOST_TRIES = 40;
const BACKOFF_STEP_MS = 5;

interface Log {
  readonly revision: string;
  readonly atMs: number;
  /** They count as written, but may not have reached their own documents. */
  readonly writes: readonly DocumentWrite[];
}

function logOf(atMs: number, writes: readonly DocumentWrite[]): DocumentWrite {
  const log: Log = { revision: platform.randomText(9, 'base64url'), atMs, writes };
  return { name: LOG, text: JSON.stringify(log) };
}

/** The log's writes, with the life that each has left. A damaged log has none. */
function pendingIn(logText: string | undefined, nowMs: number): DocumentWrite[] {
  try {
    const { atMs, writes } = JSON.parse(logText ?? '{"writes":[]}') as Log;
    return writes.map(({ name, text, lifeMs }) => {
      const leftMs = lifeMs === undefined ? undefined : atMs + lifeMs - nowMs;
      return { name, text: (leftMs ?? 1) > 0 ? text : undefined, lifeMs: leftMs };
    });
  } catch {
    return [];
  }
}

/**
 * Keeps a call atomic that names more documents than a backend takes at once. Every write changes its space's log, so a
 * reader can tell that its chunks belong together. A large write goes into the log first, and anybody can finish it.
 */
export class ChunkedDocuments implements Documents {
  constructor(
    private readonly documents: Documents,
    private readonly maxRows: number,
  ) {}

  read(space: string, names: readonly string[], timeout: Timeout): Promise<DocumentTexts> {
    return untilUndisturbed(async () => {
      const answers: DocumentTexts[] = [];
      for (const chunk of this.chunksOf(names)) {
        answers.push(await this.documents.read(space, [LOG, ...chunk], timeout));
        if (answers.at(-1)!.texts[0] !== answers[0]!.texts[0]) return undefined;
      }
      const {
        texts: [logText],
        nowMs,
      } = answers.at(-1)!;
      const stored = answers.flatMap(({ texts }) => texts.slice(1));
      const pending = new Map(pendingIn(logText, nowMs).map(({ name, text }) => [name, text]));
      return { texts: names.map((name, i) => (pending.has(name) ? pending.get(name) : stored[i])), nowMs };
    });
  }

  write(
    space: string,
    writes: readonly DocumentWrite[],
    timeout: Timeout,
    expected?: Pick<DocumentWrite, 'name' | 'text'>,
  ): Promise<boolean> {
    return untilUndisturbed(async () => {
      const { texts, nowMs } = await this.documents.read(
        space,
        expected ? [LOG, expected.name] : [LOG],
        timeout,
      );
      const seen = { name: LOG, text: texts[0] };
      if (await this.finish(space, seen, nowMs, timeout)) return undefined;
      if (texts[1] !== expected?.text) return false;
      const fits = writes.length < this.maxRows;
      const log = logOf(nowMs, fits ? [] : writes);
      if (!(await this.documents.write(space, fits ? [log, ...writes] : [log], timeout, seen)))
        return undefined;
      // The write stands even if this fails.
      await this.finish(space, log, nowMs, timeout).catch(() => undefined);
      return true;
    });
  }

  /** Moves the log's writes to their documents, unless another process is faster. Answers whether it had any. */
  private async finish(space: string, log: DocumentWrite, nowMs: number, timeout: Timeout): Promise<boolean> {
    const pending = pendingIn(log.text, nowMs);
    if (pending.length === 0) return false;
    for (const chunk of [...this.chunksOf(pending), [logOf(nowMs, [])]])
      if (!(await this.documents.write(space, chunk, timeout, log))) break;
    return true;
  }

  /** At least one. Each leaves room for the log. */
  private chunksOf<T>(items: readonly T[]): T[][] {
    const size = this.maxRows - 1;
    const length = Math.max(1, Math.ceil(items.length / size));
    return Array.from({ length }, (_, i) => items.slice(i * size, (i + 1) * size));
  }
}

/** `attempt` answers nothing if another write came between its steps. */
async function untilUndisturbed<T>(attempt: () => Promise<T | undefined>): Promise<T> {
  for (let tries = 1; tries <= MOST_TRIES; tries++) {
    const result = await attempt();
    if (result !== undefined) return result;
    await sleep(platform.randomInt(tries * BACKOFF_STEP_MS));
  }
  throw new RateLimiterError('STORE_UNAVAILABLE', 'Other processes kept changing the documents first.');
}
