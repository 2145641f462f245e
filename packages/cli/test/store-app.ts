import { createLimiter, type Limiter, type Rule, type Store } from 'rate-limiter-kit';
import { sqliteStore } from 'rate-limiter-kit/sqlite';
import { rateLimiter } from './command-line';
import { scratchFolder } from './scratch';
import { Database } from './sqlite-driver';

export interface Backend {
  flags(): string[];
  /** `namespace` is a prefix or a table. */
  store(namespace?: string): Store;
  /** Everything that is stored in the default namespace, read without the product. */
  contents(): Promise<string[]>;
}

/** Has the store create its table, as an app's first request does. */
export async function createTable(store: Store) {
  const limiter = createLimiter({ limit: 1, window: '1h', store, storeTimeout: '5s' });
  await limiter.reset('nobody');
  await limiter.close();
}

/** A table for a test that does not use the default. */
export const OTHER_TABLE = 'Other-app';
export const EMPTY_TABLES = `DELETE FROM rate_limits; DROP TABLE IF EXISTS "${OTHER_TABLE}"`;
// An emptied row stays until it is swept.
export const LIVE_ROWS = 'SELECT * FROM rate_limits WHERE expires_at > 0';

export function sqlite(): Backend {
  let database: Database;
  afterAll(() => database.close());
  const file = scratchFolder()('', 'limits.db');
  beforeAll(() => createTable(sqliteStore({ database: (database = new Database(file)) })));
  beforeEach(() => void database.exec(EMPTY_TABLES));
  return {
    flags: () => ['--sqlite', file],
    store: (table) => sqliteStore({ database, table }),
    contents: async () =>
      database
        .prepare(LIVE_ROWS)
        .all()
        .map((row) => JSON.stringify(row)),
  };
}

/** Limiters that stand for the app, and the command, aimed at their store. */
export function storeApp({ flags, store, contents }: Backend) {
  const limiters: Limiter[] = [];
  afterEach(() => Promise.all(limiters.splice(0).map((limiter) => limiter.close())));
  return {
    contents,
    keys: (...args: string[]) => rateLimiter(['keys', ...args, ...flags()]),
    app(
      rules: Rule[],
      {
        namespace,
        ...options
      }: { namespace?: string; ipv6Subnet?: number; hashKeys?: boolean; overrides?: boolean } = {},
    ) {
      const limiter = createLimiter({ rules, store: store(namespace), storeTimeout: '5s', ...options });
      limiters.push(limiter);
      return limiter;
    },
  };
}

export const cells = (table: string) =>
  table
    .trimEnd()
    .split('\n')
    .slice(1)
    .map((line) => line.split(/ {2,}/));
export const remaining = async (limiter: Limiter, request: object) =>
  (
    await limiter.peek(request, { cost: Object.fromEntries(limiter.rules.map(({ name }) => [name, 0])) })
  ).results.map((result) => result.remaining);
