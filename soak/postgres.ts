// One PostgreSQL server. The limiters reach it through a proxy.
import { setTimeout as sleep } from 'node:timers/promises';
import { Pool } from 'pg';
import { PostgresServer } from '../scripts/postgres-server';
import { TcpProxy } from '../scripts/tcp-proxy';
import { OVERDUE_MS, type Servers } from './servers';
import { TABLE } from './store-client';

// A row that was only locked, and never charged, has no time of expiry to be late for.
const SCAN = `
  SELECT count(*)::int AS count, coalesce((array_agg(rule || '/' || key) FILTER (
    WHERE expires_at BETWEEN 1 AND extract(epoch FROM now()) * 1000 - ${OVERDUE_MS}))[1:10], '{}') AS "withoutExpiry"
  FROM ${TABLE}`;
const DISCONNECT_EVERY_MS = 50;
const OWN_NAME = 'soak';
const DISCONNECT = `
  SELECT pg_terminate_backend(pid) FROM pg_stat_activity
  WHERE backend_type = 'client backend' AND application_name <> '${OWN_NAME}'`;

export async function startPostgres(): Promise<Servers> {
  const server = await PostgresServer.start();
  const proxy = await TcpProxy.start(server.port);
  const pool = new Pool({ connectionString: server.url, application_name: OWN_NAME }).on(
    'error',
    () => undefined,
  );
  const url = new URL(server.url);
  url.port = `${proxy.port}`;
  return {
    access: { postgresUrl: url.href },
    proxies: [proxy],
    faults: {
      async kill(lengthMs): Promise<void> {
        await server.kill();
        await sleep(lengthMs);
        await server.restart();
      },
      async freeze(lengthMs): Promise<void> {
        server.freeze();
        await sleep(lengthMs);
        server.thaw();
      },
      // In the store's own order, or this transaction could deadlock with the store's.
      lock: (lengthMs) =>
        pool.query(`SELECT FROM ${TABLE} ORDER BY id FOR UPDATE; SELECT pg_sleep(${lengthMs / 1000})`),
      async disconnect(lengthMs): Promise<void> {
        for (const endMs = Date.now() + lengthMs; Date.now() < endMs; await sleep(DISCONNECT_EVERY_MS))
          await pool.query(DISCONNECT);
      },
    },
    scan: async () => (await pool.query<Awaited<ReturnType<Servers['scan']>>>(SCAN)).rows[0]!,
    async stop(): Promise<void> {
      await Promise.all([pool.end(), proxy.stop(), server.stop()]);
    },
  };
}
