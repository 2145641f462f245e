import assert from 'node:assert/strict';
import { STORES, type StoreSetup } from '../contenders/stores';
import { addresses } from '../harness/addresses';
import { retainedBytes } from '../harness/meters';
import { type Sample, serve } from '../harness/probe';

await serve<StoreSetup>(async (setup) => {
  // A first store loads the library, so that its code is not counted and what the second allocates up front is.
  await STORES[setup.store](setup);
  const keys = addresses(setup.keys);
  return async (): Promise<Sample> => {
    const beforeBytes = retainedBytes();
    const hit = await STORES[setup.store](setup);
    for (const key of keys) await hit(key);
    const bytes = (retainedBytes() - beforeBytes) / keys.length;
    for (let index = 0; index < keys.length; index += 100) {
      assert.equal(await hit(keys[index]!), 2, `${setup.store} forgot a key.`);
    }
    return { bytes };
  };
});
