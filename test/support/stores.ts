import { allDatabases } from './databases';
import { matrix } from './matrix';
import { memory, plain, useDatabase, usePostgres, useRedis, useSqlite } from './store-kinds';

export { memory, type StoreUnderTest } from './store-kinds';

/** A wide file runs on MySQL, MariaDB and MongoDB too, in the slow command. */
export const remoteStores = matrix(
  () => [useRedis(), usePostgres(), useSqlite(), plain],
  () => allDatabases().map(useDatabase),
)();

/** Every store, for the short suites that each must pass. */
export const stores = matrix([memory, ...remoteStores], remoteStores);
