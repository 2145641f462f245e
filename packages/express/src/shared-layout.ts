import type { Request } from 'express';

/**
 * Express swaps the prototype of every request, which gives each a layout that V8 has never seen. Every read then misses
 * its cache, and every new property copies the layout. Taking a property out and putting it back makes V8 keep the request
 * as a hash table, whose layout all requests share. That costs less than adding `rateLimit` alone would.
 */
export function shareLayout(req: Request): void {
  const own = Reflect.getOwnPropertyDescriptor(req, 'originalUrl');
  if (
    own?.writable &&
    own.enumerable &&
    Object.isExtensible(req) &&
    Reflect.deleteProperty(req, 'originalUrl')
  )
    req.originalUrl = own.value!;
}
