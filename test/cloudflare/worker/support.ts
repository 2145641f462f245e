// Stands in for test/support inside workerd.
import { env } from 'cloudflare:workers';
import { memoryStore } from 'rate-limiter-kit';
import { durableObjectStore } from 'rate-limiter-kit/cloudflare';

let made = 0;
let afterIo = () => {};

/** Makes the clock advance only after I/O, as it does on Cloudflare's network. */
export function freezeClock() {
  const { now } = Date;
  let nowMs = now();
  afterIo = () => void (nowMs = now());
  Date.now = () => nowMs;
  for (const [name, real] of Object.entries({ setTimeout, setInterval }))
    globalThis[name] = (callback, delayMs) => real(() => (afterIo(), callback()), delayMs);
}

/** Objects that no earlier store has used. */
function freshNamespace() {
  const prefix = `${made++} `;
  return {
    idFromName: (name: string) => env.LIMITS.idFromName(prefix + name),
    get: (id) => ({
      fetch: (...args) =>
        env.LIMITS.get(id)
          .fetch(...args)
          .finally(afterIo),
    }),
  };
}

const objects = {
  name: 'Durable Objects',
  create: (clock) => durableObjectStore({ namespace: freshNamespace(), clock }),
};

export const memory = { name: 'memory', create: (clock) => memoryStore({ clock }) };
export const stores = [objects];
export const useMatrixStores = () => stores;
/** The contract adds this to `stores`. */
export const useManualBackend = () => memory;

export async function until(condition: () => unknown) {
  for (let polls = 0; !(await condition()); polls++) {
    if (polls === 2000) throw new Error(`Never became true: ${condition}`);
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
}
