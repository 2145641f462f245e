import { setImmediate } from 'node:timers/promises';
import { STORES, type StoreSetup } from '../contenders/stores';
import { addresses } from '../harness/addresses';
import { cpuTimed } from '../harness/meters';
import { serve } from '../harness/probe';

const BATCH = 10_000;

await serve<StoreSetup>(async (setup) => {
  const hit = await STORES[setup.store](setup);
  const keys = addresses(setup.keys);
  let sent = 0;
  return cpuTimed(BATCH, async () => {
    for (let call = 0; call < BATCH; call++) {
      const answer = hit(keys[sent++ % keys.length]!);
      const used = typeof answer === 'number' ? answer : await answer;
      if (!(used >= 1 && used <= setup.limit))
        throw new Error(`${setup.store} did not admit and count a hit.`);
    }
    // Lets a store's timers run, so that their work is counted too.
    await setImmediate();
  });
});
