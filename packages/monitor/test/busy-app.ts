import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import express from 'express';
import { rateLimit } from 'rate-limiter-kit/express';

const closers: (() => Promise<void>)[] = [];
afterEach(() => Promise.all(closers.splice(0).map((close) => close())));

/** An app with room for one request. While `hold` fills it, every other request is shed. */
export async function busyApp(options: object = {}, overload: object = {}) {
  const limit = rateLimit({
    attrs: (req) => ({ org: req.get('x-org'), plan: req.get('x-plan'), name: `${req.get('x-org')} <b>Inc.` }),
    overload: {
      maxConcurrency: 1,
      maxWait: 20,
      key: 'attr:org',
      priority: { by: 'plan', values: { paid: 'high', free: 'low' } },
      ...overload,
    },
    ...options,
  });
  let onStart: (end: () => void) => void;
  const server = express()
    .use(limit, (_, res) => onStart(() => res.end()))
    .listen(0, '127.0.0.1');
  await once(server, 'listening');
  closers.push(async () => {
    server.close().closeAllConnections();
    await limit.limiter.close();
  });
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  /** Gives the status, or 0 if the test ends first. */
  const send = (org: string, plan = 'trial') =>
    fetch(url, { headers: { 'x-org': org, 'x-plan': plan } }).then(
      ({ status }) => status,
      () => 0,
    );
  const hold = () =>
    new Promise<() => void>((resolve) => {
      onStart = resolve;
      void send('holder');
    });
  return { limiter: limit.limiter, send, hold };
}
