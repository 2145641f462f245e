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
  /** This long after the first request, the pool's queries stop finishing. */
  hang?: { afterMs: number; forMs: number };
  /** Each query takes up to this much more or less. */
  spreadMs?: number;
  /** At these times after the first request, the event loop stops as under garbage collection. */
  pauses?: { atMs: number[]; forMs: number };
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

function spin(durationMs: number): void {
  for (const untilMs = performance.now() + durationMs; performance.now() < untilMs;);
}

function handle({ connections, workMs, slowdown, hang, spreadMs = 0, pauses }: Handler): RequestHandler {
  if (connections === undefined) {
    return (_req, res) => {
      spin(workMs);
      res.end('ok');
    };
  }
  let firstMs: number | undefined;
  const pool = new Pool(connections, () => {
    const elapsedMs = performance.now() - firstMs!;
    const hangsForMs = hang && elapsedMs >= hang.afterMs ? hang.afterMs + hang.forMs - elapsedMs : 0;
    const meanMs = slowdown && elapsedMs >= slowdown.afterMs ? slowdown.workMs : workMs;
    return Math.max(hangsForMs, meanMs + spreadMs * (2 * Math.random() - 1));
  });
  return async (_req, res) => {
    if (firstMs === undefined) pauses?.atMs.forEach((atMs) => setTimeout(spin, atMs, pauses.forMs));
    firstMs ??= performance.now();
    await pool.query();
    res.end('ok');
  };
}
