import { randomBytes } from 'node:crypto';
import { performance } from 'node:perf_hooks';
import { setTimeout } from 'node:timers';
import { outsideRequest, toError } from 'rate-limiter-core/internal';
import { Batch, STATUS } from './batch';
import { Breaker } from './breaker';
import type { ScriptCall } from './connection';
import { Deadline, TimeoutError } from './deadline';
import type { Health } from './health';
import type { Layout } from './layout';
import { BATCH_SCRIPT } from './scripts';
import { ServerClock } from './server-clock';
import type { ShardedConnection } from './sharding';
import type { WaitClock } from './wait-clock';

const CONNECT_POLL_MS = 5;
/** A server whose replies keep coming too late for their deadline is not worth more tries. */
const MOST_SENDS = 8;

/** Why a failed batch is known not to have run. A `mixed` one named the keys of several shards. */
export type NotRun = 'unsent' | 'mixed';

/** What the shards of one store have in common. */
export interface ShardContext {
  readonly connection: ShardedConnection;
  readonly layout: Layout;
  readonly health: Health;
  /** A batch is entered here before its calls hear that it failed. */
  readonly notRun: WeakMap<Batch, NotRun>;
  waitClockOf(node: string): WaitClock;
  /** A node that had failed is being called again. */
  onReachable(): void;
}

interface Flight {
  readonly batch: Batch;
  readonly deadline: Deadline;
  readonly payload: string;
  sends: number;
}

/** Sends batches to one Redis node, and sees to it that each is answered in time. */
export class Shard {
  readonly breaker: Breaker;
  readonly waitClock: WaitClock;
  private readonly connection: ShardedConnection;
  private readonly health: Health;
  private readonly clock = new ServerClock();
  private readonly id = randomBytes(9).toString('base64url');
  private sent = 0;
  /** Where the last failed batch went, for a probe to follow. The batch itself would keep its requests in memory. */
  private failed: Pick<Batch, 'slot' | 'timeoutMs' | 'keys'> | undefined;
  /** One call loads the script and learns the server's clock. The others wait for it, or each would be sent thrice. */
  private first: { readonly flight: Flight; readonly held: Flight[] } | undefined;

  constructor(
    private readonly node: string,
    private readonly context: ShardContext,
  ) {
    this.connection = context.connection;
    this.health = context.health;
    this.waitClock = context.waitClockOf(node);
    this.breaker = new Breaker({
      probe: (): Promise<unknown> | undefined => this.probe(),
      tick: (): void => this.review(),
      onDown: (error): void => this.health.down(this, error),
      onReachable: (): void => context.onReachable(),
      onUp: (): void => this.health.up(this),
    });
  }

  send(batches: readonly Batch[]): void {
    const flights = batches.map((batch) => this.flightOf(batch, batch.keys[1]!));
    if (this.clock.known) return void this.transmit(flights);
    for (const flight of flights) {
      if (this.first !== undefined) this.first.held.push(flight);
      else {
        this.first = { flight, held: [] };
        // A Cluster client opens its connection to the node for this call.
        void outsideRequest(() => this.transmit([flight]));
      }
    }
  }

  /** Sends the calls that waited for `flight`, now that it has been answered or has failed. */
  private sendHeldBehind(flight: Flight): void {
    if (this.first?.flight !== flight) return;
    const held = this.first.held.filter(({ deadline }) => deadline.open);
    this.first = undefined;
    for (const { deadline } of held) deadline.renew(0);
    void this.transmit(held);
  }

  private flightOf(batch: Batch, key: string): Flight {
    batch.keys[0] = this.context.layout.callKey(
      key,
      batch.retried?.name ?? this.id + (this.sent++).toString(36),
    );
    const deadline = new Deadline(batch.timeoutMs, this.waitClock, () =>
      this.fail(flight, new TimeoutError(this.node || 'Redis', batch.timeoutMs)),
    );
    const flight = { batch, deadline, payload: batch.encode(), sends: 0 };
    return flight;
  }

  /** Settles when the client is done with the last of them. */
  private transmit(flights: readonly Flight[]): Promise<unknown> | undefined {
    if (flights.length === 0) return undefined;
    const state = this.health.connectionState();
    // Nothing enters the client's offline queue, which has no bound.
    if (state === 'starting') {
      setTimeout(
        () => void this.transmit(flights.filter(({ deadline }) => deadline.open)),
        CONNECT_POLL_MS,
      ).unref();
    } else if (state === 'down') {
      for (const flight of flights) this.fail(flight, new Error('The Redis client is not connected.'));
    }
    if (state !== 'ready') return undefined;

    const sentMs = performance.now();
    const waitMarkMs = this.waitClock.read();
    for (const flight of flights) flight.sends++;
    const calls = flights.map(({ batch, deadline, payload }): ScriptCall => ({
      keys: batch.keys,
      onResend: this.noteReply,
      args: [
        `${this.clock.at(deadline.atMs)}`,
        payload,
        ...(batch.retried ? [`${batch.retried.keepMs}`] : []),
      ],
    }));
    const landings = this.connection.runAll(BATCH_SCRIPT, calls).map((reply, i) =>
      reply.then(
        (numbers) => this.receive(flights[i]!, numbers as unknown[], sentMs, waitMarkMs),
        (error: unknown) => this.receiveError(flights[i]!, toError(error)),
      ),
    );
    return landings.at(-1);
  }

  private readonly noteReply = (): void => this.waitClock.noteReply();

  private receive(flight: Flight, reply: unknown[], sentMs: number, waitMarkMs: number): unknown {
    this.waitClock.noteReply();
    const waitedMs = this.waitClock.read() - waitMarkMs;
    const receivedMs = performance.now();
    this.clock.observe(Number(reply[0]), sentMs, receivedMs, waitedMs);
    if (!flight.deadline.open) return;
    const status = Number(reply[1]);
    // Late by a clock that we misjudged, or because we were slow to send it. Nothing was charged.
    if (status === STATUS.late) {
      if (flight.sends >= MOST_SENDS) return;
      flight.deadline.renew(Math.max(0, receivedMs - sentMs - waitedMs));
      const landing = this.transmit([flight]);
      this.sendHeldBehind(flight);
      return landing;
    }
    this.sendHeldBehind(flight);
    flight.deadline.close();
    this.breaker.answered(waitedMs, flight.batch.timeoutMs);
    if (flight.batch.size === 0) this.breaker.probeSucceeded();
    // A full or read-only Redis still answers reads.
    else if (status !== STATUS.read) this.breaker.forgive();
    if (status === STATUS.repaired) this.health.repaired();
    this.health.answered(receivedMs - sentMs);
    flight.batch.resolve(reply);
  }

  private receiveError(flight: Flight, error: Error): void {
    const { batch, deadline } = flight;
    this.waitClock.noteReply();
    const mixed = this.connection.splitsOn(error, batch.slot);
    if (!deadline.open) return;
    if (!mixed) return this.fail(flight, error);
    deadline.close();
    this.sendHeldBehind(flight);
    this.context.notRun.set(batch, 'mixed');
    batch.fail(error);
  }

  private fail(flight: Flight, error: Error): void {
    const { batch, deadline, sends } = flight;
    deadline.close();
    this.sendHeldBehind(flight);
    if (sends === 0) this.context.notRun.set(batch, 'unsent');
    // Only a probe is empty.
    if (batch.size === 0) this.breaker.probeFailed();
    else if (this.health.connectionState() !== 'starting') {
      this.failed = { slot: batch.slot, timeoutMs: batch.timeoutMs, keys: batch.keys };
      this.breaker.fail(error);
    }
    batch.fail(error);
  }

  private probe(): Promise<unknown> | undefined {
    if (this.health.connectionState() !== 'ready') return undefined;
    const { slot, timeoutMs, keys } = this.failed!;
    return this.transmit([this.flightOf(new Batch(slot, timeoutMs), keys[1]!)]);
  }

  private review(): void {
    // A call can fail after the last limiter has closed.
    if (this.health.users.size === 0) return this.breaker.endOutage();
    if (this.health.connectionState() !== 'ready') {
      this.breaker.probeFailed();
      return this.breaker.probeAfresh();
    }
    // After a failover the slot has another node, and this one's outage is over.
    if (this.connection.nodeOf(this.failed!.slot) === this.node) this.connection.refresh(this.node);
    else this.breaker.endOutage();
  }
}
