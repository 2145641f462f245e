import type { FastifyReply, FastifyRequest } from 'fastify';
import { type Framework, overNodeHttp } from 'rate-limiter-http';

export { countIfAnswered } from './answered';
export { seemEnded } from './seem-ended';

const byPrototype = new WeakMap<object, boolean>();

/** Fastify does not show its `trustProxy`, so this asks what it would make of a long chain of strangers. */
function believesStrangers(request: FastifyRequest): boolean {
  const headers = { 'x-forwarded-for': `192.0.2.1${', 198.51.100.1'.repeat(100)}` };
  const socket = { remoteAddress: '203.0.113.2' };
  const stranger = Object.create(request, { raw: { value: { headers, socket } } }) as FastifyRequest;
  return stranger.ip === '192.0.2.1';
}

function trustsEveryHop(request: FastifyRequest): boolean {
  if (Object.hasOwn(request, 'ip')) return false;
  const prototype = Object.getPrototypeOf(request) as object;
  if (!byPrototype.has(prototype)) byPrototype.set(prototype, believesStrangers(request));
  return byPrototype.get(prototype)!;
}

export const fastify: Framework<FastifyRequest, FastifyReply> = {
  ...overNodeHttp<FastifyRequest, FastifyReply>(
    (request) => request.raw,
    (reply) => reply.raw,
  ),
  isRequest: (subject) => 'raw' in subject && 'routeOptions' in subject,
  ip: (request) => request.ip,
  trustsEveryHop,
  paths: (request) =>
    request.originalUrl === request.url ? [request.url] : [request.url, request.originalUrl],
  attach(request, decision) {
    request.rateLimit = decision;
  },
  setHeader(reply, name, value) {
    void reply.header(name, value);
  },
  setStatus(reply, status) {
    void reply.code(status);
  },
  // As text, which a response schema leaves alone.
  send(reply, contentType, body) {
    void reply.header('content-type', contentType).send(body);
  },
  callbackArguments: (request, reply) => [request, reply],
};
