import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { createLimiter } from 'rate-limiter-kit';
import { sqliteStore } from 'rate-limiter-kit/sqlite';
import { simulatePlatform } from '../support/simulated-platform';

let directory: string;
let files = 0;
const closers: (() => unknown)[] = [];

beforeAll(() => void (directory = mkdtempSync(join(tmpdir(), 'sqlite-'))));
afterAll(() => rmSync(directory, { recursive: true }));
afterEach(async () => {
  for (const close of closers.splice(0).reverse()) await close();
});

/** No real time passes for the rest of the test. */
export const simulate = () => void closers.push(simulatePlatform());

export const newPath = () => join(directory, `${files++}.db`);

/** A connection that is closed after the test. */
export function connect(path: string, options: Database.Options = {}) {
  const database = new Database(path, options);
  closers.push(() => database.open && database.close());
  return database;
}

/** A limiter of 10 an hour, with a record of its events. */
export function limiterOn(database, { clock = undefined as (() => number) | undefined, ...options } = {}) {
  const store = sqliteStore({ database, clock });
  const limiter = createLimiter({ limit: 10, window: '1h', store, storeTimeout: 5000, ...options });
  const events: string[] = [];
  limiter.on('storeError', ({ message }) => events.push(message));
  limiter.on('storeRecovered', () => events.push('recovered'));
  limiter.on('warning', ({ code, message }) => events.push(`${code}: ${message}`));
  closers.push(() => limiter.close());
  return { limiter, events };
}
