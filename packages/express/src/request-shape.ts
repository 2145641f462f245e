import type { Request } from 'express';
import type { Decision } from 'rate-limiter-core';

// Express swaps the prototype of every request and response, which gives each a layout that V8 has never seen.
// Reading `req.name` then costs half a microsecond to fill a cache that never hits, and adding a property costs two.
// So reads go through `Reflect.get`, and `rateLimit` is an accessor on Express's request prototype.

interface Shape {
  /** Whether `req.ip` is Express's own getter, which an app may replace. */
  readonly stockIp: boolean;
  readonly get: (this: Request) => Decision | undefined;
  readonly set: (this: Request, decision: Decision) => void;
}

const PLAIN: Shape = {
  stockIp: false,
  get() {
    return this.rateLimit;
  },
  set(decision) {
    this.rateLimit = decision;
  },
};

const shapes = new WeakMap<object, Shape>();

function ownerOf(object: object | null, name: string): object | null {
  return object === null || Object.hasOwn(object, name)
    ? object
    : ownerOf(Object.getPrototypeOf(object) as object | null, name);
}

function describe(prototype: object): Shape {
  const base = ownerOf(prototype, 'acceptsCharsets');
  if (base === null) return PLAIN;
  if (!('rateLimit' in base)) {
    const decisions = new WeakMap<object, unknown>();
    Object.defineProperty(base, 'rateLimit', {
      configurable: true,
      get(this: object) {
        return decisions.get(this);
      },
      set(this: object, decision: unknown) {
        decisions.set(this, decision);
      },
    });
  }
  const { get = PLAIN.get, set = PLAIN.set } = Object.getOwnPropertyDescriptor(
    ownerOf(prototype, 'rateLimit'),
    'rateLimit',
  )!;
  const stockIp =
    ownerOf(prototype, 'ip') === base && Object.getOwnPropertyDescriptor(base, 'ip')?.get?.name === 'ip';
  return { stockIp, get, set };
}

export function shapeOf(req: Request): Shape {
  const prototype = Object.getPrototypeOf(req) as object;
  return shapes.get(prototype) ?? shapes.set(prototype, describe(prototype)).get(prototype)!;
}
