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

/** A rule's row, that of its estimates in flight, and a marker. */
const LEAST_ROWS = 3;

const optionsSchema = fields({ clock: z.optional(callback<() => number>()) });

// A backend may have fields of its own, so no name is unknown.
const backendSchema = z.object({
  backend: z.object(
    {
      name: z.custom(
        (name) => typeof name === 'string' && name !== '',
        "must be the database's name, for messages",
      ),
      maxRows: z.optional(
        z.custom(
          (most) => Number.isSafeInteger(most) && (most as number) >= LEAST_ROWS,
          `must be a whole number of at least ${LEAST_ROWS}, because one rule may need that many rows together. Leave it out if there is no limit`,
        ),
      ),
      transact: callback(),
      list: callback(),
      deleteExpired: z.optional(callback()),
      adviceOn: z.optional(callback()),
    },
    'must be an object with a name, transact() and list()',
  ),
});

/** Makes a store of any database that can change several rows together. */
export function defineStore(backend: StoreBackend, options: DefineStoreOptions = {}): Store {
  validate(backendSchema, { backend });
  const { clock } = validate(optionsSchema, options);
  return storeOver(backend, {
    kind: backend.name,
    client: backend,
    namespace: '',
    clock,
    isUsersOwn: true,
  });
}
