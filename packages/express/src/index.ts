import type { NextFunction, Request, RequestHandler, Response } from 'express';
import type { AttrName, Attrs, Decision, Limiter } from 'rate-limiter-core';
import { MethodWatch } from 'rate-limiter-http';
import { createHttpLimiter, type HttpOptions } from 'rate-limiter-limiter';
import { express } from './framework';
import { gateRouters } from './router-gates';

declare global {
  namespace Express {
    interface Request {
      /** The decision on this request, once a limiter has seen it. */
      rateLimit?: Decision;
    }
  }
}

export type RateLimitOptions<A = Attrs, R = unknown, N extends string = never> = HttpOptions<
  Request,
  (req: Request, res: Response, decision: Decision<A & Attrs>) => unknown,
  A,
  R,
  N
>;

function goOnLater(passed: Promise<boolean>, next: NextFunction): void {
  passed.then((goOn) => goOn && next(), next);
}

/** Middleware for Express 4 and 5. */
export function rateLimit<A extends object = Attrs, R = unknown, N extends AttrName<R> = never>(
  options: RateLimitOptions<A, R, N>,
): RequestHandler & { limiter: Limiter<Request, A & Attrs> } {
  const httpLimiter = createHttpLimiter(express, options);
  const methodWatch = new MethodWatch(httpLimiter, gateRouters);
  function rateLimit(req: Request, res: Response, next: NextFunction): void {
    methodWatch.watch(req, res);
    const passed = httpLimiter.pass(req, res);
    if (passed === true) next();
    // Express 4 ignores a returned promise.
    else if (passed !== false) goOnLater(passed, next);
  }
  return Object.assign(rateLimit, { limiter: httpLimiter.limiter as Limiter<Request, A & Attrs> });
}
