import type { Db, MongoClient, MongoClientOptions } from 'mongodb';
import type { Store } from 'rate-limiter-core';
import { mongoStore } from 'rate-limiter-kit/mongodb';
import { StoreAdmin } from 'rate-limiter-limiter/admin';
import { HEADER } from 'rate-limiter-mongodb/documents';
import { Failure, UsageError } from '../failure';
import {
  isStoreFault,
  type LastingStore,
  loadDriver,
  StoreFault,
  storeFault,
  TIMEOUT_MS,
  type Work,
} from './connection';
import { parseDatabaseUrl } from './database-url';

const TIMEOUTS = {
  serverSelectionTimeoutMS: TIMEOUT_MS,
  connectTimeoutMS: TIMEOUT_MS,
  socketTimeoutMS: TIMEOUT_MS,
};

function storeIn(db: Db, collection: string): Store {
  try {
    return mongoStore({ db, collection });
  } catch (error) {
    throw new UsageError((error as Error).message.replace(/^.*?"collection"/, '--collection'));
  }
}

/** A store would create a missing collection, and a typo would then look like an app with no clients. */
async function checkCollection(db: Db, name: string, work: Work): Promise<void> {
  const collection = db.collection<{ _id: string }>(name);
  if (await collection.findOne({ _id: HEADER._id, format: { $exists: true } }).catch(storeFault)) return;
  const isInUse = (await collection.findOne().catch(storeFault)) !== null;
  if (!isInUse && work.createsStore) return;
  throw new StoreFault(
    isInUse
      ? `The collection "${name}" holds something other than rate limits. Name the app's collection with --collection.`
      : `There is no collection "${name}". Name the app's collection with --collection. The app creates it on its first request.`,
  );
}

async function serverAt(
  url: string,
  options: MongoClientOptions,
): Promise<{ location: string; open(): Promise<MongoClient> }> {
  const { location, user, hasPassword } = parseDatabaseUrl(url, 'MongoDB', ['mongodb', 'mongodb+srv']);
  const mongodb = await loadDriver(
    () => import('mongodb'),
    '--mongodb needs the mongodb package. Install it with: npm install mongodb',
  );
  const password = hasPassword ? undefined : process.env.MONGODB_PASSWORD;
  const open = async (): Promise<MongoClient> => {
    const auth = user && password ? { auth: { username: decodeURIComponent(user), password } } : {};
    return new mongodb.MongoClient(url, { ...options, ...auth });
  };
  return { location, open };
}

export async function withMongodb(url: string, collection: string, work: Work): Promise<void> {
  const { location, open } = await serverAt(url, TIMEOUTS);
  let client: MongoClient | undefined;
  try {
    client = await open().catch(storeFault);
    const admin = new StoreAdmin(storeIn(client.db(), collection), TIMEOUT_MS);
    await checkCollection(client.db(), collection, work);
    await work({ name: 'MongoDB', scope: `in the collection "${collection}"`, admin });
  } catch (error) {
    throw isStoreFault(error) ? new Failure(`Cannot use MongoDB at ${location}: ${error.message}`) : error;
  } finally {
    await client?.close();
  }
}

export async function openMongodb(url: string, collection: string): Promise<LastingStore> {
  const { location, open } = await serverAt(url, {});
  const client = await open().catch(({ message }: Error) => {
    throw new Failure(`Cannot use MongoDB at ${location}: ${message}`);
  });
  return { store: storeIn(client.db(), collection), close: () => client.close() };
}
