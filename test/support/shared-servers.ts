// One server of each kind serves a whole run. A suite that stops, freezes or configures a server, or reads its
// statistics, starts its own from scripts/.
import { once } from 'node:events';
import { get } from 'node:http';
import { text } from 'node:stream/consumers';
import { ensureProgram } from '../../scripts/programs';

ensureProgram('redis');
ensureProgram('postgres');

interface Database {
  url: string;
  host: string;
  port: number;
}

async function ask(server: string) {
  const [response] = await once(
    get(`${process.env.SHARED_SERVERS_URL}/${server}`, { agent: false }),
    'response',
  );
  const body = await text(response);
  if (response.statusCode !== 200) throw new Error(body);
  return JSON.parse(body);
}

/** An empty database that no other caller gets. Empty it with FLUSHDB, never FLUSHALL. */
export const redisDatabase = (): Promise<Database & { db: number }> => ask('redis');

/** An empty database that no other caller gets. */
export const postgresDatabase = (): Promise<Database & { database: string }> => ask('postgres');

/** An empty database that no other caller gets. Reach it through databases.ts, which installs the server. */
export const sharedDatabase = (server: 'mariadb' | 'mysql' | 'mongodb'): Promise<Database> => ask(server);
