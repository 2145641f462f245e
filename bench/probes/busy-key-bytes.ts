import assert from 'node:assert/strict';
import { ourStore, type StoreSetup } from '../contenders/stores';
import { addresses } from '../harness/addresses';
import { retainedBytes } from '../harness/meters';
import { type Sample, serve } from '../harness/probe';

// Every key spends its whole limit, spread evenly over one window.
await serve<StoreSetup>(async (setup) => {
  let nowMs = Date.UTC(2030, 0, 1);
  const hit = await ourStore(setup, () => nowMs);
  const keys = addresses(setup.keys);
  return async (): Promise<Sample> => {
    const beforeBytes = retainedBytes();
    for (let pass = 0; pass < setup.limit; pass++) {
      nowMs += Math.floor(setup.windowMs / setup.limit);
      for (const key of keys) assert(hit(key) !== Infinity, 'A hit within the limit was refused.');
    }
    const bytes = (retainedBytes() - beforeBytes) / keys.length;
    assert((await hit(keys[0]!)) > 1, 'The store forgot a key.');
    return { bytes };
  };
});
