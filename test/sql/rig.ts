import { Client, Pool, type PoolConfig } from 'pg';
import { createLimiter, type LimiterOptions, type Store } from 'rate-limiter-kit';

const cleanUps: (() => unknown)[] = [];
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

/** The last one given runs first. */
export function afterTest(cleanUp: () => unknown) {
  cleanUps.push(cleanUp);
}

let tables = 0;
export const newTable = () => `test${tables++}`;

export function poolOn(connectionString: string, config: PoolConfig = {}) {
  const pool = new Pool({ connectionString, ...config }).on('error', () => undefined);
  afterTest(() => pool.end());
  return pool;
}

export async function clientOn(connectionString: string) {
  const client = new Client({ connectionString }).on('error', () => undefined);
  await client.connect();
  afterTest(() => client.end());
  return client;
}

/** A patient limiter of 5 an hour, unless `options` say otherwise, with a record of its events. */
export function limiterIn(store: Store, options: object = {}) {
  const rule = 'rules' in options ? {} : { limit: 5, window: '1h' };
  const limiter = createLimiter({ ...rule, store, storeTimeout: '20s', ...options } as LimiterOptions);
  afterTest(() => limiter.close());
  const events: string[] = [];
  const messages: string[] = [];
  limiter.on('storeError', ({ message }) => void (events.push('storeError'), messages.push(message)));
  limiter.on('storeRecovered', () => void events.push('storeRecovered'));
  limiter.on('warning', ({ code, message }) => void (events.push(code), messages.push(message)));
  return { limiter, events, messages };
}
