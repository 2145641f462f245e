import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { setTimeout } from 'node:timers';

/** A faulty network between a client and a server on this machine. */
export class TcpProxy {
  /** Added in each direction. It may change at any time: bytes never overtake each other. */
  latencyMs = 0;
  /** A new connection carries nothing for this long, as during a handshake. */
  connectDelayMs = 0;
  /** Requests still arrive. Only `cut` ends it, since a stream with a gap is of no use. */
  dropReplies = false;
  /** Starts `dropReplies` once this many more replies have passed. */
  repliesBeforeDrop = Infinity;
  droppedBytes = 0;
  private severed = false;
  private readonly sockets = new Set<Socket>();
  private readonly server = createServer({ noDelay: true }, (client) => this.accept(client));

  private constructor(private readonly targetPort: number) {}

  static async start(targetPort: number): Promise<TcpProxy> {
    const proxy = new TcpProxy(targetPort);
    await once(proxy.server.listen(0, '127.0.0.1'), 'listening');
    return proxy;
  }

  get port(): number {
    return (this.server.address() as AddressInfo).port;
  }

  /** Closes every connection, and each new one until `heal`. */
  cut(): void {
    this.severed = true;
    this.dropReplies = false;
    this.repliesBeforeDrop = Infinity;
    for (const socket of this.sockets) socket.destroy();
  }

  heal(): void {
    this.severed = false;
  }

  async stop(): Promise<void> {
    this.cut();
    await once(this.server.close(), 'close');
  }

  private accept(client: Socket): void {
    if (this.severed) return void client.destroy();
    const upstream = connect({ port: this.targetPort, host: '127.0.0.1', noDelay: true });
    this.relay(client, upstream, () => false);
    this.relay(upstream, client, () => this.dropReplies || this.repliesBeforeDrop-- <= 0);
    if (this.connectDelayMs === 0) return;
    client.pause();
    setTimeout(() => client.resume(), this.connectDelayMs);
  }

  private relay(from: Socket, to: Socket, drops: () => boolean): void {
    // A step that is due waits for those before it, so the order holds when the latency drops.
    const waiting: { step: () => unknown; due: boolean }[] = [];
    const later = (step: () => unknown): void => {
      const entry = { step, due: false };
      const release = (): void => {
        entry.due = true;
        while (waiting[0]?.due) waiting.shift()!.step();
      };
      waiting.push(entry);
      if (this.latencyMs > 0) setTimeout(release, this.latencyMs);
      else release();
    };
    this.sockets.add(from);
    from.on('data', (chunk: Buffer) => {
      if (drops()) this.droppedBytes += chunk.length;
      else later(() => to.write(chunk));
    });
    // An error is followed by 'close'.
    from.on('error', () => undefined);
    from.on('close', () => {
      this.sockets.delete(from);
      later(() => to.end());
    });
  }
}
