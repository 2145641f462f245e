import type { ExtendedBackend } from './extended-backend';
import { RowStore, type RowStoreSettings } from './store';

/** `defineStore` for a backend whose options have been checked. */
export function storeOver(backend: ExtendedBackend, settings: RowStoreSettings): RowStore {
  return new RowStore(backend, settings);
}
