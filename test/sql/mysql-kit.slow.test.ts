import { createPool, type Pool } from 'mysql2';
import { storeTests } from 'rate-limiter-kit/store/tests';
import { MysqlBackend } from '../../packages/sql/src/mysql/backend';
import { mariadb, mysql } from '../support/databases';

describe.each([mariadb(), mysql()])('$name', ({ shared }) => {
  let pool: Pool;
  beforeAll(async () => void (pool = createPool((await shared()).url)), 120_000);
  afterAll(() => pool.promise().end());
  for (const { name, run } of storeTests(() => new MysqlBackend(pool as never, 'rate_limits')))
    test(name, run);
});
