import { type IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import type { HttpLimiter } from 'rate-limiter-http';

function ignore(): void {}

/** Whether a handshake may go on. If not, its socket is closed, after an answer wherever one can be sent. */
export async function passUpgrade(
  httpLimiter: HttpLimiter<IncomingMessage, ServerResponse>,
  req: IncomingMessage,
  socket: Duplex,
): Promise<boolean> {
  // The server no longer listens to this socket, so a client's reset would end the process.
  socket.on('error', ignore);
  // The response keeps what is written until it is given the socket, so an admitted handshake is left untouched.
  const res = new ServerResponse(req);
  res.shouldKeepAlive = false;

  // A server's sockets stay half open when the client closes its side, and would keep their slots.
  const close = (): void => void socket.destroy();
  if (socket.readableEnded) close();
  else socket.once('end', close);
  let passed: boolean;
  try {
    passed = await httpLimiter.pass(req, res);
  } finally {
    socket.off('end', close);
  }
  if (passed || socket.destroyed) return !socket.destroyed;

  res.once('finish', () => socket.end(close));
  try {
    res.assignSocket(socket as Socket);
  } catch {
    // The handshake was pipelined behind a request whose response still has the socket.
    close();
  }
  return false;
}
