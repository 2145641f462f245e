// A WebSocket chat where each user may send 3 messages a second, however many connections they open.
// Each address may keep 5 connections open.
// In your app: npx tsx chat.ts
// In a clone of this repository: npm run example examples/chat.ts
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createLimiter } from 'rate-limiter-kit';
import { rateLimit } from 'rate-limiter-kit/node';
import { WebSocketServer, type WebSocket } from 'ws';

const MAX_MESSAGE_BYTES = 4096;
const MAX_UNREAD_BYTES = 1 << 20;

const limiter = createLimiter({ limit: 3, window: '1s' });
const connections = rateLimit({ algorithm: 'concurrency', limit: 5, window: '1m' });
const chat = new WebSocketServer({ noServer: true, maxPayload: MAX_MESSAGE_BYTES });

function send(socket: WebSocket, message: object): void {
  if (socket.bufferedAmount > MAX_UNREAD_BYTES) socket.terminate();
  else socket.send(JSON.stringify(message));
}

function join(socket: WebSocket, request: IncomingMessage): void {
  // A real app takes the user from its session: a name the client picks is a limit the client can dodge.
  const user = new URLSearchParams(request.url?.split('?')[1]).get('user') || 'guest';

  socket.on('error', () => socket.terminate());
  socket.on('message', (data) => {
    const { allowed, retryAfterMs } = limiter.consumeSync(user);
    if (!allowed) return send(socket, { error: 'Too many messages', retryAfterMs });
    for (const client of chat.clients) send(client, { user, text: data.toString() });
  });
}

const server = createServer((_request, response) => response.writeHead(426).end('Connect with a WebSocket.'));
server.on('upgrade', async (request, socket, head) => {
  if (await connections.upgrade(request, socket)) chat.handleUpgrade(request, socket, head, join);
});

server.listen(Number(process.env.PORT ?? 3000), '127.0.0.1', () => {
  const url = `ws://127.0.0.1:${(server.address() as AddressInfo).port}`;
  console.log(`Listening on ${url}\nJoin with: npx wscat -c '${url}/?user=ann'`);
});
