import { type Notify, toError } from 'rate-limiter-core';
import type { Policy } from 'rate-limiter-core/kernel';
import type { Cancel } from 'rate-limiter-core/platform';

/** A limiter that takes its rules from a source that changes. */
export interface Follower {
  readonly apply: (policy: Policy) => void;
  readonly notify: Notify;
}

/** The followers of one source, with a timer that runs only while there are some. */
export class Followers<F extends Follower> {
  readonly all = new Set<F>();
  private stopTimer: Cancel | undefined;

  constructor(
    private readonly warningCode: string,
    private readonly startTimer: () => Cancel,
  ) {}

  /** The result takes it off again. */
  add(follower: F): () => void {
    this.all.add(follower);
    this.stopTimer ??= this.startTimer();
    return () => {
      this.all.delete(follower);
      if (this.all.size > 0) return;
      this.stopTimer?.();
      this.stopTimer = undefined;
    };
  }

  /** `source` names the rules, for a follower that refuses them. */
  give(follower: F, policy: Policy, source: string): void {
    try {
      follower.apply(policy);
    } catch (error) {
      this.warn(follower, `${source}: ${toError(error).message}`);
    }
  }

  warn({ notify }: F, fault: string): void {
    notify('warning', { code: this.warningCode, message: `${fault} The last good rules stay in force.` });
  }
}
