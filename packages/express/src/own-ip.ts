import type { Request } from 'express';

const byPrototype = new WeakMap<object, boolean>();

function ownerOf(object: object | null, name: string): object | null {
  return object === null || Object.hasOwn(object, name)
    ? object
    : ownerOf(Object.getPrototypeOf(object) as object | null, name);
}

function inheritsStockGetter(prototype: object): boolean {
  const base = ownerOf(prototype, 'acceptsCharsets');
  if (base === null || ownerOf(prototype, 'ip') !== base) return false;
  return Object.getOwnPropertyDescriptor(base, 'ip')?.get?.name === 'ip';
}

/** Whether the app or its host has replaced `req.ip`. Express's own getter is slow, and often need not be called. */
export function hasOwnIp(req: Request): boolean {
  if (Object.hasOwn(req, 'ip')) return true;
  const prototype = Object.getPrototypeOf(req) as object;
  if (!byPrototype.has(prototype)) byPrototype.set(prototype, inheritsStockGetter(prototype));
  return !byPrototype.get(prototype);
}
