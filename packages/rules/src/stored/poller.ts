import { type Notify, shared, type StoreContract } from 'rate-limiter-core';
import type { Policy } from 'rate-limiter-core/kernel';
import { platform } from 'rate-limiter-core/platform';
import { type Follower, Followers } from '../followers';
import { TIMEOUT } from './archive';
import { headName, SPACE, titleOf } from './format';
import { Replica } from './replica';

const POLL_MS = 1000;

interface ReplicaFollower extends Follower {
  readonly replica: Replica;
  /** The last version that it was given, and the last fault that it was told. */
  policy: Policy | undefined;
  fault?: Error | undefined;
}

const byStore = shared('stored-rules', () => new WeakMap<StoreContract, Poller>());

/** Follows all the stored rules that a process uses on one store, with one read a second while any limiter is open. */
export class Poller {
  private readonly replicas = new Map<string, Replica>();
  private readonly followers = new Followers<ReplicaFollower>('RULES_NOT_LOADED', () =>
    platform.clock.every(POLL_MS, () => void this.poll()),
  );
  private queue: Promise<void> = Promise.resolve();
  private polling = false;

  private constructor(private readonly store: StoreContract) {}

  static of(store: StoreContract): Poller {
    return byStore.get(store) ?? byStore.set(store, new Poller(store)).get(store)!;
  }

  /** Reads the store now. The replica tells what came of it. */
  async load(name: string): Promise<Replica> {
    const replica = this.replicas.get(name) ?? new Replica(this.store, name);
    this.replicas.set(name, replica);
    await this.refresh([replica]);
    if (replica.fault?.code === 'NO_STORED_RULES' && (await replica.copyFromRegions()))
      await this.refresh([replica]);
    return replica;
  }

  watch(replica: Replica, apply: Follower['apply'], notify: Notify): () => void {
    return this.followers.add({ replica, apply, notify, policy: replica.policy });
  }

  async poll(): Promise<void> {
    const { all } = this.followers;
    if (this.polling || all.size === 0) return;
    this.polling = true;
    await this.refresh([...new Set([...all].map(({ replica }) => replica))]);
    this.polling = false;
    for (const follower of all) {
      this.update(follower);
      follower.replica.copyToRegions();
    }
  }

  private update(follower: ReplicaFollower): void {
    const { name, policy, fault } = follower.replica;
    if (fault !== undefined && fault !== follower.fault) this.followers.warn(follower, fault.message);
    follower.fault = fault;
    if (policy === undefined || policy === follower.policy) return;
    follower.policy = policy;
    this.followers.give(follower, policy, titleOf(name, policy.version));
  }

  /** One at a time, so that a slow answer cannot bring an older version back. */
  private refresh(replicas: readonly Replica[]): Promise<void> {
    const heads = replicas.map(({ name }) => headName(name));
    return (this.queue = this.queue.then(async () => {
      try {
        const { texts } = await this.store.documents.read(SPACE, heads, TIMEOUT);
        await Promise.all(replicas.map((replica, i) => replica.follow(texts[i])));
      } catch (error) {
        for (const replica of replicas) replica.noteOutage(error);
      }
    }));
  }
}
