import type { ResponseLifecycle } from '../http/framework';
import type { RequestContext } from '../keys/request-context';
import type { Engine } from '../limiter/engine';
import { after, type MaybePromise } from '../maybe-promise';
import { Matcher } from '../rules/matcher';
import { pathWarnings } from '../rules/path-warnings';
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
    for (const { code, message } of pathWarnings({ name: 'overload', match }, 'option'))
      events.warnAtStartUp(code, message);
    overloadControllers.push(this.controller);
  }

  admit<Req, Res>(
    lifecycle: ResponseLifecycle<Req, Res>,
    context: RequestContext,
    response: Res,
  ): MaybePromise<Verdict> {
    const admission = new Admission(
      this.controller,
      lifecycle,
      context.request as Req,
      response,
    ) as Admission;
    return this.matcher === undefined
      ? this.start(admission, context)
      : this.startIfCovered(admission, context);
  }

  private startIfCovered(admission: Admission, context: RequestContext): MaybePromise<Verdict> {
    return after(this.matcher!.select(context), (found) =>
      found.length > 0 ? this.start(admission, context) : 'not covered',
    );
  }

  private start(admission: Admission, context: RequestContext): MaybePromise<Verdict> {
    admission.slot = this.controller.tryStart(admission);
    if (admission.slot === undefined) return this.wait(admission, context);
    this.classifier.check(context);
    return admission;
  }

  private wait(admission: Admission, context: RequestContext): MaybePromise<Verdict> {
    const sinceMs = realEventLoop.nowMs();
    return after(this.classifier.claimOf(context), (claim) => this.enqueue(admission, claim, sinceMs));
  }

  private enqueue(admission: Admission, claim: Claim, sinceMs: number): Promise<Verdict> {
    const { controller } = this;
    return new Promise((resolve) => {
      const waiter: Waiter = {
        key: claim.key,
        priority: claim.priority,
        sinceMs,
        waitsForClient: () => admission.waitsForClient(),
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
