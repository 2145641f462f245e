import * as z from 'zod/mini';
import { RateLimiterError } from 'rate-limiter-core';
import { parseAddress } from 'rate-limiter-core/keys';
import { callback, show } from 'rate-limiter-core/options';
import type { Framework, ResponseLifecycle } from '../framework';
import { overNodeHttp } from '../node-http';
import { type NodeBindings, nodeBindingsOf } from './bindings';
import type { PendingResponse } from './pending-response';

type WebParts = ResponseLifecycle<unknown, PendingResponse> &
  Pick<
    Framework<unknown, PendingResponse>,
    | 'isConnected'
    | 'ip'
    | 'trustsEveryHop'
    | 'headersSent'
    | 'setHeader'
    | 'setStatus'
    | 'send'
    | 'end'
    | 'sendResult'
  >;

/** On Node the request's signal is not enough: it does not fire for a pipelined request that is still queued. */
const node = overNodeHttp<NodeBindings, NodeBindings>(
  ({ incoming }) => incoming,
  ({ outgoing }) => outgoing,
);

/** What is the same in every framework whose handlers return a Web `Response`. */
export const overWeb: WebParts = {
  isConnected: () => true,
  ip: (_request, peer) => peer,
  trustsEveryHop: () => false,
  // Nothing is sent before the handler returns.
  headersSent: () => false,
  hasEnded: () => false,
  end() {},
  hasLeft(_request, pending) {
    const bindings = nodeBindingsOf(pending.env);
    return pending.request().signal.aborted || (bindings !== undefined && node.hasLeft(bindings, bindings));
  },
  onEnd(_request, pending, callback, holdsSlots) {
    pending.follow(callback, holdsSlots);
    const bindings = nodeBindingsOf(pending.env);
    if (bindings !== undefined) node.onEnd(bindings, bindings, (status) => pending.end(status), holdsSlots);
  },
  onHandlerEnd: (_request, pending, callback) => pending.onHandlerEnd(callback),
  waitsForClient(_request, pending) {
    const bindings = nodeBindingsOf(pending.env);
    return bindings !== undefined && node.waitsForClient(bindings, bindings);
  },
  setHeader: (pending, name, value) => pending.setHeader(name, value),
  setStatus(pending, status) {
    pending.status = status;
  },
  send(pending, contentType, body) {
    pending.answer = new Response(body, { status: pending.status, headers: { 'content-type': contentType } });
  },
  sendResult(pending, result) {
    if (!isResponse(result)) {
      const message = `The result of "onLimited" must be a Response, or nothing; got ${show(result)}.`;
      throw new RateLimiterError('INVALID_RESULT', message, { option: 'onLimited' });
    }
    // 200 is what a Response has when nobody chose a status.
    const { headers, status } = result;
    pending.answer = status === 200 ? new Response(result.body, { status: pending.status, headers }) : result;
  },
};

/** Not `instanceof`, because some servers replace the global class with one of their own. */
export function isResponse(value: unknown): value is Response {
  return (
    typeof (value as Partial<Response> | undefined)?.arrayBuffer === 'function' &&
    'status' in (value as object)
  );
}

export const webShape = { peerAddress: z.optional(callback<(...args: unknown[]) => unknown>()) };

/** The result of `peerAddress`. Anything else, such as an object that holds the address, would make all clients one. */
export function checkedPeer(result: unknown): string | undefined {
  if (result === undefined || result === null) return undefined;
  const address = typeof result === 'string' ? parseAddress(result) : undefined;
  if (address !== undefined) return address.toString();
  const message = `The result of "peerAddress" must be an IP address as text, or nothing; got ${show(result)}.`;
  throw new RateLimiterError('INVALID_RESULT', message, { option: 'peerAddress' });
}
