import { createPool } from 'mysql2/promise';
import { createLimiter } from 'rate-limiter-kit';
import { mysqlStore } from 'rate-limiter-kit/mysql';
import type { StoreRow } from 'rate-limiter-kit/store';
import { sleep } from '../../packages/core/src/platform/platform';
import { MysqlBackend } from '../../packages/sql/src/mysql/backend';
import { TcpProxy } from '../../scripts/tcp-proxy';
import { mariadb, mysql } from '../support/databases';
import { allowOutage } from '../support/outages';
import { until } from '../support/until';
import { afterTest, newTable } from './rig';

describe.each([mariadb(), mysql()])('$name', (database) => {
  let shared: { url: string; port: number };
  beforeAll(async () => void (shared = await database.shared()), 120_000);

  function open(table: string, port = shared.port) {
    const pool = createPool(shared.url.replace(`:${shared.port}`, `:${port}`));
    afterTest(() => pool.end().catch(() => undefined));
    const backend = new MysqlBackend(pool.pool as never, table);
    /** Adds one to a row, and answers the sum. */
    async function add(onRead = () => undefined as unknown, signal = new AbortController().signal) {
      let n = 0;
      const change = ([row]: readonly StoreRow[]) => (
        onRead(),
        [{ id: 'a', expiresAt: 1, blockedUntil: 0, n: (n = Number(row?.n ?? 0) + 1) }]
      );
      return (await backend.transact(['a'], change, { signal, readOnly: false })) === 'done' ? n : 'conflict';
    }
    return { pool, add };
  }

  async function distant(table: string) {
    const proxy = await TcpProxy.start(shared.port);
    const opened = open(table, proxy.port);
    afterTest(() => proxy.stop());
    await opened.add();
    proxy.latencyMs = 20;
    return { ...opened, proxy };
  }

  test('a distant process gets its turn at a key that a near one keeps busy', async () => {
    const table = newTable();
    const [far, near] = [await distant(table), open(table)];
    let [busy, added] = [true, 0];
    const traffic = (async () => {
      while (busy) if ((await near.add()) !== 'conflict') added++;
    })();
    const results = [await far.add(), await far.add()];
    busy = false;
    await traffic;
    expect(results).not.toContain('conflict');
    expect(await near.add()).toBe(added + 4);
  });

  test('a process that falls silent with rows locked soon loses them, and has written nothing', async () => {
    const table = newTable();
    const [far, near] = [await distant(table), open(table)];
    let reads = 0;
    const stuck = far.add(() => {
      // It loses the race, and so takes the lock.
      if (++reads === 1) return void ((far.proxy.latencyMs = 200), near.add());
      far.proxy.dropReplies = true;
    });
    await until(() => reads === 2);
    let sum: unknown;
    await until(async () => (sum = await near.add()) !== 'conflict');
    expect([sum, await stuck]).toEqual([3, 'conflict']);
  });

  test.each(['SELECT * FROM ?? FOR UPDATE', 'LOCK TABLES ?? READ'])(
    'a lasting %s is no outage, and gives no second quota',
    async (statement) => {
      allowOutage();
      const table = newTable();
      const { pool } = open(table);
      const limiter = createLimiter({ limit: 5, window: '1h', store: mysqlStore({ pool, table }) });
      afterTest(() => limiter.close());
      await limiter.consume('k');
      const holder = await pool.getConnection();
      afterTest(() => holder.destroy());
      await holder.query('START TRANSACTION');
      await holder.query(statement, [table]);
      const decisions = await Promise.all(
        [0, 700, 1400].map((ms) => sleep(ms).then(() => limiter.consume('k'))),
      );
      holder.destroy();
      for (const decision of decisions) expect(decision).toMatchObject({ allowed: false, degraded: false });
      expect(limiter.stats().healthy).toBe(true);
      expect(await limiter.consume('k')).toMatchObject({ remaining: 3, degraded: false });
    },
  );

  test('calls that give up on a locked row do not pile up in the server', async () => {
    const table = newTable();
    const { pool, add } = open(table);
    await add();
    const holder = await pool.getConnection();
    await holder.query('START TRANSACTION');
    await holder.query(`SELECT * FROM ${table} FOR UPDATE`);
    for (let i = 0; i < 4; i++) {
      const abort = new AbortController();
      await expect(add(() => sleep(50).then(() => abort.abort()), abort.signal)).rejects.toThrow();
    }
    const waiting = `SELECT 1 FROM information_schema.processlist WHERE db = DATABASE() AND info LIKE 'INSERT%'`;
    await until(async () => ((await holder.query(waiting))[0] as unknown[]).length <= 1);
    holder.destroy();
  });
});
