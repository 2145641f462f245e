import { type Timeout, totalMsOf } from 'rate-limiter-core';
import { held, platform } from 'rate-limiter-core/platform';
import { StoreClock, TimeoutError } from 'rate-limiter-store';
import {
  decode,
  encode,
  type Envelope,
  type Message,
  type Operation,
  PROTOCOL,
  type Questions,
  REPLY_HEADER,
  type Replies,
} from './protocol';
import type { ObjectNamespace } from './runtime';

const SERVER = 'The Durable Object';
/** A stub needs a URL, and ignores its host. */
const URL = 'https://rate-limit-object.invalid/';

export class WrongClassError extends Error {}

/** The object answered, and changed nothing. */
export class NotRunError extends Error {}

/** Calls one object. Each call has its own stub, because a stub cannot outlive the request that made it. */
export class ObjectClient {
  private readonly clock = new StoreClock(() => platform.clock.nowMs());

  constructor(
    private readonly namespace: ObjectNamespace,
    private readonly name: string,
  ) {}

  /**
   * When a call that is sent now is given up, by the object's clock. An object that is starting, or far away, is as silent
   * as one that hangs, so a call gets the whole of its timeout.
   */
  deadlineOf(timeout: Timeout): number {
    return (this.clock.known ? this.clock.nowMs() : platform.epochMs()) + totalMsOf(timeout);
  }

  call<Name extends Operation>(
    operation: Name,
    question: Questions[Name],
    timeout: Timeout,
    deadlineMs: number = this.deadlineOf(timeout),
  ): Promise<{ reply: Replies[Name]; nowMs: number }> {
    const totalMs = totalMsOf(timeout);
    const message = { protocol: PROTOCOL, operation, question, deadlineMs } as Message;
    const answer = new Promise<{ reply: Replies[Name]; nowMs: number }>((resolve, reject) => {
      const cancel = platform.clock.after(totalMs, () => reject(new TimeoutError(SERVER, totalMs)));
      this.clock
        .follow(() => this.send<Replies[Name]>(message))
        .then((envelope) => {
          if ('reply' in envelope) return resolve(envelope);
          throw 'late' in envelope ? new TimeoutError(SERVER, totalMs) : new NotRunError(envelope.error);
        })
        .catch(reject)
        .finally(cancel);
    });
    // A refund or a release may be sent after the response.
    return held(answer);
  }

  private async send<Reply>(message: Message): Promise<Envelope<Reply>> {
    const { namespace } = this;
    const stub = namespace.get(namespace.idFromName(this.name));
    const response = await stub.fetch(URL, { method: 'POST', body: encode(message) });
    const text = await response.text();
    if (!response.headers.has(REPLY_HEADER)) throw new WrongClassError(`${SERVER} is of another class.`);
    return decode(text) as Envelope<Reply>;
  }
}
