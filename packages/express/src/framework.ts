import type { Request, Response } from 'express';
import { type Framework, overNodeHttp } from 'rate-limiter-http';
import { hasOwnIp } from './own-ip';
import { shareLayout } from './shared-layout';

function trustsEveryHop(req: Request): boolean {
  const trust: unknown = req.app?.get('trust proxy');
  // A function that believes a stranger so far away believes anyone.
  const trustsAll = typeof trust === 'function' ? Boolean(trust('203.0.113.1', 100)) : trust === true;
  return trustsAll && !hasOwnIp(req);
}

// Express swaps the prototype of every response, which gives each a layout that V8 has never seen.
// Reading `res.name` then costs half a microsecond to fill a cache that never hits, so reads go through `Reflect.get`.
export const express: Framework<Request, Response> = {
  ...overNodeHttp<Request, Response>(
    (req) => req,
    (res) => res,
  ),
  prepare: shareLayout,
  isRequest: (subject) => 'originalUrl' in subject && 'httpVersion' in subject,
  ip: (req, peer, forwarded) => (!forwarded && !hasOwnIp(req) ? peer : req.ip),
  trustsEveryHop,
  // `path` lacks the mount point, and may have been rewritten since the request came in.
  paths: (req) => [req.baseUrl + req.path, req.originalUrl],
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
