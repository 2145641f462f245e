import { memoryStore, type Store } from 'rate-limiter-kit';

export interface StoreUnderTest {
  name: string;
  /** A store that shares no counter with any made before it. */
  create(clock: () => number): Store;
}

/** Every file in test/stores runs over each entry. */
export const stores: StoreUnderTest[] = [{ name: 'memory', create: (clock) => memoryStore({ clock }) }];
