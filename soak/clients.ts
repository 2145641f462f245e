import { Agent, get } from 'node:http';
import type { AppName, Exchange, Write } from './record';

/** Beyond the handler's work: the store's 3 s before and after the longest wait, and a second for a busy machine. */
const PATIENCE_MS = 7500;
/** The cache of hashed keys is bounded but would take an hour to fill, which looks like a leak. It leaves out long keys. */
const UNCACHED_LENGTH = 201;
/** The problem type of a 503 from the `overload` option. */
const SHED_TYPE = 'temporary-reduced-capacity';

export interface Plan extends Pick<Exchange, 'app' | 'path' | 'client' | 'workMs'> {
  /** What the handler is asked to answer. */
  status: number;
  hangUpAfterMs?: number;
}

/** Sends requests, and writes down what became of each. */
export class Clients {
  sent = 0;
  private readonly agent = new Agent({ keepAlive: true, maxFreeSockets: 16 });

  constructor(
    private readonly ports: Record<AppName, number>,
    private readonly write: Write,
  ) {}

  async send({ status, hangUpAfterMs, ...facts }: Plan): Promise<void> {
    const { app, path, client, workMs } = facts;
    const key = client.startsWith('stranger') ? client.padEnd(UNCACHED_LENGTH, '.') : client;
    const headers = { 'x-client': key, 'x-work-ms': workMs, 'x-status': status };
    let body = '';
    let timer: NodeJS.Timeout | undefined;
    this.sent++;
    const sentMs = Date.now();
    const outcome = await new Promise<Exchange['outcome']>((resolve) => {
      const request = get({ host: '127.0.0.1', port: this.ports[app], path, headers, agent: this.agent });
      request.on('error', () => resolve('broken'));
      request.on('response', (response) => {
        response.on('data', (chunk: Buffer) => (body += chunk.toString()));
        response.on('error', () => resolve('broken'));
        response.on('end', () =>
          resolve(
            response.statusCode === 503 && !body.includes(SHED_TYPE) ? 'contended' : response.statusCode!,
          ),
        );
      });
      timer = setTimeout(
        () => {
          resolve(hangUpAfterMs === undefined ? 'timeout' : 'hung-up');
          request.destroy();
        },
        hangUpAfterMs ?? workMs + PATIENCE_MS,
      );
    });
    clearTimeout(timer);
    this.write({
      type: 'request',
      ...facts,
      sentMs,
      endedMs: Date.now(),
      outcome,
      degraded: body === 'degraded',
    });
  }
}
