// Jest runs this before the integration suites. It keeps the servers that they share, and starts each when a file first
// asks for it. A file is in another process, so it asks over HTTP: see shared-servers.ts.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Client } from 'pg';
import { PostgresServer } from '../../scripts/postgres-server';
import { RedisServer } from '../../scripts/redis-server';
import { installEarly } from './install-early';

const REDIS_DATABASES = 1024;

let redis: Promise<RedisServer> | undefined;
let postgres: Promise<PostgresServer> | undefined;
let databases = 0;

async function newRedisDatabase() {
  const { port } = await (redis ??= RedisServer.start([`databases ${REDIS_DATABASES}`]));
  const db = ++databases;
  if (db >= REDIS_DATABASES) throw new Error('The shared Redis has no database left.');
  return { url: `redis://127.0.0.1:${port}/${db}`, host: '127.0.0.1', port, db };
}

async function newPostgresDatabase() {
  const { port, url } = await (postgres ??= PostgresServer.start(['max_connections = 300']));
  const database = `test${++databases}`;
  const client = new Client(url);
  await client.connect();
  await client.query(`CREATE DATABASE ${database}`).finally(() => client.end());
  return { url: `postgres://postgres@127.0.0.1:${port}/${database}`, host: '127.0.0.1', port, database };
}

export default async function globalSetup(config) {
  installEarly(config);
  const server = createServer((request, response) => {
    (request.url === '/redis' ? newRedisDatabase() : newPostgresDatabase()).then(
      (database) => response.end(JSON.stringify(database)),
      (error) => response.writeHead(500).end(error.message),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  process.env.SHARED_SERVERS_URL = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  globalThis.stopSharedServers = async () => {
    server.close().closeAllConnections();
    const started = [redis, postgres];
    // In watch mode, the next run finds this module as it was left.
    [redis, postgres, databases] = [undefined, undefined, 0];
    await Promise.allSettled(started.map(async (starting) => (await starting)?.stop()));
  };
}
