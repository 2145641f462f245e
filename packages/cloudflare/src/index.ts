import * as z from 'zod/mini';
import type { Store } from 'rate-limiter-core';
import { callback, fields, validate } from 'rate-limiter-core/options';
import type { ObjectNamespace } from './runtime';
import { ObjectStore } from './store';

export { RateLimitObject } from './object';

type DurableObjectStoreOptions = {
  /** The binding of `RateLimitObject`, from `env`. Services that must not share counts need their own. */
  namespace: { idFromName(name: string): unknown; get(id: never): unknown };
  /** Epoch milliseconds, for tests and replays. Default: each object's clock. */
  clock?: () => number;
};

/** A service binding seems to have every method, and `fetch` tells it apart. */
function isNamespace(value: unknown): boolean {
  const { idFromName, get, fetch } = (value ?? {}) as Record<string, unknown>;
  return typeof idFromName === 'function' && typeof get === 'function' && fetch === undefined;
}

const optionsSchema = fields({
  namespace: z.custom<ObjectNamespace>(
    isNamespace,
    'must be a Durable Object binding, such as env.RATE_LIMITS. In the wrangler configuration, add ' +
      '{ "name": "RATE_LIMITS", "class_name": "RateLimitObject" } to "durable_objects.bindings"',
  ),
  clock: z.optional(callback<() => number>()),
});

/** A handler may ask for the store on each request, and what is known of each object's health must last. */
const stores = new WeakMap<ObjectNamespace, Store>();

/** Counts in Durable Objects, so that every isolate in every location shares one limit. */
export function durableObjectStore(options: DurableObjectStoreOptions): Store {
  const { namespace, clock } = validate(optionsSchema, options);
  if (clock !== undefined) return new ObjectStore(namespace, clock);
  if (!stores.has(namespace)) stores.set(namespace, new ObjectStore(namespace, undefined));
  return stores.get(namespace)!;
}
