import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createLimiter, type LimiterOptions } from 'rate-limiter-kit';
import { dashboard } from 'rate-limiter-kit/dashboard';
import request from 'supertest';
import { type Call, CALL_HEADER, methodOf } from '../../src/dashboard/protocol';

export const cleanups: (() => unknown)[] = [];
afterEach(async () => {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
  jest.restoreAllMocks();
});

export async function listen(server: Server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  cleanups.push(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Calls as the page does. */
export function call(url: string, body: Call, method: string = methodOf(body)) {
  const { origin, pathname } = new URL(url);
  const verb = method.toLowerCase() as 'get';
  const pending = request(origin)[verb](pathname);
  return pending.set(CALL_HEADER, encodeURIComponent(JSON.stringify(body)));
}

export type DashboardOptions = Parameters<typeof dashboard>[1];

export async function serve(
  options: LimiterOptions,
  authorize: DashboardOptions['authorize'] = () => true,
  others: Omit<DashboardOptions, 'authorize'> = {},
) {
  const limiter = createLimiter(options);
  cleanups.push(() => limiter.close());
  const server = createServer(dashboard(limiter, { authorize, ...others }));
  const url = await listen(server);
  const ask = async (body: Call) => (await call(url, body).expect(200)).body;
  return { limiter, server, url, ask };
}
