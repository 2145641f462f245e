import type { Request } from 'koa';

/** Whether the app has replaced `request.ip`, or set it to something other than Koa's own answer. */
export function hasOwnIp(request: Request): boolean {
  let owner: object = request;
  while (!Object.hasOwn(owner, 'ip')) owner = Object.getPrototypeOf(owner) as object;
  if (!Object.hasOwn(owner, 'acceptsCharsets')) return true;
  // Koa's own answer when the leftmost entry is empty is the socket's address.
  return request.ip !== (request.ips[0] || request.socket.remoteAddress || '');
}
