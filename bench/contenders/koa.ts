import type { RequestListener } from 'node:http';
import type { Context, Middleware } from 'koa';
import { API_KEY_HEADER } from '../harness/clients';
import {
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

export async function koaApp(setup: AppSetup): Promise<RequestListener> {
  const { default: Koa } = await import('koa');
  const app = new Koa();
  // A load test ends by dropping its connections, each of which Koa would log.
  app.silent = true;
  for (const middleware of await limiters(setup)) app.use(middleware);
  app.use((ctx) => {
    ctx.body = 'ok';
  });
  const handle = app.callback();
  return (req, res) => void handle(req, res);
}

export const koaMiddleware: MiddlewareFactory = async (setup, onPassed) => {
  const { default: Koa } = await import('koa');
  const app = new Koa();
  const chain = await limiters(setup);
  return (req, res) => {
    const ctx = app.createContext(req, res);
    let at = 0;
    const next = (): Promise<unknown> =>
      Promise.resolve(at === chain.length ? onPassed() : chain[at++]!(ctx, next));
    void next();
  };
};

async function limiters(setup: AppSetup): Promise<Middleware[]> {
  switch (setup.limiter) {
    case BARE:
      return [];
    case HEADERS_ONLY:
      return [
        (ctx, next): Promise<unknown> => {
          for (const [name, value] of CONSTANT_HEADERS) ctx.res.setHeader(name, value);
          return next();
        },
      ];
    case OURS: {
      const { rateLimit } = await import('rate-limiter-kit/koa');
      return [rateLimit(await ourOptions(setup))];
    }
    case 'koa-ratelimit': {
      const { default: rateLimit } = await import('koa-ratelimit');
      const id = (ctx: Context): string => ctx.req.headers[API_KEY_HEADER] as string;
      const key = setup.keys === 'API key' ? { id } : {};
      return windowsMs(setup).map((duration) =>
        rateLimit({ driver: 'memory', db: new Map(), max: LIMIT, duration, ...key }),
      );
    }
    default:
      throw new Error(`Koa has no contender named ${setup.limiter}.`);
  }
}
