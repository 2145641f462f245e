import type { IncomingMessage } from 'node:http';
import type { FastifyReply, FastifyRequest } from 'fastify';

/**
 * Node leaves the socket of an upgrade request to whoever took it. `@fastify/websocket` closes it after a refusal only
 * if its own `onRequest` hook has run, and a refusal from an earlier hook skips that one.
 */
export function closeIfUpgradeFails(request: FastifyRequest, reply: FastifyReply): void {
  const { upgrade, socket } = request.raw as IncomingMessage & { upgrade?: boolean };
  if (upgrade !== true) return;
  reply.raw.once('finish', () => {
    if (reply.raw.statusCode !== 101) socket.destroy();
  });
}
