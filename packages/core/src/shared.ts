/**
 * One value for every copy of the package, since a process can load both the ESM and the CommonJS build. Other versions
 * share it too, so a change to its shape needs a new name.
 */
export function shared<Value>(name: string, create: () => Value): Value {
  const values = globalThis as Record<symbol, Value | undefined>;
  return (values[Symbol.for(`rate-limiter-kit.${name}`)] ??= create());
}
