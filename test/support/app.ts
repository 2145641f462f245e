import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import type { AddressInfo, NetConnectOpts, Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import request from 'supertest';
import type { Blueprint, Exchange, Framework, LimitOptions } from './framework';
import { matrix } from './matrix';

export interface Target extends Required<Framework> {
  name: string;
  http2: boolean;
  /** Whether the framework has a proxy setting of its own. */
  hasProxySetting: boolean;
  /** Whether handlers return a Web `Response`, so that nothing else can answer a request. */
  web: boolean;
}

/** A framework loads when a test first uses it. Loading them all takes longer than most files' tests do. */
const target = (name: string, load: () => Framework, traits: Partial<Target> = {}): Target => ({
  name,
  http2: name.endsWith('HTTP/2'),
  hasProxySetting: true,
  web: false,
  build: (blueprint) => load().build(blueprint),
  onLimited: (callback) => load().onLimited(callback),
  headersOf: (request) => load().headersOf?.(request) ?? (request as Exchange['req']).headers,
  ...traits,
});

const load = jest.requireActual;
const express = (name: string) => () => load('./express').expressFramework(load(name));
const koa = (name: string) => () => load('./koa').koaFramework(load(name));
const nest = (platform: string) => () => load('./nest').nestFramework(platform);
const fastify = () => load('./fastify').fastifyFramework;
const node = () => load('./node').nodeFramework;

/** For the logic of the HTTP layer, which no adapter has a part in. */
export const oneTarget = target('Express 5', express('express'));
const hono = target('Hono', () => load('./web').honoFramework, { hasProxySetting: false, web: true });

/** Every framework and protocol that the adapters support, for `describe.each(targets)('$name', ...)`. */
export const targets: Target[] = [
  target('Express 4', express('express4')),
  oneTarget,
  target('Fastify 5', fastify),
  target('Fastify 5, HTTP/2', fastify),
  target('Koa 2', koa('koa2')),
  target('Koa 2, HTTP/2', koa('koa2')),
  target('Koa 3', koa('koa')),
  target('Koa 3, HTTP/2', koa('koa')),
  target('Node', node, { hasProxySetting: false }),
  target('Node, HTTP/2', node, { hasProxySetting: false }),
  target('fetch', () => load('./web').fetchFramework, { hasProxySetting: false, web: true }),
  hono,
  target('NestJS on Express', nest('express')),
  target('NestJS on Fastify', nest('fastify')),
];

const usual = [oneTarget, hono];

/** For what an adapter has a part in. The usual ones answer with a Node response and with a Web `Response`. */
export const matrixTargets = matrix(
  usual,
  targets.filter((each) => !usual.includes(each)),
);

export interface AppSetup extends Partial<Pick<Blueprint, 'before' | 'frameworkTrusts' | 'parseBodyFirst'>> {
  /** By default the app answers 200 `ok`. */
  handler?(exchange: Exchange): unknown;
  /** Listens on a Unix socket, where requests have no address. Reach it with `openRequest`. */
  unixSocket?: boolean;
}

export type App = Awaited<ReturnType<typeof startApp>>;
type Headers = Record<string, string>;

const cleanUps: (() => unknown)[] = [];
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

/** Serves a real app with one limiter, or a stack of them, until the end of the test. */
export async function startApp(target: Target, limits: LimitOptions | LimitOptions[], setup: AppSetup = {}) {
  const arrived: Exchange[] = [];
  const handled: Exchange[] = [];
  const errors: unknown[] = [];
  const warnings: { code: string; message: string }[] = [];

  const { server, limiters } = await target.build({
    ...setup,
    http2: target.http2,
    limits: [limits].flat(),
    before(exchange) {
      arrived.push(exchange);
      setup.before?.(exchange);
    },
    async handler(exchange) {
      handled.push(exchange);
      if (setup.handler) await setup.handler(exchange);
      else exchange.send('ok');
    },
    onError: (error) => errors.push(error),
  });
  const unsubscribes = [...new Set(limiters)].map((limiter) => {
    cleanUps.push(() => limiter.close());
    return limiter.on('warning', (warning) => void warnings.push(warning));
  });

  const sockets = new Set<Socket>();
  server.on('connection', (socket) => sockets.add(socket.once('close', () => sockets.delete(socket))));
  if (setup.unixSocket) {
    const directory = mkdtempSync(join(tmpdir(), 'rate-limiter-'));
    cleanUps.push(() => rmSync(directory, { recursive: true }));
    server.listen(join(directory, 'app.sock'));
  } else server.listen(0, '127.0.0.1');
  await once(server, 'listening');
  cleanUps.push(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
    return once(server, 'close');
  });

  const bound = server.address() as AddressInfo | string;
  const address: NetConnectOpts =
    typeof bound === 'string' ? { path: bound } : { host: bound.address, port: bound.port };
  const client = () => request(`http://127.0.0.1:${(bound as AddressInfo).port}`, { http2: target.http2 });
  const get = (headers: Headers = {}, path = '/') => client().get(path).set(headers);

  return {
    http2: target.http2,
    address,
    limiter: limiters[0]!,
    limiters,
    /** Requests that reached the app, and those that reached its handler, in order. */
    arrived,
    handled,
    /** What the app's error handler received. */
    errors,
    warnings,
    /** The server's side of the open connections. */
    sockets,
    stopCollectingWarnings: () => unsubscribes.forEach((unsubscribe) => unsubscribe()),
    /** supertest, for any method. */
    client,
    get,
    /** Sends one GET after another, each with its headers (or that many plain ones), and gives the statuses. */
    async statuses(requests: number | Headers[]) {
      const statuses: number[] = [];
      for (const headers of typeof requests === 'number' ? Array(requests).fill({}) : requests) {
        statuses.push((await get(headers)).status);
      }
      return statuses;
    },
  };
}
