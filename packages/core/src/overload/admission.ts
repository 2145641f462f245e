import type { ResponseLifecycle } from '../http/framework';
import type { RequestContext } from '../keys/request-context';
import type { MaybePromise } from '../maybe-promise';
import type { OverloadGuard } from './guard';
import type { Slot, Work } from './slot';

/** A response that is piped never ends once its client has left. */
const AFTER_LEAVING_MS = 10_000;

/** One request's hold on a slot of the controller. */
export class Admission<Req = unknown, Res = unknown> implements Work {
  slot: Slot | undefined = undefined;
  /** It has given its slot back while a rule makes it wait, and needs another before its handler starts. */
  isPaused = false;

  constructor(
    readonly guard: OverloadGuard,
    readonly lifecycle: ResponseLifecycle<Req, Res>,
    readonly context: RequestContext,
    readonly response: Res,
  ) {}

  get request(): Req {
    return this.context.request as Req;
  }

  waitsForClient(): boolean {
    return this.lifecycle.waitsForClient(this.request, this.response);
  }

  isAbandoned(): boolean {
    return this.lifecycle.hasLeft(this.request, this.response);
  }

  hasLeft(): boolean {
    return this.isAbandoned() || this.lifecycle.hasEnded(this.response);
  }

  /** Gives the slot back unused, as when a rule refuses the request. */
  cancel(): void {
    this.end(false);
  }

  pause(): void {
    if (this.slot === undefined) return;
    this.end(false);
    this.isPaused = true;
  }

  /** Keeps the slot until the handler is done if the rules let the request pass, and otherwise gives it back. */
  runIf(askRules: () => MaybePromise<boolean>): MaybePromise<boolean> {
    let passed: MaybePromise<boolean> = false;
    try {
      passed = askRules();
    } finally {
      if (!(passed instanceof Promise)) this.follow(passed);
    }
    return passed instanceof Promise ? this.followOnceKnown(passed) : passed;
  }

  private async followOnceKnown(asked: Promise<boolean>): Promise<boolean> {
    let passed = false;
    try {
      return (passed = (await asked) && !this.hasLeft());
    } finally {
      this.follow(passed);
    }
  }

  private follow(passed: boolean): void {
    if (!passed) return this.cancel();
    this.lifecycle.onHandlerEnd(this.request, this.response, (ended) => this.end(ended), AFTER_LEAVING_MS);
  }

  private end(finished: boolean): void {
    const { slot } = this;
    this.slot = undefined;
    this.isPaused = false;
    if (slot !== undefined) this.guard.controller.end(slot, finished ? 'finished' : 'cancelled');
  }
}
