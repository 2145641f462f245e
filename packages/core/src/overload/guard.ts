import type { Framework } from '../http/framework';
import type { RequestContext } from '../keys/request-context';
import type { Engine } from '../limiter/engine';
import { after, type MaybePromise } from '../maybe-promise';
import { Matcher } from '../rules/matcher';
import { Admission } from './admission';
import { Classifier } from './classifier';
import { OverloadController, type Waiter } from './controller';
import { realEventLoop } from './event-loop';
import type { OverloadSettings } from './options';
import type { Claim } from './priority';

/** A request that is shed gives its claim. One whose client has left gives `'left'`. */
export type Verdict = Admission | Claim | 'left' | 'not covered';

/** The `overload` option of one middleware. It puts the controller between a framework's requests and their handlers. */
export class OverloadGuard {
  readonly controller: OverloadController;
  private readonly classifier: Classifier;
  private readonly matcher: Matcher<{ definition: OverloadSettings }> | undefined;

  constructor(
    readonly settings: OverloadSettings,
    { settings: keySettings, events, overloadControllers }: Engine,
  ) {
    const { maxWait, maxQueue, maxConcurrency = Infinity, match } = settings;
    this.controller = new OverloadController({ maxWait, maxQueue, maxConcurrency }, realEventLoop);
    this.classifier = new Classifier(settings, keySettings, events);
    this.matcher = match === undefined ? undefined : new Matcher([{ definition: settings }]);
    overloadControllers.push(this.controller);
  }

  /** `hasWaited` says that an async callback has come before, during which the client may have left. */
  admit<Req, Res>(
    framework: Framework<Req, Res>,
    context: RequestContext,
    response: Res,
    hasWaited: boolean,
  ): MaybePromise<Verdict> {
    const admission = new Admission(this, framework, context, response) as Admission;
    // To ask a Web Request for its signal is slow, so a request that has just come is asked only about its connection.
    const mayHaveLeft = hasWaited || !framework.isConnected(context.request as Req);
    return this.matcher === undefined
      ? this.start(admission, mayHaveLeft)
      : this.startIfCovered(admission, mayHaveLeft);
  }

  /** A request that a rule has kept waiting competes for a slot again, or such requests would escape the limit. */
  readmit(admission: Admission): MaybePromise<Verdict> {
    admission.isPaused = false;
    return this.start(admission, true);
  }

  private startIfCovered(admission: Admission, mayHaveLeft: boolean): MaybePromise<Verdict> {
    const selected = this.matcher!.select(admission.context);
    return after(selected, (found) =>
      found.length > 0 ? this.start(admission, mayHaveLeft || selected instanceof Promise) : 'not covered',
    );
  }

  private start(admission: Admission, mayHaveLeft: boolean): MaybePromise<Verdict> {
    if (mayHaveLeft && admission.hasLeft()) return 'left';
    admission.slot = this.controller.tryStart(admission);
    if (admission.slot === undefined) return this.wait(admission);
    this.classifier.check(admission.context);
    return admission;
  }

  private wait(admission: Admission): MaybePromise<Verdict> {
    const sinceMs = realEventLoop.nowMs();
    return after(this.classifier.claimOf(admission.context), (claim) =>
      this.enqueue(admission, claim, sinceMs),
    );
  }

  private enqueue(admission: Admission, claim: Claim, sinceMs: number): Promise<Verdict> {
    const { controller } = this;
    return new Promise((resolve) => {
      const waiter: Waiter = {
        key: claim.key,
        priority: claim.priority,
        sinceMs,
        waitsForClient: () => admission.waitsForClient(),
        isAbandoned: () => admission.isAbandoned(),
        hasLeft: () => admission.hasLeft(),
        start(slot): void {
          admission.slot = slot;
          resolve(admission);
        },
        shed: () => resolve(admission.hasLeft() ? 'left' : claim),
      };
      const onEnd = async (): Promise<void> => {
        if (controller.withdraw(waiter)) resolve('left');
      };
      controller.wait(waiter);
      admission.lifecycle.onEnd(admission.request, admission.response, onEnd, false);
    });
  }
}
