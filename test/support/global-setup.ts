// Jest runs this before the integration suites. It keeps the servers that they share, and starts each when a file first
// asks for it. A file is in another process, so it asks over HTTP: see shared-servers.ts.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Client } from 'pg';
import { MongoServer } from '../../scripts/mongo-server';
import { type Flavor, MysqlServer } from '../../scripts/mysql-server';
import { PostgresServer } from '../../scripts/postgres-server';
import { RedisServer } from '../../scripts/redis-server';
import { installEarly } from './install-early';

const REDIS_DATABASES = 1024;

const servers = new Map<string, Promise<{ stop(): Promise<void> }>>();
let databases = 0;

function shared<Server extends { stop(): Promise<void> }>(name: string, start: () => Promise<Server>) {
  if (!servers.has(name)) servers.set(name, start());
  return servers.get(name) as Promise<Server>;
}

async function newRedisDatabase() {
  const { port } = await shared('redis', () => RedisServer.start([`databases ${REDIS_DATABASES}`]));
  const db = ++databases;
  if (db >= REDIS_DATABASES) throw new Error('The shared Redis has no database left.');
  return { url: `redis://127.0.0.1:${port}/${db}`, host: '127.0.0.1', port, db };
}

async function newPostgresDatabase() {
  const { port, url } = await shared('postgres', () => PostgresServer.start(['max_connections = 300']));
  const database = `test${++databases}`;
  const client = new Client(url);
  await client.connect();
  await client.query(`CREATE DATABASE ${database}`).finally(() => client.end());
  return { url: `postgres://postgres@127.0.0.1:${port}/${database}`, host: '127.0.0.1', port, database };
}

async function newMysqlDatabase(flavor: Flavor) {
  const server = await shared(flavor, () => MysqlServer.start(flavor));
  return { url: await server.createDatabase(`test${++databases}`), host: '127.0.0.1', port: server.port };
}

async function newMongoDatabase() {
  const { url, port } = await shared('mongodb', () => MongoServer.start());
  return { url: url.replace('/test', `/test${++databases}`), host: '127.0.0.1', port };
}

const NEW_DATABASE = {
  '/redis': newRedisDatabase,
  '/postgres': newPostgresDatabase,
  '/mariadb': () => newMysqlDatabase('mariadb'),
  '/mysql': () => newMysqlDatabase('mysql'),
  '/mongodb': newMongoDatabase,
};

export default async function globalSetup(config) {
  installEarly(config);
  const server = createServer((request, response) => {
    NEW_DATABASE[request.url]().then(
      (database) => response.end(JSON.stringify(database)),
      (error) => response.writeHead(500).end(error.message),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  process.env.SHARED_SERVERS_URL = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  globalThis.stopSharedServers = async () => {
    server.close().closeAllConnections();
    const started = [...servers.values()];
    // In watch mode, the next run finds this module as it was left.
    servers.clear();
    databases = 0;
    await Promise.allSettled(started.map(async (starting) => (await starting).stop()));
  };
}
