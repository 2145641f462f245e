import {
  atLeast,
  type Charge,
  longerOf,
  type Override,
  RateLimiterError,
  shared,
  type StoreContract,
  type Timeout,
  toError,
} from 'rate-limiter-core';
import { type Cancel, platform } from 'rate-limiter-core/platform';
import { OverriddenCharge } from './apply';
import { Freshness } from './freshness';
import { Replica } from './replica';
import { describeRules, type RuleDescription } from './rule-directory';
import { type OverrideChange, OverrideWriter } from './writer';

const POLL_MS = 1000;
/** Decisions are degraded until the first load, so that one is tried more often. */
const RETRY_MS = 250;
/** Nobody's request waits this long, and a page of overrides is larger than a decision. */
const LEAST_TIMEOUT_MS = 1000;
const FAILURES_TO_REPORT = 5;
const DESCRIBE_EVERY_MS = 3_600_000;
const MOST_USERS_IN_WORKER = 100;
/** A Worker may make a store for each request, too. So there, polling rests when no decision has come for this long. */
const MOST_IDLE_POLLS = 5;

/** A limiter with `overrides: true`. */
export interface OverrideUser {
  readonly timeout: Timeout;
  /** Gives the same list until the rules change. */
  rules(): readonly RuleDescription[];
  onChange(): void;
  warn(code: string, message: string): void;
}

const byStore = shared('overrides', () => new WeakMap<StoreContract, Overrides>());

/** The overrides of one store, which its limiters share. It follows the store while any of them is open. */
export class Overrides {
  readonly freshness = new Freshness(() => this.poll());
  private readonly replica: Replica;
  /** This region's comes first. */
  private readonly writers: readonly OverrideWriter[];
  /** With the rules that each last described. */
  private readonly users = new Map<OverrideUser, { rules: unknown; atMs: number } | undefined>();
  /** The longest that a request of any user waits. */
  private requestTimeout: Timeout = 0;
  private stopPolling: Cancel | undefined;
  private cancelRetry: Cancel | undefined;
  private latestUser: OverrideUser | undefined;
  private polling = false;
  private describing = false;
  private failures = 0;
  private idlePolls = 0;

  private constructor(private readonly store: StoreContract) {
    const { documents, otherRegions = [], clock } = store;
    this.replica = new Replica(documents, clock, {
      onAnswer: (): void => this.freshness.noteAnswer(),
      onChange: (): void => this.users.forEach((_, user) => user.onChange()),
      onLoss: (what): void => this.warnOfLoss(what),
    });
    const remotes = otherRegions.map((region) => new Replica(region, clock));
    this.writers = [this.replica, ...remotes].map((replica) => new OverrideWriter(replica));
  }

  static of(store: StoreContract): Overrides {
    return byStore.get(store) ?? byStore.set(store, new Overrides(store)).get(store)!;
  }

  /** The result takes the user off again. */
  open(user: OverrideUser): () => void {
    // A Worker may make a limiter for each request, and never close it. The first ones stay, and the latest.
    if (platform.worker && this.users.size >= MOST_USERS_IN_WORKER) this.users.delete(this.latestUser!);
    this.users.set((this.latestUser = user), undefined);
    this.requestTimeout = longerOf(this.requestTimeout, user.timeout);
    // Only this process can change the overrides of a store in its memory.
    if (this.store.remote) {
      if (this.stopPolling === undefined || this.isResting) this.startPolling();
      // Not at once, because the limiter is still being made. A Worker can do no I/O before its first request.
      (platform.worker ? platform.clock.nextTurn : queueMicrotask)(this.tick);
    }
    return () => {
      this.users.delete(user);
      if (user === this.latestUser) this.latestUser = undefined;
      if (this.users.size > 0) return;
      this.stopPolling?.();
      this.cancelRetry?.();
      this.stopPolling = undefined;
      this.freshness.giveUp();
    };
  }

  /** Whether a decision can go ahead without waiting for a load. */
  get ready(): boolean {
    if (this.stopPolling !== undefined && this.isResting) {
      this.startPolling();
      this.tick();
    }
    this.idlePolls = 0;
    return this.isFresh;
  }

  /** The override in force for a client: its own, else the rule's. */
  find(rule: string, key: string): Override | undefined {
    return this.replica.table.find(rule, key);
  }

  /** The charge under the override in force now, or under the configured limit if there is none. */
  apply(charge: Charge): Charge {
    const configured = charge.configured ?? charge;
    const override = this.find(charge.rule.name, charge.key);
    return override === undefined ? configured : new OverriddenCharge(configured, override);
  }

  /** For charges that have the configured limits. Most requests have no override, and get their own list back. */
  applyAll(charges: readonly Charge[]): readonly Charge[] {
    let applied: Charge[] | undefined;
    for (let i = 0; i < charges.length; i++) {
      const charge = charges[i]!;
      const override = this.replica.table.find(charge.rule.name, charge.key);
      if (override !== undefined) (applied ??= charges.slice())[i] = new OverriddenCharge(charge, override);
    }
    return applied ?? charges;
  }

  /** Reads the store. In an outage it gives those that this process still applies. */
  async list(): Promise<Override[]> {
    const endLoad = this.freshness.startLoad();
    try {
      await this.load();
      endLoad(undefined);
    } catch (error) {
      if (!this.freshness.everLoaded) throw error;
    }
    return this.replica.table.list();
  }

  /** Gives the override that it set, or the one in force that it removed. */
  async change(change: OverrideChange): Promise<Override | undefined> {
    const [local, ...remotes] = this.writers;
    const result = await local!.submit(change, this.timeout);
    const results = await Promise.allSettled(remotes.map((writer) => writer.submit(change, this.timeout)));
    const failed = results.findIndex(({ status }) => status === 'rejected');
    if (failed < 0)
      return result ?? (results as PromiseFulfilledResult<Override>[]).find(({ value }) => value)?.value;
    const cause = toError((results[failed] as PromiseRejectedResult).reason);
    const message = `The change is in force in this region, but remotes[${failed}] did not take it. Make it again when that region is back. ${cause.message}`;
    throw new RateLimiterError('STORE_UNAVAILABLE', message, { cause });
  }

  private get isFresh(): boolean {
    return this.stopPolling === undefined || this.freshness.isFresh();
  }

  private get isResting(): boolean {
    return this.idlePolls >= MOST_IDLE_POLLS;
  }

  private startPolling(): void {
    this.idlePolls = 0;
    this.freshness.outdate();
    this.stopPolling = platform.clock.every(POLL_MS, () => {
      if (platform.worker) this.idlePolls++;
      if (this.isResting) this.stopPolling?.();
      else this.tick();
    });
  }

  private get timeout(): Timeout {
    return atLeast(LEAST_TIMEOUT_MS, this.requestTimeout);
  }

  private load(): Promise<void> {
    // Only a call can tell a silent store from one that is connecting, so the first one does that for those who wait.
    const tellsSilence = !this.isFresh && typeof this.requestTimeout !== 'number';
    const firstTimeout = tellsSilence ? this.requestTimeout : this.timeout;
    return this.replica.exclusive(() => this.replica.load(this.timeout, firstTimeout));
  }

  private readonly tick = (): void => {
    this.freshness.noteAwake();
    this.poll();
  };

  private poll(): void {
    if (!this.polling && this.stopPolling !== undefined)
      void platform.outsideRequest(
        () => this.pollOnce(),
        () => (this.polling = this.describing = false),
      );
  }

  private async pollOnce(): Promise<void> {
    this.polling = true;
    const endLoad = this.freshness.startLoad();
    const failure = await this.load().then(() => undefined, toError);
    // A freeze may have come while the reply was on its way.
    this.freshness.noteAwake();
    this.polling = false;
    if (!endLoad(failure)) return this.poll();
    if (failure === undefined) {
      this.failures = 0;
      return this.describeRules();
    }
    // An outage is already reported.
    if (this.store.stats().healthy && ++this.failures === FAILURES_TO_REPORT)
      this.warn(
        'OVERRIDES_NOT_LOADED',
        `The overrides cannot be read, so this process does not see changes to them: ${failure.message}`,
      );
    this.cancelRetry?.();
    if (!this.isFresh && !this.isResting)
      this.cancelRetry = platform.clock.inBackground(RETRY_MS, () => this.poll());
  }

  private async describeRules(): Promise<void> {
    if (this.describing) return;
    this.describing = true;
    for (const [user, last] of this.users) {
      const [rules, atMs] = [user.rules(), platform.epochMs()];
      if (last?.rules === rules && Math.abs(atMs - last.atMs) < DESCRIBE_EVERY_MS) continue;
      // Only the command needs this, and it says so if a rule is missing. The next poll tries again.
      const done = await describeRules(this.store.documents, rules, this.timeout).catch(() => false);
      if (done && this.users.has(user)) this.users.set(user, { rules, atMs });
    }
    this.describing = false;
  }

  private warnOfLoss(what: string): void {
    for (const user of this.users.keys()) this.users.set(user, undefined);
    this.warn(
      'OVERRIDES_LOST',
      `The store has lost ${what}, so the configured limits apply to those clients. It was emptied, it restarted without persistence, or it evicts keys that have no expiry. Set the overrides again.`,
    );
  }

  private warn(code: string, message: string): void {
    const [user] = this.users.keys();
    user?.warn(code, message);
  }
}
