import { createServer } from 'node:http';
import { createServer as createHttp2Server } from 'node:http2';
import { json } from 'node:stream/consumers';
import { rateLimit } from 'rate-limiter-kit/node';
import type { Exchange, Framework } from './framework';

const readBody = async (req) => (req.headers['content-type'] === 'application/json' ? json(req) : undefined);

const exchangeOf = (req, res): Exchange => ({
  req,
  res,
  get decision() {
    return req.rateLimit;
  },
  get body() {
    return req.body;
  },
  setHeader: (name, value) => res.setHeader(name, value),
  send: (text, status = res.statusCode) => res.writeHead(status, { 'content-type': 'text/plain' }).end(text),
});

export const nodeFramework: Framework = {
  async build({ http2, limits, parseBodyFirst, before, handler, onError }) {
    const mounts = limits.map((options) => rateLimit(options as never));
    async function listener(req, res) {
      try {
        before(exchangeOf(req, res));
        if (parseBodyFirst) req.body = await readBody(req);
        for (const limit of mounts) if (!(await limit(req, res))) return;
        req.body ??= await readBody(req);
        await handler(exchangeOf(req, res));
      } catch (error) {
        onError(error);
        exchangeOf(req, res).send('app error', 500);
      }
    }
    const server = http2 ? createHttp2Server(listener) : createServer(listener);
    return { server, limiters: mounts.map(({ limiter }) => limiter) };
  },
  onLimited: (callback) => (req, res, decision) => callback(exchangeOf(req, res), decision),
};
