import { Kernel, LocalStage, type Policy, type RulesFeed, type Settings } from 'rate-limiter-core/kernel';
import { MemoryStore } from 'rate-limiter-core/memory';
import type { ParsedRule } from 'rate-limiter-core/rules';
import { Notices } from 'rate-limiter-notices';
import type { OverloadController } from 'rate-limiter-overload';
import { Overrides, OverrideStage } from 'rate-limiter-overrides';
import type { FailsOver } from 'rate-limiter-store';
import { Waiting } from 'rate-limiter-waiting';
import { LockoutIndex } from './lockout-index';

/** What a limiter is made of. */
export interface Parts {
  readonly kernel: Kernel;
  readonly waiting: Waiting;
  readonly notices: Notices;
  readonly overrides: Overrides | undefined;
  /** Where the rules come from, unless they are written in code. */
  readonly feed: RulesFeed | undefined;
  /** One for each mount with the `overload` option. */
  readonly overloadControllers: OverloadController[];
}

/** The one place that knows every stage, and their order. */
export function assemble(rules: readonly ParsedRule[] | RulesFeed, settings: Settings): Parts {
  const store = settings.store ?? new MemoryStore();
  const overrides = settings.overrides ? Overrides.of(store) : undefined;
  const lockoutIndex = settings.hashKeys === true ? new LockoutIndex() : undefined;
  const kernel = new Kernel('watch' in rules ? rules.current() : { rules }, store, {
    ...settings,
    overridesInForce: overrides,
    noteCombinedKey: lockoutIndex?.noteCombinedKey,
  });

  const waiting = new Waiting(kernel);
  const notices = new Notices(kernel);
  const last = store.remote
    ? (store as FailsOver).lastStage(kernel, notices.afterWriteBack)
    : new LocalStage(kernel);
  const overriding = overrides && new OverrideStage(kernel, overrides, waiting.wakeAll);
  const stages = [waiting, overriding, notices, lockoutIndex].filter((stage) => stage !== undefined);
  kernel.open(stages, last);

  const feed = 'watch' in rules ? rules : undefined;
  if (feed !== undefined) {
    const reload = (policy: Policy): void => {
      kernel.activeRules.apply(policy);
      waiting.wakeAll();
      kernel.events.emit('rules', { source: feed.path, version: policy.version });
    };
    kernel.closeHooks.push(feed.watch(reload, kernel.events.emit));
  }
  return { kernel, waiting, notices, overrides, feed, overloadControllers: [] };
}
