import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Decision } from 'rate-limiter-core';
import { type Framework, overNodeHttp } from 'rate-limiter-http';

export const node: Framework<IncomingMessage, ServerResponse> = {
  ...overNodeHttp<IncomingMessage, ServerResponse>(
    (req) => req,
    (res) => res,
  ),
  isRequest: (subject) => 'httpVersion' in subject,
  ip: (_req, peer) => peer,
  trustsEveryHop: () => false,
  paths: (req) => [req.url ?? '/'],
  attach(req, decision) {
    (req as { rateLimit?: Decision }).rateLimit = decision;
  },
  setHeader(res, name, value) {
    res.setHeader(name, value);
  },
  setStatus(res, status) {
    res.statusCode = status;
  },
  send(res, contentType, body) {
    res.setHeader('content-type', contentType);
    res.setHeader('content-length', Buffer.byteLength(body));
    res.end(body);
  },
  callbackArguments: (req, res) => [req, res],
};
