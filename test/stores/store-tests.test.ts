import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { Pool } from 'pg';
import { storeTests } from 'rate-limiter-kit/store/tests';
import { PostgresBackend } from '../../packages/sql/src/postgres/backend';
import { SqliteBackend } from '../../packages/sql/src/sqlite/backend';
import { postgresDatabase } from '../support/shared-servers';
import { useManualBackend } from '../support/store-kinds';

// Both tables have a column for each field, and take only the store's own ids.
const options = { fixedSchema: true };

describe('PostgreSQL', () => {
  let pool: Pool;
  beforeAll(async () => void (pool = new Pool({ connectionString: (await postgresDatabase()).url })));
  afterAll(() => pool.end());
  for (const { name, run } of storeTests(() => new PostgresBackend(pool as never, 'rate_limits'), options))
    test(name, run);
});

describe('SQLite', () => {
  const database = new Database(':memory:');
  afterAll(() => database.close());
  const connect = () => new SqliteBackend(database as never, 'rate_limits', Date.now, () => {});
  for (const { name, run } of storeTests(connect, options)) test(name, run);
});

describe("the manual's backend", () => {
  const { connector } = useManualBackend();
  let connect: ReturnType<typeof connector>;
  beforeAll(() => void (connect = connector()));
  for (const { name, run } of storeTests(() => connect())) test(name, run);
});

test('the kit runs under node:test', () => {
  const program = `
    const { test } = require('node:test');
    const { storeTests } = require('rate-limiter-kit/store/tests');
    const { database } = require('./packages/store-tests/test/backends');
    for (const { name, run } of storeTests(database())) test(name, run);`;
  const flags = ['--require', 'tsx/cjs', '--test-reporter=tap', '--eval', program];
  const report = execFileSync(process.execPath, flags, { cwd: join(__dirname, '../..'), encoding: 'utf8' });
  expect(report).toContain(`# pass ${storeTests(() => undefined as never).length}\n# fail 0`);
});
