import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import { node } from 'rate-limiter-node/framework';
import type { PlatformObject } from '../options';
import { type Platform, platformOf } from '../platforms';

const PROXY_HEADERS = ['x-forwarded-for', 'forwarded'];

/** Apollo's default context on Fastify has the request alone, and that does not lead to its reply. */
export const replies = new WeakMap<object, object>();

/** The client writes `connectionParams`, so they may add headers to the handshake's, but none that names an address. */
function headersOf(
  own: PlatformObject,
  handshake: PlatformObject,
  ipHeader: string | undefined,
): IncomingHttpHeaders {
  const offered = Object.entries((own.headers ?? {}) as object)
    .map(([name, value]) => [name.toLowerCase(), value] as [string, unknown])
    .filter(
      ([name, value]) => typeof value === 'string' && name !== ipHeader && !PROXY_HEADERS.includes(name),
    );
  return { ...handshake?.headers, ...Object.fromEntries(offered) } as IncomingHttpHeaders;
}

/** A `req` that the app has built, which its guards may yet add to. The handshake supplies what it lacks. */
function standIn(own: PlatformObject, handshake: PlatformObject, ipHeader: string | undefined): object {
  const headers = headersOf(own, handshake, ipHeader);
  const socket: unknown = handshake?.socket ?? {
    remoteAddress: own.ip ?? own.socket?.remoteAddress,
    destroyed: false,
  };
  return new Proxy(own as object, {
    get: (_own, name): unknown =>
      name === 'headers' ? headers : name === 'socket' ? socket : (own[name] ?? handshake?.[name]),
  });
}

/** Looks where Apollo, Mercurius, Yoga and graphql-ws put the request. */
export function requestIn(
  context: PlatformObject,
  ipHeader: string | undefined,
): { request: PlatformObject; platform: Platform } | undefined {
  const { req, request, reply, extra } = context ?? {};
  const real: unknown = [req, reply?.request, request, req?.extra?.request, extra?.request].find(platformOf);
  const platform = platformOf(real) ?? node;
  if (platform === node && req !== real && typeof req === 'object' && req !== null)
    return { request: standIn(req, real, ipHeader), platform };
  return real === undefined ? undefined : { request: real, platform };
}

export function responseIn(context: PlatformObject, request: PlatformObject): ServerResponse | undefined {
  const response = context.reply ?? context.res ?? request.res ?? replies.get(request);
  const raw = response?.raw ?? response;
  // A context that builds its own `req` may build a `res` too.
  return typeof raw?.writeHead === 'function' ? (raw as ServerResponse) : undefined;
}
