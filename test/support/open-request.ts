import { request } from 'node:http';
import { connect as connectHttp2, constants } from 'node:http2';
import { connect } from 'node:net';
import type { App } from './app';

export interface OpenRequest {
  /** `undefined` when the request ends without an answer. */
  status: Promise<number | undefined>;
  /** Drops the connection. In HTTP/2 it cancels the stream and keeps the connection, as browsers do. */
  leave(): void;
}

/** Starts a GET, or a POST of `json`, for what supertest cannot do: leave half-way or use a Unix socket. */
export function openRequest(app: App, path = '/', json?: unknown, extraHeaders = {}): OpenRequest {
  const body = JSON.stringify(json);
  const method = json === undefined ? 'GET' : 'POST';
  const headers = json === undefined ? extraHeaders : { ...extraHeaders, 'content-type': 'application/json' };
  const createConnection = () => connect(app.address);

  if (app.http2) {
    const session = connectHttp2('http://localhost', { createConnection }).on('error', () =>
      session.destroy(),
    );
    const stream = session.request({ ':method': method, ':path': path, ...headers });
    const status = new Promise<number | undefined>((resolve) => {
      stream.on('response', (response) => resolve(response[':status']));
      stream.on('error', () => resolve(undefined)).on('close', () => resolve(undefined));
    });
    stream.resume().end(body);
    return { status, leave: () => stream.close(constants.NGHTTP2_CANCEL) };
  }

  const outgoing = request({ method, path, headers, createConnection });
  const status = new Promise<number | undefined>((resolve) => {
    outgoing.on('response', (response) => resolve(response.resume().statusCode));
    outgoing.on('error', () => resolve(undefined));
  });
  outgoing.end(body);
  return { status, leave: () => outgoing.destroy() };
}
