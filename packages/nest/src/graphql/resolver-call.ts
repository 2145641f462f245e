import type { IncomingMessage, ServerResponse } from 'node:http';
import { type Cancel, platform } from 'rate-limiter-core/platform';
import { type Framework, HandlerEndListeners, type OnHandlerEnd, overNodeHttp } from 'rate-limiter-http';
import type { PlatformObject } from '../options';
import type { Platform } from '../platforms';

type OnEnd = (status?: number) => Promise<unknown>;

/** Without a response to watch, a resolver that has not started by then is taken to have been stopped by a later guard. */
const START_WITHIN_MS = 5000;

const rawResponse = overNodeHttp<ServerResponse, ServerResponse>(
  (response): IncomingMessage => response.req,
  (response) => response,
);

/** One call of one resolver. It stands in for the response, which all the resolvers of an operation share. */
export class ResolverCall {
  /** The calls that need to hear of their resolver, by its list of arguments. Each guard that applied a rule has one. */
  static readonly followed = new WeakMap<object, ResolverCall[]>();

  status = 200;
  /** The problem document of a refusal. */
  problem: string | undefined = undefined;
  private onEnd: OnEnd | undefined = undefined;
  private handlerEnd: HandlerEndListeners | undefined = undefined;
  private hasStarted = false;
  private cancelTimer: Cancel | undefined = undefined;

  /** A subscription has no `response`. */
  constructor(
    private readonly args: object,
    private readonly response: ServerResponse | undefined,
  ) {}

  get hasLeft(): boolean {
    return this.response !== undefined && rawResponse.hasLeft(this.response, this.response);
  }

  setHeader(name: string, value: string): void {
    if (this.response?.headersSent === false) this.response.setHeader(name, value);
  }

  follow(onEnd: OnEnd): void {
    const earlier = this.onEnd;
    this.onEnd = earlier
      ? (status): Promise<unknown> => Promise.all([earlier(status), onEnd(status)])
      : onEnd;
    if (this.response !== undefined) whenOver(this.response, this);
  }

  onHandlerEnd(callback: OnHandlerEnd): void {
    (this.handlerEnd ??= new HandlerEndListeners()).add(callback);
    if (this.response !== undefined) whenOver(this.response, this);
  }

  /** The guard has let the call through, by the rules that are due so far. */
  admitted(): true {
    if (this.onEnd === undefined && this.handlerEnd === undefined) return true;
    const calls = ResolverCall.followed.get(this.args) ?? [];
    if (!calls.includes(this)) ResolverCall.followed.set(this.args, [...calls, this]);
    this.cancelTimer?.();
    if (this.response === undefined)
      this.cancelTimer = platform.appClock.inBackground(START_WITHIN_MS, () => void this.end());
    return true;
  }

  started(): void {
    this.hasStarted = true;
    this.cancelTimer?.();
  }

  /** With no status, the call stays charged. */
  async end(status?: number): Promise<void> {
    const { onEnd } = this;
    this.onEnd = undefined;
    // A resolver goes on when its client leaves, and gives a status when it is done.
    if (status !== undefined || !this.hasStarted) this.handlerEnd?.notify();
    await onEnd?.(status);
  }
}

/** One listener for each response, however many resolvers its operation calls. */
const callsByResponse = new WeakMap<ServerResponse, ResolverCall[]>();

function whenOver(response: ServerResponse, call: ResolverCall): void {
  if (response.writableEnded || call.hasLeft) return void call.end();
  const known = callsByResponse.get(response);
  if (known !== undefined) return void known.push(call);
  const calls = [call];
  callsByResponse.set(response, calls);
  rawResponse.onEnd(response, response, () => Promise.all(calls.map((each) => each.end())), false);
}

/** The framework, with a resolver's call in place of the response. Its request is a view of the real one. */
export function overResolver(framework: Platform): Framework<PlatformObject, ResolverCall> {
  return {
    ...framework,
    isRequest: () => false,
    // One operation can call a resolver many times under aliases, and each call is charged.
    identity: (view: object) => view,
    attach: (view, decision) => framework.attach(Object.getPrototypeOf(view), decision),
    headersSent: () => false,
    setHeader: (call, name, value) => call.setHeader(name, value),
    setStatus(call, status): void {
      call.status = status;
    },
    send(call, _contentType, body): void {
      call.problem = body;
    },
    end(): void {},
    hasEnded: () => false,
    hasLeft: (_view, call) => call.hasLeft,
    onEnd: (_view, call, onEnd) => call.follow(onEnd),
    onHandlerEnd: (_view, call, callback) => call.onHandlerEnd(callback),
    waitsForClient: () => false,
  };
}
