import { mongoStore } from 'rate-limiter-kit/mongodb';
import { Failure } from '../failure';
import { type LastingStore, loadDriver } from './connection';
import { parseDatabaseUrl } from './database-url';

export async function openMongodb(url: string, collection: string): Promise<LastingStore> {
  const { location, user, hasPassword } = parseDatabaseUrl(url, 'MongoDB', ['mongodb', 'mongodb+srv']);
  const mongodb = await loadDriver(
    () => import('mongodb'),
    '--mongodb needs the mongodb package. Install it with: npm install mongodb',
  );
  const password = hasPassword ? undefined : process.env.MONGODB_PASSWORD;
  try {
    const auth = user && password ? { auth: { username: decodeURIComponent(user), password } } : {};
    const client = new mongodb.MongoClient(url, auth);
    return { store: mongoStore({ db: client.db(), collection }), close: () => client.close() };
  } catch (error) {
    throw new Failure(`Cannot use MongoDB at ${location}: ${(error as Error).message}`);
  }
}
