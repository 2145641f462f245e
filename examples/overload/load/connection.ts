import { connect, type Socket } from 'node:net';

/** A status, or why there is none. */
export type Answer = number | 'gave up' | 'failed';

/** One request at a time over a raw socket. Node's HTTP client would cost as much as the server that it measures. */
export class Connection {
  private readonly socket: Socket;
  private received = '';
  private onAnswer: ((answer: Answer) => void) | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(port: number) {
    this.socket = connect({ port, host: '127.0.0.1', noDelay: true })
      .on('data', (chunk) => this.read(chunk))
      // The `close` event follows, and reports the failure.
      .on('error', () => undefined)
      .on('close', () => this.finish('failed'));
  }

  get isOpen(): boolean {
    return this.socket.writable;
  }

  send(request: string, patienceMs: number, onAnswer: (answer: Answer) => void): void {
    this.onAnswer = onAnswer;
    this.timer = setTimeout(() => {
      this.close();
      this.finish('gave up');
    }, patienceMs);
    this.socket.write(request, 'latin1');
  }

  close(): void {
    this.socket.destroy();
  }

  private read(chunk: Buffer): void {
    const text = (this.received += chunk.toString('latin1'));
    const headEnd = text.indexOf('\r\n\r\n');
    if (headEnd === -1) return;
    const length = /^content-length: (\d+)/im.exec(text)?.[1];
    const isWhole =
      length === undefined ? text.endsWith('\r\n0\r\n\r\n') : text.length >= headEnd + 4 + Number(length);
    if (isWhole) this.finish(Number(text.split(' ', 2)[1]));
  }

  private finish(answer: Answer): void {
    const { onAnswer } = this;
    clearTimeout(this.timer);
    this.onAnswer = undefined;
    this.received = '';
    onAnswer?.(answer);
  }
}
