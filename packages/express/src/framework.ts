import type { Request, Response } from 'express';
import type { Framework } from 'rate-limiter-core/internal';
import { shapeOf } from './request-shape';

// `Reflect.get` in place of `req.name`: see request-shape.ts.
export const express: Framework<Request, Response> = {
  rawRequest: (req) => req,
  rawResponse: (res) => res,
  headers: (req) => Reflect.get(req, 'headers'),
  peer: (req) => Reflect.get(req, 'socket')?.remoteAddress,
  ip: (req, peer, forwarded) =>
    !forwarded && !Object.hasOwn(req, 'ip') && shapeOf(req).stockIp ? peer : req.ip,
  trustsEveryHop: (req) => req.app?.get('trust proxy') === true,
  // `path` lacks the mount point, and may have been rewritten since the request came in.
  paths: (req) => [Reflect.get(req, 'baseUrl') + Reflect.get(req, 'path'), Reflect.get(req, 'originalUrl')],
  decisionOn: (req) => shapeOf(req).get.call(req),
  attach(req, decision) {
    shapeOf(req).set.call(req, decision);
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
