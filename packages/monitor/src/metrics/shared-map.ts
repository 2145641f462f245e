/**
 * A map that the ESM and the CommonJS build share, since a process can load both. Other versions of the package
 * share it too, so a change to the shape of its values needs a new name.
 */
export function sharedWeakMap<Value>(name: string): WeakMap<object, Value> {
  const maps = globalThis as Record<symbol, WeakMap<object, Value> | undefined>;
  return (maps[Symbol.for(`rate-limiter-kit.${name}`)] ??= new WeakMap());
}
