import { type Cancel, nextTurn, platform } from 'rate-limiter-core/platform';
import type { OnHandlerEnd } from '../framework';
import { HandlerEndListeners } from '../handler-end';
import { hasBody, isSentByBun } from './bun-body';
import { goesOnToRoute } from './next';

type OnEnd = (status?: number) => Promise<unknown>;

/** What nginx logs for a client that left. Nobody receives it. */
const CLIENT_LEFT = 499;
/** Reading one chunk ahead finds the end of a body that is one piece of text, even if nobody reads the response. */
const CHUNKS_AHEAD = 2;
/** A server starts to read a body at once. One that is still unread after this long was dropped by other middleware. */
const UNREAD_MS = 10_000;

/** Neither an accepted WebSocket nor a network error can be made anew. */
function canCopy({ status }: Response): boolean {
  return status >= 200;
}

/** An app may return one response without a body to every client. Asking for `body` is slow, so it comes last. */
function mayBeShared(response: Response): boolean {
  return !response.headers.has('content-type') && !hasBody(response);
}

/** A Web `Response` is made by the handler, after the decision. This keeps what the limiter has to add to it. */
export class PendingResponse {
  status = CLIENT_LEFT;
  /** The refusal, if there is one. */
  answer: Response | undefined = undefined;
  /** Names and values by turns. */
  private readonly headers: string[] = [];
  private onEnd: OnEnd | undefined = undefined;
  private handlerEnd: HandlerEndListeners | undefined = undefined;
  private followsBody = false;
  private cancelUnread: Cancel | undefined = undefined;

  constructor(
    /** A function, because some servers build the real `Request` only when it is first used. */
    readonly request: () => Request,
    /** What the server passed beside the request. */
    readonly env: unknown,
  ) {}

  /** Whether `finish` is needed. If not, `addHeaders` is enough, and makes no promise. */
  get followed(): boolean {
    return this.onEnd !== undefined;
  }

  setHeader(name: string, value: string): void {
    this.headers.push(name, value);
  }

  /** A request may be followed both by its rules and by a queue that it waits in. */
  follow(callback: OnEnd, followsBody: boolean): void {
    const earlier = this.onEnd;
    const { signal } = this.request();
    let settled: Promise<unknown> | undefined;
    const onAbort = (): void => void end();
    const end: OnEnd = (status) => {
      signal.removeEventListener('abort', onAbort);
      this.cancelUnread?.();
      return (settled ??= earlier ? Promise.all([earlier(status), callback(status)]) : callback(status));
    };
    [this.onEnd, this.followsBody] = [end, followsBody || this.followsBody];
    if (signal.aborted) onAbort();
    else signal.addEventListener('abort', onAbort);
  }

  onHandlerEnd(callback: OnHandlerEnd): void {
    (this.handlerEnd ??= new HandlerEndListeners()).add(callback);
  }

  /** The adapter calls this when the handler has returned or thrown. */
  handlerEnded(): void {
    this.handlerEnd?.notify();
  }

  /** For a request that does not go on to its handler. */
  refusal(): Response {
    return this.addHeaders(this.answer ?? new Response(null, { status: CLIENT_LEFT }));
  }

  /** A header that the response already has stays, as one from a tighter limiter nearer to the handler must. */
  addHeaders(response: Response): Response {
    if (this.headers.length === 0) return response;
    try {
      if (!mayBeShared(response)) return this.setOn(response);
    } catch {
      // The headers of a redirect or of a fetched response are immutable, and only trying tells.
    }
    return canCopy(response) ? this.setOn(new Response(response.body, response)) : response;
  }

  /** Settles before the response is complete, because a serverless platform may freeze the process after that. */
  async finish(response: Response): Promise<Response> {
    const request = this.request();
    // A server drops the body of an answer to HEAD, and may neither read nor cancel it.
    const streams = this.followsBody && canCopy(response) && request.method !== 'HEAD';
    if (!streams || isSentByBun(response, request) || response.body === null) {
      await this.end(goesOnToRoute(request, response) ? undefined : response.status);
      return this.addHeaders(response);
    }
    const { status } = response;
    const body = this.followBody(response.body, status);
    this.cancelUnread = platform.appClock.inBackground(UNREAD_MS, () => body.locked || void this.end(status));
    const followed = new Response(body, response);
    // By then a body that is already whole has been read, and its slots are being freed.
    await nextTurn();
    return this.addHeaders(followed);
  }

  /** Settles the request. Only the first call counts, and later ones wait for it. */
  async end(status: number | undefined): Promise<void> {
    await this.onEnd?.(status);
  }

  private followBody(body: ReadableStream<Uint8Array>, status: number): ReadableStream<Uint8Array> {
    const reader = body.getReader();
    return new ReadableStream(
      {
        pull: async (controller): Promise<void> => {
          const { done, value } = await reader.read().catch(async (error: unknown) => {
            await this.end(undefined);
            throw error;
          });
          if (!done) return controller.enqueue(value);
          await this.end(status);
          controller.close();
        },
        cancel: async (reason): Promise<void> => {
          await Promise.all([this.end(undefined), reader.cancel(reason)]);
        },
      },
      { highWaterMark: CHUNKS_AHEAD },
    );
  }

  private setOn(response: Response): Response {
    const { headers } = this;
    const target = response.headers;
    // Backwards, so that the last value for a name stays, as it does on Node's response.
    for (let i = headers.length - 2; i >= 0; i -= 2)
      if (!target.has(headers[i]!)) target.set(headers[i]!, headers[i + 1]!);
    return response;
  }
}
