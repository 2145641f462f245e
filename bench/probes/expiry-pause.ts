import { setTimeout } from 'node:timers/promises';
import { STORES, type StoreSetup } from '../contenders/stores';
import { addresses } from '../harness/addresses';
import { cpuUs, retainedBytes } from '../harness/meters';
import { type Sample, serve } from '../harness/probe';

export interface ExpirySetup extends StoreSetup {
  watchMs: number;
}

const LIVE_KEYS = 1000;

await serve<ExpirySetup>(async (setup) => {
  const keys = addresses(setup.keys);
  return async (): Promise<Sample> => {
    const hit = await STORES[setup.store](setup);
    const emptyBytes = retainedBytes();
    // No timer runs before the watch begins: awaiting a hit never yields to the event loop.
    for (const key of keys) await hit(key);
    const fullBytes = retainedBytes();

    let pauseMs = 0;
    const endMs = performance.now() + setup.watchMs;
    for (let tick = 0; performance.now() < endMs; tick++) {
      const startMs = performance.now();
      const startUs = cpuUs();
      await setTimeout(1);
      await hit(keys[tick % LIVE_KEYS]!);
      // Wall time alone would count waiting for a core, and CPU time alone the collector's background threads.
      pauseMs = Math.max(pauseMs, Math.min(performance.now() - startMs, (cpuUs() - startUs) / 1000));
    }

    const freed = (fullBytes - retainedBytes()) / (fullBytes - emptyBytes);
    // Keeps the store reachable until after it was weighed.
    await hit(keys[0]!);
    return { pauseMs, freed };
  };
});
