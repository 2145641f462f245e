import type { NextFunction, Request, RequestHandler, Response } from 'express';
import type { Decision, Limiter } from 'rate-limiter-core';
import { createGate, type Framework, type HttpOptions } from 'rate-limiter-core/internal';

declare global {
  namespace Express {
    interface Request {
      /** The decision on this request, once a limiter has seen it. */
      rateLimit?: Decision;
    }
  }
}

export type RateLimitOptions = HttpOptions<
  Request,
  (req: Request, res: Response, decision: Decision) => unknown
>;

const express: Framework<Request, Response> = {
  rawRequest: (req) => req,
  rawResponse: (res) => res,
  ip: (req) => req.ip,
  trustsEveryHop: (req) => req.app?.get('trust proxy') === true,
  // `path` lacks the mount point, and may have been rewritten since the request came in.
  paths: (req) => [req.baseUrl + req.path, req.originalUrl],
  decisionOn: (req) => req.rateLimit,
  attach(req, decision) {
    req.rateLimit = decision;
  },
  setHeader(res, name, value) {
    res.setHeader(name, value);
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

/** Middleware for Express 4 and 5. */
export function rateLimit(options: RateLimitOptions): RequestHandler & { limiter: Limiter<Request> } {
  const gate = createGate(express, options);
  function rateLimit(req: Request, res: Response, next: NextFunction): void {
    const passed = gate.pass(req, res);
    if (passed === true) next();
    // Express 4 ignores a returned promise.
    else if (passed !== false) passed.then((goOn) => goOn && next(), next);
  }
  return Object.assign(rateLimit, { limiter: gate.limiter });
}
