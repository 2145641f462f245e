// Two server processes that share one limit.
// In your app, where it creates a table in the database: POSTGRES_URL=postgres://... npx tsx postgres-shared.ts
// In a clone of this repository, where it can start a PostgreSQL of its own: npm run example:postgres
import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import express from 'express';
import { Pool } from 'pg';
import { rateLimit } from 'rate-limiter-kit/express';
import { postgresStore } from 'rate-limiter-kit/postgres';

/** What each of your servers would run. */
function serve(connectionString: string): void {
  const pool = new Pool({ connectionString });
  // Without a listener, an idle connection that breaks would end the process.
  pool.on('error', (error) => console.error(`Lost a connection to PostgreSQL: ${error.message}`));

  const app = express();
  // The first request has to connect and to create the table, so it is given time for that.
  app.use(rateLimit({ limit: 5, window: '1m', store: postgresStore({ pool }) }));
  app.get('/', (_req, res) => void res.send('Hello!'));

  const server = app.listen(0, '127.0.0.1', () => process.send!((server.address() as AddressInfo).port));
  process.on('disconnect', () => process.exit());
}

function urlOf(child: ChildProcess): Promise<string> {
  return new Promise((resolve, reject) => {
    child.once('message', (port) => resolve(`http://127.0.0.1:${Number(port)}/`));
    child.once('exit', () => reject(new Error('A server did not start.')));
  });
}

/** Only a clone of this repository has this script. */
async function startPostgres(): Promise<{ url: string; stop(): Promise<unknown> }> {
  const { PostgresServer } = await import('../scripts/postgres-server');
  return PostgresServer.start();
}

async function demonstrate(): Promise<void> {
  const postgres = process.env.POSTGRES_URL ? undefined : await startPostgres();
  const url = process.env.POSTGRES_URL || postgres!.url;
  const children = [0, 1].map(() => fork(process.argv[1]!, ['serve', url]));
  const exits = children.map((child) => once(child, 'exit'));
  try {
    const urls = await Promise.all(children.map(urlOf));
    console.log('Servers A and B share a limit of 5 requests a minute.');
    for (let request = 0; request < 8; request++) {
      const { status, headers } = await fetch(urls[request % 2]!);
      console.log(`${'AB'[request % 2]}: ${status}, ${headers.get('x-ratelimit-remaining')} left`);
    }
  } finally {
    for (const child of children) child.kill();
    await Promise.all(exits);
    await postgres?.stop();
  }
}

if (process.argv[2] === 'serve') {
  serve(process.argv[3]!);
} else {
  demonstrate().catch((error: Error) => {
    console.error(error.message);
    process.exitCode = 1;
  });
}
