import { type AppSetup, startApp, type Target } from './app';
import type { Exchange, LimitOptions } from './framework';
import { type OpenRequest, openRequest } from './open-request';
import { until } from './until';

/** An app whose handlers answer when the test says so. `/now` answers at once, and `/throw` throws in the end. */
export async function startHeldApp(
  target: Target,
  limits: LimitOptions | LimitOptions[],
  setup: AppSetup = {},
) {
  const finishes = new Map<string, () => void>();
  const app = await startApp(target, limits, {
    ...setup,
    async handler(exchange: Exchange) {
      const path = exchange.req.url!;
      if (path !== '/now') await new Promise<void>((finish) => finishes.set(path, finish));
      await setup.handler?.(exchange);
      if (path === '/throw') throw new Error('Failed.');
      exchange.send('ok');
    },
  });
  const paths = () => app.handled.map(({ req }) => req.url);

  /** Resolves once the request has reached the app. */
  async function send(path: string, headers = {}, json?: unknown) {
    const index = app.arrived.length;
    const request: OpenRequest = openRequest(app, path, json, headers);
    await until(() => app.arrived.length > index);
    const { req, res } = app.arrived[index]!;
    let closed = false;
    res.once('close', () => (closed = true));
    return {
      status: request.status,
      /** Resolves once the server has seen the client leave. */
      async leave() {
        request.leave();
        await until(() => closed || req.socket.destroyed);
        await new Promise(setImmediate);
      },
    };
  }

  /** Resolves once the request has reached its handler. */
  async function run(path: string, headers = {}) {
    const request = await send(path, headers);
    await until(() => finishes.has(path));
    return request;
  }

  async function finish(path: string) {
    await until(() => finishes.has(path));
    finishes.get(path)!();
    finishes.delete(path);
  }

  return { ...app, paths, send, run, finish };
}

/** Once an HTTP/2 stream is cancelled, only the handler's promise can tell when the handler is done. */
export const seesHandlerEnd = ({ http2, name }: Target) => !http2 || name.startsWith('Koa');
