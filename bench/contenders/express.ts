import type { RequestListener } from 'node:http';
import type { RequestHandler } from 'express';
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
} from './app';

export async function expressApp(setup: AppSetup): Promise<RequestListener> {
  const { default: express } = await import('express');
  const app = express();
  for (const middleware of await limiters(setup)) app.use(middleware);
  app.get('/', (_req, res) => void res.end('ok'));
  return app;
}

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
      const limit = rateLimit(ourOptions(setup));
      await addOverrides(limit.limiter, setup);
      return [limit];
    }
    case 'express-rate-limit': {
      const { rateLimit } = await import('express-rate-limit');
      return windowsMs(setup).map((windowMs) => rateLimit({ limit: LIMIT, windowMs }));
    }
    default:
      throw new Error(`Express has no contender named ${setup.limiter}.`);
  }
}
