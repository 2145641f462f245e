// Jest loads this before every test file. Before Node 24, each AsyncLocalStorage that has been used slows every later
// promise of the process until it is disabled. Jest itself leaves one behind for each file that a worker has run.
import { AsyncLocalStorage } from 'node:async_hooks';

const USED = Symbol.for('rate-limiter-kit.test.usedStorages');

// Node's modules outlast a test file, so the worker's first file sets this up for them all.
const { prototype } = AsyncLocalStorage;
if (prototype[USED] === undefined) {
  const used = (prototype[USED] = new Set());
  for (const method of ['run', 'enterWith']) {
    const original = prototype[method];
    prototype[method] = function (...args) {
      used.add(this);
      return original.apply(this, args);
    };
  }
}

for (const storage of prototype[USED]) storage.disable();
prototype[USED].clear();
