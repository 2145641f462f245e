import { type Cancel, platform } from 'rate-limiter-core/platform';
import type { Client, Duplicate } from '../clients/client';
import { clientOver } from '../clients/supported';

const DUPLICATE_EVERY_MS = 1000;
/** A duplicate that has reached a frozen server never gets ready. */
const CONNECT_WITHIN_MS = 3000;

/**
 * A client stays on a demoted or frozen primary for as long as its connection is open, while a new connection finds the
 * new primary. The user's client is not ours to reconnect, so calls move to a duplicate. At most two exist: the one in
 * use, and the one that may replace it.
 */
export class Connection {
  /** Changes whenever calls move to another client. Those on the old one may never be answered. */
  generation = 0;
  private inUse: Duplicate | undefined;
  private candidate: Duplicate | undefined;
  private cancelTimer: Cancel | undefined;
  private nextDuplicateMs = 0;
  private users = 0;

  constructor(private readonly own: Client) {
    // The user's client has left its old connection. Either it is closed, or its next one is as good as ours.
    own.onChange(() => this.closeDuplicates());
  }

  /** The one that calls go to now. */
  get client(): Client {
    return this.inUse ?? this.own;
  }

  /** Call it repeatedly while the server is silent or a replica. It connects anew, and moves there once that is ready. */
  reconnect(): void {
    const state = this.candidate?.state();
    if (state === 'ready') return this.moveTo(this.takeCandidate());
    if (state === 'connecting' || this.users === 0 || platform.clock.nowMs() < this.nextDuplicateMs) return;
    this.takeCandidate()?.close();
    this.nextDuplicateMs = platform.clock.nowMs() + DUPLICATE_EVERY_MS;
    this.candidate = platform.outsideRequest(() => this.own.duplicate());
    this.cancelTimer = platform.clock.inBackground(CONNECT_WITHIN_MS, () => this.takeCandidate()?.close());
  }

  /** A duplicate is closed when every `retain` has had its result called. */
  retain(): () => void {
    this.users++;
    return () => {
      if (--this.users === 0) this.closeDuplicates();
    };
  }

  private takeCandidate(): Duplicate | undefined {
    const { candidate } = this;
    this.candidate = undefined;
    this.cancelTimer?.();
    return candidate;
  }

  private moveTo(next: Duplicate | undefined): void {
    if (next === this.inUse) return;
    this.inUse?.close();
    this.inUse = next;
    this.generation++;
  }

  private closeDuplicates(): void {
    this.takeCandidate()?.close();
    this.moveTo(undefined);
  }
}

const connections = new WeakMap<object, Connection>();

/** The stores on one client share its listeners and its duplicate. */
export function connectionOver(client: object): Connection {
  if (!connections.has(client)) connections.set(client, new Connection(clientOver(client)));
  return connections.get(client)!;
}
