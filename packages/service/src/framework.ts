import { type Framework, overNodeHttp } from 'rate-limiter-http';
import { ForwardedRequest } from './forwarded-request';
import type { Reply } from './reply';
import { spellingsOf } from './spellings';

/** Forward authentication as a framework: the request is the client's, and the connection is the proxy's. */
export const forwardAuth: Framework<ForwardedRequest, Reply> = {
  ...overNodeHttp<ForwardedRequest, Reply>(
    (request) => request.check,
    (reply) => reply.response,
  ),
  isRequest: (subject) => subject instanceof ForwardedRequest,
  method: (request) => request.method,
  paths: (request) => spellingsOf(request.url),
  peer: (request) => request.ip,
  ip: (request) => request.ip,
  trustsEveryHop: () => false,
  attach: () => undefined,
  setHeader(reply, name, value) {
    reply.headers[name] = value;
  },
  setStatus(reply, status) {
    reply.status = status;
  },
  send(reply, contentType, body) {
    reply.headers['content-type'] = contentType;
    reply.body = body;
  },
  callbackArguments: (request, reply) => [request, reply],
};
