import type { Turn } from './probe';

const WARM_UP_US = 500_000;
/** By time alone, a slow framework would be measured before the JIT is done with it. */
const WARM_UP_OPERATIONS = 100_000;
/** Long enough that the turns of a run hold many full collections, even under Express. */
const TURN_US = 200_000;

/** CPU time of all threads: it counts the garbage collector's, and not the time spent waiting for a core. */
export function cpuUs(): number {
  const { user, system } = process.cpuUsage();
  return user + system;
}

/** Warms `batch` up, and returns a turn that reports `ns`, the CPU time of one of its `size` operations. */
export async function cpuTimed(
  size: number,
  batch: () => Promise<void>,
  turnUs: number = TURN_US,
): Promise<Turn> {
  // A collection of the set-up's garbage that ran into the first requests would keep them all alive. V8 would then put every
  // later request in the old generation, and whichever contender it hit would run several times slower.
  globalThis.gc?.();
  for (let operations = 0; operations < WARM_UP_OPERATIONS; operations += size) await batch();
  let warmBatches = 0;
  for (const startUs = cpuUs(); cpuUs() - startUs < WARM_UP_US; warmBatches++) await batch();
  // Turns of equal work, not of equal time: a collection that fills a turn would otherwise outweigh all the others.
  const batches = Math.ceil((warmBatches * turnUs) / WARM_UP_US);
  return async () => {
    const startUs = cpuUs();
    for (let done = 0; done < batches; done++) await batch();
    return { ns: ((cpuUs() - startUs) * 1000) / (batches * size) };
  };
}

/** Heap and array buffers that survive a full collection. */
export function retainedBytes(): number {
  if (!globalThis.gc) throw new Error('Measuring memory needs node --expose-gc.');
  // Array buffers that one collection finds dead are only certain to be released by the next.
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}
