import { after, type MaybePromise } from 'rate-limiter-core';
import type { DecisionRequest } from 'rate-limiter-core/kernel';
import type { RequestContext } from 'rate-limiter-core/keys';
import type { Admission, NotAdmitted, Permit, ResponseLifecycle } from 'rate-limiter-http';
import { shedOutcome } from './claims';
import type { Classifier } from './classifier';
import type { OverloadController, Waiter } from './controller';
import { realEventLoop } from './event-loop';
import type { Claim } from './priority';
import type { Slot, Work } from './slot';

/** A response that is piped never ends once its client has left. */
const AFTER_LEAVING_MS = 10_000;

/** What a permit needs of the guard that gave it. */
export interface PermitSource extends Admission {
  readonly controller: OverloadController;
  readonly classifier: Classifier;
}

/** One request's hold on a slot of the controller. */
export class OverloadPermit<Req, Res> implements Permit, Work {
  private slot: Slot | undefined = undefined;
  isPaused = false;
  private wasDelivered = false;

  constructor(
    readonly admission: PermitSource,
    private readonly lifecycle: ResponseLifecycle<Req, Res>,
    private readonly context: RequestContext,
    private readonly response: Res,
  ) {}

  private get request(): Req {
    return this.context.request as Req;
  }

  waitsForClient(): boolean {
    return this.lifecycle.waitsForClient(this.request, this.response);
  }

  isAbandoned(): boolean {
    return !this.wasDelivered && this.lifecycle.hasLeft(this.request, this.response);
  }

  hasLeft(): boolean {
    return this.isAbandoned() || this.lifecycle.hasEnded(this.response);
  }

  take(request: DecisionRequest, mayHaveLeft: boolean): MaybePromise<Permit | NotAdmitted> {
    if (mayHaveLeft && this.hasLeft()) return 'left';
    this.slot = this.admission.controller.tryStart(this);
    if (this.slot === undefined) return this.wait(request);
    this.admission.classifier.check(this.context);
    return this;
  }

  resume(request: DecisionRequest): MaybePromise<Permit | NotAdmitted> {
    this.isPaused = false;
    return this.take(request, true);
  }

  cancel(): void {
    this.end(false);
  }

  pause(): void {
    if (this.slot === undefined) return;
    this.end(false);
    this.isPaused = true;
  }

  runIf(askRules: () => MaybePromise<boolean>): MaybePromise<boolean> {
    let passed: MaybePromise<boolean> = false;
    try {
      passed = askRules();
    } finally {
      if (!(passed instanceof Promise)) this.follow(passed);
    }
    return passed instanceof Promise ? this.followOnceKnown(passed) : passed;
  }

  private wait(request: DecisionRequest): MaybePromise<Permit | NotAdmitted> {
    const sinceMs = realEventLoop.nowMs();
    return after(this.admission.classifier.claimOf(this.context), (claim) =>
      this.enqueue(request, claim, sinceMs),
    );
  }

  private enqueue(request: DecisionRequest, claim: Claim, sinceMs: number): Promise<Permit | NotAdmitted> {
    const { controller } = this.admission;
    return new Promise((resolve) => {
      const waiter: Waiter = {
        key: claim.key,
        priority: claim.priority,
        sinceMs,
        waitsForClient: () => this.waitsForClient(),
        isAbandoned: () => this.isAbandoned(),
        hasLeft: () => this.hasLeft(),
        start: (slot) => {
          this.slot = slot;
          resolve(this);
        },
        shed: () => resolve(this.hasLeft() ? 'left' : shedOutcome(request, claim)),
      };
      const onEnd = async (): Promise<void> => {
        if (controller.withdraw(waiter)) resolve('left');
      };
      controller.wait(waiter);
      this.lifecycle.onEnd(this.request, this.response, onEnd, false);
    });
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
    const onEnd = (ended: boolean, wasDelivered = false): void => {
      this.wasDelivered = wasDelivered;
      this.end(ended);
    };
    this.lifecycle.onHandlerEnd(this.request, this.response, onEnd, AFTER_LEAVING_MS);
  }

  private end(finished: boolean): void {
    const { slot } = this;
    this.slot = undefined;
    this.isPaused = false;
    if (slot !== undefined) this.admission.controller.end(slot, finished ? 'finished' : 'cancelled');
  }
}
