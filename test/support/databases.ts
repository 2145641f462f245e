// MySQL, MariaDB and MongoDB behind one face, for the suites that they share. Each client loads at its first use.
import type { Store } from 'rate-limiter-kit';
import { ensureProgram } from '../../scripts/programs';
import { sharedDatabase } from './shared-servers';

// Under Jest the driver cannot import `os`, and then never connects. This also serves the client that the command makes.
jest.mock('mongodb/lib/runtime_adapters', () => ({
  resolveRuntimeAdapters: async () => ({ os: jest.requireActual('node:os') }),
}));

const load = jest.requireActual;

export interface Client {
  store(name?: string, clock?: () => number): Store;
  /** The rows of a table or collection, read without the product. */
  rows(name?: string): Promise<{ expiresAt: number }[]>;
  drop(name: string): Promise<unknown>;
  /** Takes the only connection of a `single` client, until the result is called. */
  occupy(): Promise<() => unknown>;
  close(): Promise<unknown>;
}

export interface Server {
  url: string;
  port: number;
  freeze(): void;
  thaw(): void;
  kill(): Promise<void>;
  restart(): Promise<void>;
  stop(): Promise<void>;
}

export interface DatabaseKind {
  name: string;
  kind: 'mysql' | 'mongodb';
  /** A transaction's replies before that to its commit. */
  repliesBeforeCommit: number;
  /** An empty database on the server that the run shares. */
  shared(): ReturnType<typeof sharedDatabase>;
  start(): Promise<Server>;
  connect(url: string, options?: { single: boolean }): Client;
}

function mysqlKind(name: string, flavor: 'mysql' | 'mariadb'): DatabaseKind {
  ensureProgram(flavor);
  return {
    name,
    kind: 'mysql',
    // MySQL takes the lock timeout in a statement of its own.
    repliesBeforeCommit: flavor === 'mysql' ? 2 : 1,
    shared: () => sharedDatabase(flavor),
    start: () => load('../../scripts/mysql-server').MysqlServer.start(flavor),
    connect(uri, options) {
      const pool = load('mysql2/promise').createPool({ uri, connectionLimit: options?.single ? 1 : 10 });
      return {
        store: (table, clock) => load('rate-limiter-kit/mysql').mysqlStore({ pool, table, clock }),
        rows: async (table = 'rate_limits') =>
          (await pool.query('SELECT expires_at AS expiresAt, CAST(data AS CHAR) FROM ??', [table]))[0],
        drop: (table) => pool.query('DROP TABLE IF EXISTS ??', [table]),
        occupy: () => pool.getConnection().then((connection) => () => connection.release()),
        close: () => pool.end().catch(() => undefined),
      };
    },
  };
}

/** Call these at a file's top level, where an install counts against no timeout. Only MariaDB needs no conda. */
export const mariadb = () => mysqlKind('MariaDB', 'mariadb');
export const mysql = () => mysqlKind('MySQL', 'mysql');

export function mongodb(): DatabaseKind {
  ensureProgram('mongodb');
  return {
    name: 'MongoDB',
    kind: 'mongodb',
    repliesBeforeCommit: 2,
    shared: () => sharedDatabase('mongodb'),
    start: () => load('../../scripts/mongo-server').MongoServer.start(),
    connect(url, options) {
      const client = new (load('mongodb').MongoClient)(url, options?.single ? { maxPoolSize: 1 } : {});
      const db = client.db();
      return {
        store: (collection, clock) => load('rate-limiter-kit/mongodb').mongoStore({ db, collection, clock }),
        rows: (name = 'rate_limits') =>
          db
            .collection(name)
            .find({ expiresAt: { $exists: true } })
            .toArray(),
        drop: (name) => db.dropCollection(name),
        async occupy() {
          const busy = db.admin().command({ sleep: 1, millis: 1500, lock: 'none' });
          await new Promise((resolve) => client.once('connectionCheckedOut', resolve));
          return () => busy;
        },
        close: () => client.close(),
      };
    },
  };
}

export const allDatabases = () => [mariadb(), mysql(), mongodb()];
