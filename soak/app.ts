// One app process. Arguments: the framework, the way to the store, the rules file. It sends its port, then record entries.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { getHeapSpaceStatistics } from 'node:v8';
import { createLimiter, type Decision } from 'rate-limiter-kit';
import { dashboard } from 'rate-limiter-kit/dashboard';
import { rulesFile } from 'rate-limiter-kit/rules';
import { type AppName, SHED_PATH, type Write } from './record';
import { HANDLER_PATH } from './rules';
import { connect, type StoreAccess } from './store-client';

const HEAP_EVERY_MS = 3000;

const [app, access, rulesPath] = process.argv.slice(2) as [AppName, string, string];
const write: Write = (entry) => void process.send!(entry);

const { store, pool, ping } = connect(JSON.parse(access) as StoreAccess);

const limiter = createLimiter<unknown>({
  rules: rulesFile(rulesPath, { watch: true }),
  store,
  overrides: true,
});
// With a ceiling, requests are shed without the machine being overloaded.
const overload = {
  match: { path: SHED_PATH },
  key: 'header:x-client',
  maxConcurrency: 1,
  maxWait: '100ms',
} as const;
dashboard(limiter, { authorize: () => false, fleet: true });

/** Works for as long as the client asks, and gives the status that it asks for. */
async function work(
  { headers, url, socket }: IncomingMessage,
  decision?: Decision,
): Promise<[number, string]> {
  const workMs = Number(headers['x-work-ms']);
  const fromMs = Date.now();
  if (workMs > 0) await sleep(workMs);
  if (url === HANDLER_PATH) {
    const client = String(headers['x-client']);
    write({ type: 'handler', path: url, client, fromMs, toMs: Date.now(), clientLeft: socket.destroyed });
  }
  return [Number(headers['x-status']), decision?.degraded ? 'degraded' : 'ok'];
}

const servers: Record<AppName, () => Promise<Server>> = {
  async express() {
    const { default: express } = await import('express');
    const { rateLimit } = await import('rate-limiter-kit/express');
    return createServer(
      express().use(rateLimit({ limiter, overload }), async (req, res) => {
        const [status, body] = await work(req, req.rateLimit);
        res.status(status).send(body);
      }),
    );
  },
  async fastify() {
    const { default: fastify } = await import('fastify');
    const { rateLimit } = await import('rate-limiter-kit/fastify');
    const instance = fastify();
    await instance.register(rateLimit, { limiter, overload });
    instance.get('/*', async (request, reply) => {
      const [status, body] = await work(request.raw, request.rateLimit);
      return reply.code(status).send(body);
    });
    await instance.ready();
    return instance.server;
  },
  async koa() {
    const { default: Koa } = await import('koa');
    const { rateLimit } = await import('rate-limiter-kit/koa');
    const koa = new Koa().use(rateLimit({ limiter, overload })).use(async (ctx) => {
      [ctx.status, ctx.body] = await work(ctx.req, ctx.state.rateLimit);
    });
    return createServer(koa.callback());
  },
};

function sampleHeap(): void {
  gc!();
  // Machine code grows for minutes as functions become hot, and holds no data.
  const spaces = getHeapSpaceStatistics().filter(({ space_name }) => !space_name.startsWith('code'));
  const bytes = spaces.reduce(
    (sum, space) => sum + space.space_used_size,
    process.memoryUsage().arrayBuffers,
  );
  write({ type: 'heap', atMs: Date.now(), app, bytes });
}

/** The app's own queries take every connection of the pool that it shares with the store. */
function fillPool(untilMs: number): void {
  for (let i = 0; i < pool!.options.max; i++)
    void pool!.query('SELECT pg_sleep_until($1)', [new Date(untilMs)]);
}

async function serve(): Promise<void> {
  const [server] = await Promise.all([servers[app](), ping()]);
  // Closing an idle connection would race with the client's next request on it.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  process.send!((server.address() as AddressInfo).port);

  const note = (name: string): void => write({ type: 'event', atMs: Date.now(), app, name });
  limiter.on('storeError', () => note('storeError'));
  limiter.on('storeRecovered', () => note('storeRecovered'));
  limiter.on('decision', ({ degraded }) => degraded && note('degraded'));
  limiter.on('warning', ({ code }) => note(code));
  setInterval(sampleHeap, HEAP_EVERY_MS);
}

process.on('message', fillPool).on('disconnect', () => process.exit());
void serve();
