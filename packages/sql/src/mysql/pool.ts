export interface Query {
  readonly sql: string;
  readonly values: [];
  readonly rowsAsArray: true;
  readonly nestTables: false;
  typeCast(field: { buffer(): Buffer | null }): string | undefined;
}

export interface Connection {
  query(query: Query, callback: (error: Error | null, result: unknown) => void): unknown;
  release(): void;
  destroy(): void;
}

/** A callback pool. A promise pool wraps one. */
export interface Pool {
  readonly config: { readonly connectionConfig: { readonly database?: string } };
  getConnection(callback: (error: Error | null, connection: Connection) => void): void;
}

/** Answers nothing for a single connection, a cluster of pools or anything else. */
export function callbackPoolOf(given: unknown): Pool | undefined {
  const pool = ((given as { pool?: unknown } | undefined)?.pool ?? given) as Partial<Pool> | undefined;
  return typeof pool?.getConnection === 'function' && pool.config?.connectionConfig
    ? (pool as Pool)
    : undefined;
}

interface Request {
  readonly connection: Promise<Connection>;
  wanted: boolean;
}

/** A pool's queue has no bound and cannot be left, so a call takes over the place of one that gave up. */
export class Borrower {
  private readonly requests = new Set<Request>();

  constructor(private readonly pool: Pool) {}

  get waiting(): boolean {
    return this.requests.size > 0;
  }

  async borrow(aborted: Promise<never>): Promise<Connection> {
    const request = [...this.requests].find(({ wanted }) => !wanted) ?? this.request();
    request.wanted = true;
    try {
      return await Promise.race([request.connection, aborted]);
    } catch (error) {
      request.wanted = false;
      // It may have arrived together with the abort.
      if (!this.requests.has(request))
        request.connection.then(
          (late) => late.release(),
          () => undefined,
        );
      throw error;
    }
  }

  private request(): Request {
    const connection = new Promise<Connection>((resolve, reject) =>
      this.pool.getConnection((error, given) => (error ? reject(error) : resolve(given))),
    );
    const request = { connection, wanted: true };
    this.requests.add(request);
    connection.then(
      (given) => {
        this.requests.delete(request);
        if (!request.wanted) given.release();
      },
      () => this.requests.delete(request),
    );
    return request;
  }
}
