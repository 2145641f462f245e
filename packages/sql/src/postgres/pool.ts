import { platform } from 'rate-limiter-core/platform';

export interface Result {
  readonly rows: (string | null)[][];
  readonly rowCount: number | null;
}

interface Query {
  readonly text: string;
  readonly rowMode: 'array';
  readonly types: { getTypeParser(): (text: string) => string };
}

interface Client {
  /** What the other end gave as its process id. A pooler makes one up. It is private, and a test fails if it moves. */
  readonly processID?: number;
  /** Several statements in one text give a result each. */
  query(query: Query): Promise<Result | Result[]>;
  release(destroy?: boolean): void;
  on(event: 'error', listener: (error: Error) => void): unknown;
  off(event: 'error', listener: (error: Error) => void): unknown;
}

export interface Pool {
  readonly idleCount: number;
  readonly waitingCount: number;
  readonly options?: { max?: number; password?: unknown; onConnect?: unknown; verify?: unknown };
  connect(callback: (error: Error | undefined, client: Client) => void): void;
  listeners?(event: 'connect'): (() => void)[];
  on(event: 'connect' | 'error', listener: () => void): unknown;
  end(): Promise<void>;
}

export interface Loan {
  readonly client: Client;
  /** Why the connection broke, if it did. */
  broken: Error | undefined;
  /** Gives the connection back for reuse. */
  release(): void;
}

/** After this long a connection attempt is taken to be lost. It doubles with each one that is still out. */
const LOST_AFTER_MS = 3000;
const AS_TEXT: Query['types'] = { getTypeParser: () => (text) => text };

/** Rows come as lists of text, whatever parsers or column names the app has set up. */
export async function query(client: Client, statements: readonly string[]): Promise<Result[]> {
  return [await client.query({ text: statements.join(';\n'), rowMode: 'array', types: AS_TEXT })].flat();
}

/** How many connections the store may tie up in waits. The rest are for its other calls, and for the app. */
export function spareConnections(pool: Pool): number {
  return Math.floor((pool.options?.max ?? 0) / 2);
}

/**
 * With no listener, the error of a connection that breaks between two queries would end the process. That error can come
 * in the same read as the connection's greeting, and so before a promise of the connection would resolve.
 */
function borrow(pool: Pool): Promise<Loan> {
  return new Promise((resolve, reject) =>
    pool.connect((error, client) => {
      if (error) return reject(error);
      const onError = (cause: Error): void => void (loan.broken ??= cause);
      const release = (): void => {
        client.off('error', onError);
        client.release();
      };
      const loan: Loan = { client, broken: undefined, release };
      client.on('error', onError);
      resolve(loan);
    }),
  );
}

/** The search path that the pool's hooks give a new connection, if it has hooks. A copy of the pool makes one. */
export async function hookedSearchPath(pool: Pool): Promise<string | undefined> {
  const { options = {} } = pool;
  const hooks = pool.listeners?.('connect') ?? [];
  if (hooks.length === 0 && !options.onConnect && !options.verify) return undefined;
  // The password is not enumerable.
  const copy = new (pool.constructor as new (options: object) => Pool)({
    ...options,
    password: options.password,
  });
  copy.on('error', () => undefined);
  for (const hook of hooks) copy.on('connect', hook);
  const { client } = await borrow(copy);
  try {
    return (await query(client, ['SHOW search_path']))[0]!.rows[0]![0]!;
  } finally {
    client.release(true);
    void copy.end();
  }
}

interface Request {
  readonly loan: Promise<Loan>;
  readonly sinceMs: number;
  wanted: boolean;
}

/** A pool's queue has no bound and cannot be left, so an attempt takes over the place of one that gave up. */
export class Borrower {
  /** Oldest first. */
  private readonly requests = new Set<Request>();

  constructor(private readonly pool: Pool) {}

  get waiting(): boolean {
    return this.requests.size > 0;
  }

  async borrow(aborted: Promise<never>): Promise<Loan> {
    const request = this.abandoned() ?? this.request();
    request.wanted = true;
    try {
      return await Promise.race([request.loan, aborted]);
    } finally {
      request.wanted = false;
    }
  }

  /** By default `pg` waits for ever for a server's greeting, and that must not keep us from a server that is back. */
  private abandoned(): Request | undefined {
    const unwanted = [...this.requests].filter(({ wanted }) => !wanted);
    const latest = unwanted.at(-1);
    if (latest === undefined || this.pool.waitingCount > 0) return latest;
    const lost = platform.clock.nowMs() - latest.sinceMs > LOST_AFTER_MS * 2 ** (unwanted.length - 1);
    return this.pool.idleCount > 0 || (lost && unwanted.length <= spareConnections(this.pool))
      ? undefined
      : latest;
  }

  private request(): Request {
    const request = { loan: borrow(this.pool), sinceMs: platform.clock.nowMs(), wanted: true };
    this.requests.add(request);
    request.loan.then(
      (loan) => {
        this.requests.delete(request);
        if (!request.wanted) loan.release();
      },
      () => this.requests.delete(request),
    );
    return request;
  }
}
