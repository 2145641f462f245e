import { createServer } from 'node:http';
import type express from 'express';
import type { NextFunction, Request, Response } from 'express';
import type { Decision } from 'rate-limiter-kit';
import { rateLimit } from 'rate-limiter-kit/express';
import type { Exchange, Framework } from './framework';

export const exchangeOf = (req: Request, res: Response): Exchange => ({
  req,
  res,
  get decision() {
    return req.rateLimit;
  },
  get body() {
    return req.body;
  },
  setHeader: (name, value) => res.setHeader(name, value),
  send: (text, status = res.statusCode) => res.status(status).type('text').send(text),
});

export const expressFramework = (createApp: typeof express): Framework => ({
  async build({ limits, frameworkTrusts, parseBodyFirst, before, handler, onError }) {
    const app = createApp();
    if (frameworkTrusts) app.set('trust proxy', frameworkTrusts === 'all' ? true : 1);
    const middleware = limits.map((options) => rateLimit(options as never));

    app.use((req, res, next) => {
      before(exchangeOf(req, res));
      next();
    });
    app.use(parseBodyFirst ? [createApp.json(), ...middleware] : [...middleware, createApp.json()]);
    app.use((req, res, next) => void handler(exchangeOf(req, res)).catch(next));
    app.use((error: unknown, _req: Request, res: Response, next: NextFunction) => {
      onError(error);
      if (res.headersSent) next(error);
      else res.status(500).send('app error');
    });
    return { server: createServer(app), limiters: middleware.map(({ limiter }) => limiter) };
  },
  onLimited: (callback) => (req: Request, res: Response, decision: Decision) =>
    callback(exchangeOf(req, res), decision),
});
