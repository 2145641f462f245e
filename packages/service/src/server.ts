import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import { type AddressInfo, Server } from 'node:net';
import type { Log } from './log';
import type { Answer } from './reply';
import type { Handler } from './router';

const BOUNDS = {
  headersTimeout: 5000,
  requestTimeout: 10_000,
  connectionsCheckingInterval: 1000,
  // A check carries all of the client's headers, of which nginx accepts 32 kB.
  maxHeaderSize: 64 * 1024,
  // Longer than nginx, Caddy and Traefik keep an idle connection, so that none sends on one that is being closed.
  keepAliveTimeout: 125_000,
};
/** At shutdown, an idle connection gets this long to bring the request that may be on its way. */
const IDLE_GRACE_MS = 500;

export interface Listener {
  readonly url: string;
  /** Takes no more connections, and resolves once every request has its answer. */
  drain(): Promise<void>;
}

export async function listen(handle: Handler, host: string, port: number, log: Log): Promise<Listener> {
  let isDraining = false;

  function send(res: ServerResponse, answer: Answer | void): void {
    if (!answer) return;
    const { status, headers, body } = answer;
    headers['content-length'] = body === '' ? '0' : `${Buffer.byteLength(body)}`;
    if (isDraining) res.setHeader('connection', 'close');
    res.writeHead(status, headers).end(body);
  }

  const server = createServer(BOUNDS, (req, res) => {
    const answer = handle(req, res);
    if (answer instanceof Promise) void answer.then((known) => send(res, known));
    else send(res, answer);
  });
  // By default Node drops the headers after the first thousand, and a client could push its key out that way.
  server.maxHeadersCount = 0;
  await once(server.listen(port, host), 'listening');
  server.on('error', (error) => log('ACCEPT_FAILED', error.message));

  const bound = server.address() as AddressInfo;
  return {
    url: `http://${bound.family === 'IPv6' ? `[${bound.address}]` : bound.address}:${bound.port}`,
    async drain(): Promise<void> {
      isDraining = true;
      const sweep = setInterval(() => server.closeIdleConnections(), IDLE_GRACE_MS);
      // The HTTP server's own `close` would cut idle connections at once, and stop timing slow requests.
      await new Promise((resolve) => Server.prototype.close.call(server, resolve));
      clearInterval(sweep);
      server.close();
    },
  };
}
