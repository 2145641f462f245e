import type { Client } from './arrivals';
import { type Answer, Connection } from './connection';

/** Node closes a connection that has been idle for 5 s, and a request sent at that moment would fail. */
const LONGEST_IDLE_MS = 3000;

/** Forwards the clients' requests as a reverse proxy does. It opens a connection whenever none is idle. */
export class ClientProxy {
  private readonly idle: { connection: Connection; sinceMs: number }[] = [];

  constructor(
    private readonly port: number,
    private readonly keepAlive: boolean,
  ) {}

  send({ address, priority }: Client, patienceMs: number, onAnswer: (answer: Answer) => void): void {
    const request =
      `GET / HTTP/1.1\r\nHost: localhost\r\nX-Forwarded-For: ${address}\r\n` +
      (priority === undefined ? '' : `X-Priority: ${priority}\r\n`) +
      (this.keepAlive ? '\r\n' : 'Connection: close\r\n\r\n');
    const connection = this.takeIdle() ?? new Connection(this.port);
    connection.send(request, patienceMs, (answer) => {
      if (this.keepAlive && connection.isOpen) this.idle.push({ connection, sinceMs: performance.now() });
      else connection.close();
      onAnswer(answer);
    });
  }

  close(): void {
    for (const { connection } of this.idle.splice(0)) connection.close();
  }

  private takeIdle(): Connection | undefined {
    for (let last = this.idle.pop(); last !== undefined; last = this.idle.pop()) {
      if (last.connection.isOpen && performance.now() - last.sinceMs < LONGEST_IDLE_MS)
        return last.connection;
      last.connection.close();
    }
    return undefined;
  }
}
