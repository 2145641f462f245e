import { type Notify, toError } from 'rate-limiter-core';
import type { Policy, RulesFeed } from 'rate-limiter-core/kernel';
import { platform } from 'rate-limiter-core/platform';
import { FileChanges } from './changes';
import { Followers } from './followers';
import { readRulesFile } from './read';

const LOOK_EVERY_MS = 250;

/** A rules file that any number of limiters follow, on one timer. */
export class WatchedFile implements RulesFeed {
  private readonly changes: FileChanges;
  private readonly followers = new Followers('INVALID_RULES_FILE', () =>
    platform.appClock.every(LOOK_EVERY_MS, () => void this.look()),
  );
  private policy: Policy;
  private lastFault: string | undefined;
  private looking = false;

  constructor(readonly path: string) {
    // In this order, so that a write during the first read counts as a change.
    this.changes = new FileChanges(path);
    this.policy = readRulesFile(path);
  }

  current(): Policy {
    return this.policy;
  }

  watch(apply: (policy: Policy) => void, notify: Notify): () => void {
    return this.followers.add({ apply, notify });
  }

  async look(): Promise<void> {
    // A hung mount must not fill the thread pool.
    if (this.looking) return;
    this.looking = true;
    await this.changes.look();
    this.looking = false;
    if (this.followers.all.size === 0) return;
    const content = this.changes.take(() => this.read());
    if (typeof content === 'string') this.refuse(content);
    else if (content !== undefined) this.accept(content);
  }

  /** The policy, or what is wrong with the file. */
  private read(): Policy | string {
    try {
      return readRulesFile(this.path);
    } catch (error) {
      return toError(error).message;
    }
  }

  private refuse(fault: string): void {
    if (fault === this.lastFault) return;
    this.lastFault = fault;
    for (const follower of this.followers.all) this.followers.warn(follower, fault);
  }

  private accept(policy: Policy): void {
    this.policy = policy;
    this.lastFault = undefined;
    for (const follower of this.followers.all) this.followers.give(follower, policy, this.path);
  }
}
