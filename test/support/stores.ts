import { memory, plain, usePostgres, useRedis, useSqlite } from './store-kinds';

export { memory, type StoreUnderTest } from './store-kinds';

export const remoteStores = [useRedis(), usePostgres(), useSqlite(), plain];

/** Every store, for the short suites that each must pass. */
export const stores = [memory, ...remoteStores];
