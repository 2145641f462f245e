import {
  type Documents,
  type DocumentTexts,
  type DocumentWrite,
  silenceMsOf,
  type Timeout,
  toError,
} from 'rate-limiter-core';
import { platform } from 'rate-limiter-core/platform';
import { TimeoutError } from 'rate-limiter-store';
import type { RedisContext } from './context';
import { DOCUMENTS_SCRIPT } from './scripts';

// Calls to a frozen server wait in the client's memory. So after a few timeouts in a row, calls go out only rarely, until
// the client is done with any of them or has been replaced.
const MOST_TIMEOUTS = 8;
const RETRY_MS = 10_000;

/** Each document is a string key. Its space is the hash tag. */
export class RedisDocuments implements Documents {
  private timeouts = 0;
  private sentMs = 0;
  private generation = 0;

  constructor(private readonly redis: RedisContext) {}

  async read(space: string, names: readonly string[], timeout: Timeout): Promise<DocumentTexts> {
    const [serverMs, ...texts] = (await this.run(space, names, ['read'], timeout)) as unknown[];
    return {
      texts: texts.map((text) => String(text) || undefined),
      nowMs: this.redis.now() ?? Number(serverMs),
    };
  }

  async write(
    space: string,
    writes: readonly DocumentWrite[],
    timeout: Timeout,
    expected?: Pick<DocumentWrite, 'name' | 'text'>,
  ): Promise<boolean> {
    const names = writes.map(({ name }) => name);
    const values = writes.flatMap(({ text = '', lifeMs = '' }) => [text, `${lifeMs}`]);
    const written =
      expected === undefined
        ? this.run(space, names, ['write', ...values], timeout)
        : this.run(space, [...names, expected.name], ['swap', ...values, expected.text ?? ''], timeout);
    return Number(await written) === 1;
  }

  private async run(
    space: string,
    names: readonly string[],
    args: string[],
    timeout: Timeout,
  ): Promise<unknown> {
    const { redis } = this;
    const keys = names.map((name) => redis.layout.documentKey(space, name));
    try {
      await redis.scripts.connected(timeout);
      const { generation } = redis.connection;
      if (generation !== this.generation) [this.generation, this.timeouts] = [generation, 0];
      if (this.timeouts >= MOST_TIMEOUTS && platform.clock.nowMs() - this.sentMs < RETRY_MS)
        throw new TimeoutError('Redis', silenceMsOf(timeout));
      this.sentMs = platform.clock.nowMs();
      return await redis.scripts.run(DOCUMENTS_SCRIPT, { keys, args }, timeout, () => (this.timeouts = 0));
    } catch (error) {
      if (error instanceof TimeoutError) this.timeouts++;
      throw redis.unavailable(toError(error));
    }
  }
}
