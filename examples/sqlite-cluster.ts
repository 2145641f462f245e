// Workers of node:cluster that share one limit, which survives their restart.
// In your app: npx tsx sqlite-cluster.ts
// In a clone of this repository: npm run example:sqlite
import cluster, { type Worker } from 'node:cluster';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import express from 'express';
import { rateLimit } from 'rate-limiter-kit/express';
import { sqliteStore } from 'rate-limiter-kit/sqlite';

/** What each of your workers would run. */
function serve(file: string): void {
  const store = sqliteStore({ database: new Database(file) });
  const app = express();
  app.use((_req, res, next) => {
    res.set('X-Worker', `${cluster.worker!.id}`);
    next();
  });
  app.use(rateLimit({ limit: 5, window: '1m', store }));
  app.get('/', (_req, res) => void res.send('Hello!'));
  app.listen(0, '127.0.0.1');
}

function portOf(worker: Worker): Promise<number> {
  return new Promise((resolve, reject) => {
    worker.once('listening', ({ port }) => resolve(port));
    worker.once('exit', () => reject(new Error('A worker did not start.')));
  });
}

/** Starts two workers on one port, sends them four requests, and kills them. */
async function runWorkers(file: string): Promise<void> {
  const workers = [0, 1].map(() => cluster.fork({ LIMITS_FILE: file }));
  const exits = workers.map((worker) => once(worker, 'exit'));
  try {
    const [port] = await Promise.all(workers.map(portOf));
    for (let request = 0; request < 4; request++) {
      // Each new connection goes to the next worker.
      const { status, headers } = await fetch(`http://127.0.0.1:${port}/`, {
        headers: { connection: 'close' },
      });
      console.log(
        `Worker ${headers.get('x-worker')}: ${status}, ${headers.get('x-ratelimit-remaining')} left`,
      );
    }
  } finally {
    for (const worker of workers) worker.process.kill('SIGKILL');
    await Promise.all(exits);
  }
}

async function demonstrate(): Promise<void> {
  const directory = mkdtempSync(join(tmpdir(), 'limits-'));
  const file = join(directory, 'limits.db');
  try {
    console.log('Two workers share a limit of 5 requests a minute.');
    await runWorkers(file);
    console.log('Both are killed, and two new ones continue from their count.');
    await runWorkers(file);
  } finally {
    rmSync(directory, { recursive: true });
  }
}

if (cluster.isWorker) {
  serve(process.env.LIMITS_FILE!);
} else {
  demonstrate().catch((error: Error) => {
    console.error(error.message);
    process.exitCode = 1;
  });
}
