import type { RequestListener } from 'node:http';
import type { Request, RequestHandler } from 'express';
import { Pool } from '../../examples/overload/pool';
import { OURS } from './app';

export const UNPROTECTED = 'no protection';
export const TOOBUSY = 'toobusy-js';
export const PROTECTIONS = [UNPROTECTED, TOOBUSY, OURS] as const;
export type Protection = (typeof PROTECTIONS)[number];

export interface Handler {
  /** The size of the pool that it waits for. Without one, it keeps the CPU busy. */
  connections?: number;
  workMs: number;
  /** This long after the first request, the pool's queries begin to take another time. */
  slowdown?: { afterMs: number; workMs: number };
}

export interface ServiceSetup {
  handler: Handler;
  protection: Protection;
  /** Whether ours reads each request's priority from a header. */
  prioritised?: boolean;
}

export async function overloadApp(setup: ServiceSetup): Promise<RequestListener> {
  const { default: express } = await import('express');
  const app = express();
  if (setup.protection !== UNPROTECTED) app.use(await protect(setup));
  app.get('/', handle(setup.handler));
  return app;
}

async function protect({ protection, prioritised }: ServiceSetup): Promise<RequestHandler> {
  if (protection === TOOBUSY) {
    const { default: toobusy } = await import('toobusy-js');
    return (_req, res, next) => (toobusy() ? void res.status(503).end('busy') : next());
  }
  const { rateLimit } = await import('rate-limiter-kit/express');
  const priority = (req: Request): 'high' | 'normal' =>
    req.get('x-priority') === 'high' ? 'high' : 'normal';
  return rateLimit({ overload: prioritised ? { priority } : true, trustProxy: 1 });
}

function handle({ connections, workMs, slowdown }: Handler): RequestHandler {
  if (connections === undefined) {
    return (_req, res) => {
      for (const untilMs = performance.now() + workMs; performance.now() < untilMs;);
      res.end('ok');
    };
  }
  const pool = new Pool(connections, workMs);
  let timer: NodeJS.Timeout | undefined;
  return async (_req, res) => {
    if (slowdown) timer ??= setTimeout(() => (pool.queryMs = slowdown.workMs), slowdown.afterMs);
    await pool.query();
    res.end('ok');
  };
}
