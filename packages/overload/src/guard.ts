import { after, type MaybePromise } from 'rate-limiter-core';
import type { DecisionRequest, Kernel } from 'rate-limiter-core/kernel';
import { Matcher } from 'rate-limiter-core/rules';
import type { Framework, NotAdmitted, Permit } from 'rate-limiter-http';
import { Classifier } from './classifier';
import { OverloadController } from './controller';
import { realEventLoop } from './event-loop';
import type { OverloadSettings } from './options';
import { OverloadPermit, type PermitSource } from './permit';

/** The `overload` option of one mount. It puts the controller between a framework's requests and their handlers. */
export class OverloadGuard implements PermitSource {
  readonly controller: OverloadController;
  readonly classifier: Classifier;
  readonly needsAddress: boolean;
  private readonly matcher: Matcher<{ definition: OverloadSettings }> | undefined;

  constructor(settings: OverloadSettings, kernel: Kernel) {
    const { maxWait, maxQueue, maxConcurrency = Infinity, match, key = 'ip' } = settings;
    this.controller = new OverloadController({ maxWait, maxQueue, maxConcurrency }, realEventLoop);
    this.classifier = new Classifier(settings, kernel.settings, kernel.events);
    this.needsAddress = [key].flat().includes('ip');
    this.matcher = match === undefined ? undefined : new Matcher([{ definition: settings }]);
    kernel.closeHooks.push(() => this.close());
  }

  admit<Req, Res>(
    framework: Framework<Req, Res>,
    request: DecisionRequest,
    response: Res,
    hasWaited: boolean,
  ): MaybePromise<Permit | NotAdmitted | undefined> {
    const { context } = request;
    const permit = new OverloadPermit(this, framework, context, response);
    // To ask a Web Request for its signal is slow, so a request that has just come is asked only about its connection.
    const mayHaveLeft = hasWaited || !framework.isConnected(context.request as Req);
    if (this.matcher === undefined) return permit.take(request, mayHaveLeft);
    const selected = this.matcher.select(context);
    return after(selected, (found) =>
      found.length > 0 ? permit.take(request, mayHaveLeft || selected instanceof Promise) : undefined,
    );
  }

  close(): void {
    this.controller.close();
  }
}
