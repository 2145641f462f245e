import * as z from 'zod/mini';
import type { Store } from 'rate-limiter-core';
import { callback, fields, validate } from 'rate-limiter-core/options';
import type { StoreBackend } from './rows/backend';
import { storeOver } from './rows/define-store';

export type { StoreBackend, StoreRow } from './rows/backend';

type DefineStoreOptions = {
  /** Epoch milliseconds, for tests and replays. Default: the database's clock. */
  clock?: () => number;
};

const optionsSchema = fields({ clock: z.optional(callback<() => number>()) });

/** Makes a store of any database that can change several rows together. */
export function defineStore(backend: StoreBackend, options: DefineStoreOptions = {}): Store {
  const { clock } = validate(optionsSchema, options);
  return storeOver(backend, { kind: backend.name, client: backend, namespace: '', clock });
}
