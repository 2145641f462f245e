import type { Request, Response } from 'express';
import { type Framework, overNodeHttp } from 'rate-limiter-http';
import { hasOwnIp } from './own-ip';

function trustsEveryHop(req: Request): boolean {
  const trust: unknown = Reflect.get(req, 'app')?.get('trust proxy');
  // A function that believes a stranger so far away believes anyone.
  const trustsAll = typeof trust === 'function' ? Boolean(trust('203.0.113.1', 100)) : trust === true;
  return trustsAll && !hasOwnIp(req);
}

// Express swaps the prototype of every request and response, which gives each a layout that V8 has never seen.
// Reading `req.name` then costs half a microsecond to fill a cache that never hits, so reads go through `Reflect.get`.
export const express: Framework<Request, Response> = {
  ...overNodeHttp<Request, Response>(
    (req) => req,
    (res) => res,
  ),
  hasOwnLayouts: true,
  isRequest: (subject) => 'originalUrl' in subject && 'httpVersion' in subject,
  header: (req, name) => Reflect.get(req, 'headers')[name],
  peer: (req) => Reflect.get(req, 'socket')?.remoteAddress,
  isConnected: (req) => Reflect.get(req, 'socket')?.destroyed === false,
  ip: (req, peer, forwarded) => (!forwarded && !hasOwnIp(req) ? peer : req.ip),
  trustsEveryHop,
  // `path` lacks the mount point, and may have been rewritten since the request came in.
  paths: (req) => [Reflect.get(req, 'baseUrl') + Reflect.get(req, 'path'), Reflect.get(req, 'originalUrl')],
  attach(req, decision) {
    req.rateLimit = decision;
  },
  headersSent: (res) => Reflect.get(res, 'headersSent'),
  setHeader(res, name, value) {
    Reflect.get(res, 'setHeader').call(res, name, value);
  },
  setStatus(res, status) {
    res.statusCode = status;
  },
  send(res, contentType, body) {
    res.setHeader('content-type', contentType);
    res.setHeader('content-length', Buffer.byteLength(body));
    res.end(body);
  },
  callbackArguments: (req, res) => [req, res],
};
