import { toError } from 'rate-limiter-core';
import { platform } from 'rate-limiter-core/platform';
import { Operations } from './operations';
import { decode, encode, type Envelope, type Message, PROTOCOL, REPLY_HEADER } from './protocol';
import type { ObjectState } from './runtime';
import { Sweeper } from './sweeper';
import { Table } from './table';

const NOT_SQLITE =
  'RateLimitObject needs SQLite storage. In the wrangler configuration, list it under "new_sqlite_classes", not ' +
  '"new_classes". A class that is already deployed cannot change, so export it under a new name.';

function hasSqlite({ storage }: ObjectState): boolean {
  try {
    storage.sql.exec('SELECT 1');
    return true;
  } catch {
    return false;
  }
}

/** The Durable Object that holds the counts. Export it from the Worker's main module. */
export class RateLimitObject {
  readonly #state: ObjectState;
  readonly #sweeper: Sweeper;
  readonly #operations: Operations;

  /** Only the runtime calls this. */
  constructor(state: object, _env?: unknown) {
    this.#state = state as ObjectState;
    const table = new Table(this.#state.storage);
    this.#sweeper = new Sweeper(this.#state, table);
    this.#operations = new Operations(table, this.#sweeper);
  }

  /** The runtime holds the response back until the writes are durable. */
  async fetch(request: Request): Promise<Response> {
    const message = decode(await request.text()) as Message;
    return new Response(encode(await this.#answer(message, platform.epochMs())), {
      headers: { [REPLY_HEADER]: '1' },
    });
  }

  alarm(): Promise<void> {
    return this.#sweeper.sweep();
  }

  async #answer(
    { protocol, operation, question, deadlineMs }: Message,
    nowMs: number,
  ): Promise<Envelope<unknown>> {
    if (protocol !== PROTOCOL)
      return {
        nowMs,
        error: 'The Worker and RateLimitObject run different releases of the package. Deploy both.',
      };
    if (nowMs >= deadlineMs) return { nowMs, late: true };
    try {
      // Each question is of its operation's kind.
      return { nowMs, reply: await this.#operations[operation](question as never, nowMs) };
    } catch (error) {
      return { nowMs, error: hasSqlite(this.#state) ? toError(error).message : NOT_SQLITE };
    }
  }
}
