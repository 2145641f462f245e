import type { RequestListener } from 'node:http';
import type { Request, RequestHandler, Response } from 'express';
import { API_KEY_HEADER } from '../harness/clients';
import {
  addOverrides,
  BARE,
  CONSTANT_HEADERS,
  HEADERS_ONLY,
  LIMIT,
  OURS,
  ourOptions,
  windowsMs,
  type AppSetup,
  type MiddlewareFactory,
} from './app';

export async function expressApp(setup: AppSetup): Promise<RequestListener> {
  const { default: express } = await import('express');
  const app = express();
  for (const middleware of await limiters(setup)) app.use(middleware);
  app.get('/', (_req, res) => void res.end('ok'));
  return app;
}

export const expressMiddleware: MiddlewareFactory = async (setup, onPassed) => {
  const { default: express } = await import('express');
  const app = express();
  const chain = await limiters(setup);
  return (plainReq, plainRes) => {
    // What Express does to each request before its first middleware.
    const [req, res] = [plainReq as Request, plainRes as Response];
    [req.res, res.req] = [res, req];
    Object.setPrototypeOf(req, app.request);
    Object.setPrototypeOf(res, app.response);
    res.locals = Object.create(null) as Response['locals'];
    [req.baseUrl, req.originalUrl, req.params] = ['', req.url, {}];
    let at = 0;
    const next = (error?: unknown): void => {
      if (error !== undefined) throw error;
      if (at === chain.length) onPassed();
      else void chain[at++]!(req, res, next);
    };
    next();
  };
};

async function limiters(setup: AppSetup): Promise<RequestHandler[]> {
  switch (setup.limiter) {
    case BARE:
      return [];
    case HEADERS_ONLY:
      return [
        (_req, res, next): void => {
          for (const [name, value] of CONSTANT_HEADERS) res.setHeader(name, value);
          next();
        },
      ];
    case OURS: {
      const { rateLimit } = await import('rate-limiter-kit/express');
      const limit = rateLimit(await ourOptions(setup));
      await addOverrides(limit.limiter, setup);
      return [limit];
    }
    case 'express-rate-limit': {
      const { rateLimit } = await import('express-rate-limit');
      const keyGenerator = (req: Request): string => req.headers[API_KEY_HEADER] as string;
      const key = setup.keys === 'API key' ? { keyGenerator } : {};
      return windowsMs(setup).map((windowMs) => rateLimit({ limit: LIMIT, windowMs, ...key }));
    }
    default:
      throw new Error(`Express has no contender named ${setup.limiter}.`);
  }
}
