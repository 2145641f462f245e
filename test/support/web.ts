import { createServer } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { type Context, Hono } from 'hono';
import { rateLimit as fetchLimit } from 'rate-limiter-kit/fetch';
import { rateLimit as honoLimit } from 'rate-limiter-kit/hono';
import type { Exchange, Framework } from './framework';

type WebExchange = Exchange & { body: unknown; sent: Promise<Response>; headers: Headers };

const exchanges = new WeakMap<object, WebExchange>();

/** `request` is what the adapter gives to callbacks. `send` settles the response that the handler returns. */
function exchangeOf(request: object, { incoming, outgoing }, decisionOf: () => unknown) {
  let answer!: (response: Response) => void;
  const exchange = {
    req: incoming,
    res: outgoing,
    get decision() {
      return decisionOf();
    },
    body: undefined,
    headers: new Headers(),
    sent: new Promise<Response>((resolve) => (answer = resolve)),
    setHeader: (name, value) => exchange.headers.set(name, value),
    send: (text, status = 200) => answer(new Response(text, { status })),
  } as WebExchange;
  exchanges.set(request, exchange);
  return exchange;
}

async function parseBody(exchange: WebExchange, request: Request) {
  if (request.headers.get('content-type') === 'application/json') exchange.body ??= await request.json();
}

// The listener would otherwise replace the global Request and Response for the whole test file.
export const serve = (fetch) => createServer(getRequestListener(fetch, { overrideGlobalObjects: false }));

const shared = {
  headersOf: (request) => exchanges.get(request)!.req.headers,
  onLimited: (callback) => async (request, decision) => {
    await callback(exchanges.get(request)!, decision);
    return exchanges.get(request)!.sent;
  },
};

export const fetchFramework: Framework = {
  ...shared,
  async build({ limits, parseBodyFirst, before, handler, onError }) {
    const peerAddress = (_request, { incoming }) => incoming.socket.remoteAddress;
    const mounts = limits.map((options) => fetchLimit({ peerAddress, ...options } as never));
    const limited = mounts.reduceRight(
      (inner, limit) => limit(inner),
      async (request: Request, _env: unknown) => {
        const exchange = exchanges.get(request)!;
        await parseBody(exchange, request);
        await handler(exchange);
        return exchange.sent;
      },
    );
    const server = serve(async (request, env) => {
      const exchange = exchangeOf(request, env, () => mounts[0]!.decision(request));
      try {
        before(exchange);
        if (parseBodyFirst) await parseBody(exchange, request);
        const response = await limited(request, env);
        // No middleware can run before a wrapper, so an outer one adds what is missing.
        for (const [name, value] of exchange.headers)
          if (!response.headers.has(name)) response.headers.set(name, value);
        return response;
      } catch (error) {
        onError(error);
        return new Response('app error', { status: 500 });
      }
    });
    return { server, limiters: mounts.map(({ limiter }) => limiter) };
  },
};

export const honoFramework: Framework = {
  ...shared,
  async build({ limits, parseBodyFirst, before, handler, onError }) {
    const mounts = limits.map((options) => honoLimit(options as never));
    const app = new Hono();
    app.onError((error, c) => {
      onError(error);
      return c.text('app error', 500);
    });
    app.use(async (c: Context, next) => {
      const exchange = exchangeOf(c, c.env, () => c.get('rateLimit'));
      before(exchange);
      for (const [name, value] of exchange.headers) c.header(name, value);
      if (parseBodyFirst) await parseBody(exchange, c.req.raw);
      await next();
    });
    app.use(...mounts);
    app.all('*', async (c) => {
      const exchange = exchanges.get(c)!;
      await parseBody(exchange, c.req.raw);
      await handler(exchange);
      return exchange.sent;
    });
    return { server: serve(app.fetch), limiters: mounts.map(({ limiter }) => limiter) };
  },
};
