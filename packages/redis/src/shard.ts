import { randomBytes } from 'node:crypto';
import { performance } from 'node:perf_hooks';
import { setTimeout } from 'node:timers';
import {
  Deadline,
  type NodeContext,
  outsideRequest,
  RemoteNode,
  ServerClock,
  sharedQuestion,
  type Timeout,
  TimeoutError,
  toError,
} from 'rate-limiter-core/internal';
import { Batch } from './batch';
import type { ScriptCall } from './connection';
import { KEEP_MS, KeptReplies } from './kept-replies';
import type { Layout } from './layout';
import { STATUS } from './protocol';
import type { Readiness } from './readiness';
import { BATCH_SCRIPT } from './scripts';
import type { ShardedConnection } from './sharding';

const CONNECT_POLL_MS = 5;
/** A server whose replies keep coming too late for their deadline is not worth more tries. */
const MOST_SENDS = 8;

interface Flight {
  readonly batch: Batch;
  readonly deadline: Deadline;
  readonly payload: string;
  sends: number;
}

/** The ARGV that lua/request.lua describes. */
function argsOf({ retried, recallable }: Batch, deadlineMs: number, payload: string): string[] {
  const keepMs = retried?.keepMs ?? (recallable ? KEEP_MS : undefined);
  return keepMs === undefined ? [`${deadlineMs}`, payload] : [`${deadlineMs}`, payload, `${keepMs}`];
}

/** Sends batches to one Redis node, and sees to it that each is answered in time. */
export class Shard extends RemoteNode<Batch> {
  private readonly clock = new ServerClock();
  private readonly id = randomBytes(9).toString('base64url');
  private readonly keptReplies: KeptReplies;
  private sent = 0;
  /** Where the last failed batch went, for a probe to follow. The batch itself would keep its requests in memory. */
  private failed: Pick<Batch, 'slot' | 'keys'> | undefined;
  /** One call loads the script and learns the server's clock. The others wait for it, or each would be sent thrice. */
  private first: { readonly flight: Flight; readonly held: Flight[] } | undefined;

  constructor(
    name: string,
    context: NodeContext,
    private readonly connection: ShardedConnection,
    private readonly layout: Layout,
    private readonly readiness: Readiness,
  ) {
    super(name, context);
    this.keptReplies = new KeptReplies(connection, this.waitClock, (message) =>
      this.health.notify('warning', { code: 'CLEANUP_FAILED', message }),
    );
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
    batch.keys[0] = this.layout.callKey(key, batch.retried?.name ?? this.id + (this.sent++).toString(36));
    const deadline = new Deadline(batch.timeout, this.waitClock, (limitMs) =>
      this.fail(flight, new TimeoutError(this.name || 'Redis', limitMs)),
    );
    const flight = { batch, deadline, payload: batch.encode(), sends: 0 };
    return flight;
  }

  /** Settles when the client is done with the last of them. */
  private transmit(flights: readonly Flight[]): Promise<unknown> | undefined {
    if (flights.length === 0) return undefined;
    const state = this.readiness.state();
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
      args: argsOf(batch, this.clock.at(deadline.atMs), payload),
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
    if (status === STATUS.LATE) {
      if (flight.sends >= MOST_SENDS) return;
      flight.deadline.renew(Math.max(0, receivedMs - sentMs - waitedMs), waitedMs);
      const landing = this.transmit([flight]);
      this.sendHeldBehind(flight);
      return landing;
    }
    this.sendHeldBehind(flight);
    flight.deadline.close();
    this.noteAnswer(flight.batch, waitedMs, status !== STATUS.READ);
    if (status === STATUS.REPAIRED) this.health.repaired('A Redis key under our prefix');
    this.health.answered(receivedMs - sentMs);
    if (flight.batch.recallable && status !== STATUS.READ)
      this.keptReplies.forget(flight.batch.keys[0]!, flight.batch.timeout);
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
    batch.notRun = 'mixed';
    batch.fail(error);
  }

  private fail(flight: Flight, error: Error): void {
    const { batch, deadline, sends } = flight;
    deadline.close();
    this.sendHeldBehind(flight);
    if (sends === 0) batch.notRun = 'unsent';
    if (batch.size > 0) this.failed = { slot: batch.slot, keys: batch.keys };
    if (this.readiness.state() !== 'starting') this.noteFailure(batch, error);
    batch.fail(error, batch.recallable && sends > 0 ? sharedQuestion(() => this.recall(flight)) : undefined);
  }

  private async recall({ batch, deadline }: Flight): Promise<unknown[]> {
    if (performance.now() <= deadline.atMs) throw new Error('The batch may still run.');
    return this.keptReplies.read(batch.keys[0]!, batch.timeout);
  }

  protected probe(timeout: Timeout): Promise<unknown> | undefined {
    if (this.readiness.state() !== 'ready') return undefined;
    const { slot, keys } = this.failed!;
    return this.transmit([this.flightOf(new Batch(slot, timeout), keys[1]!)]);
  }

  protected override review(): void {
    if (this.readiness.state() !== 'ready') {
      this.breaker.probeFailed();
      return this.breaker.probeAfresh();
    }
    // After a failover the slot has another node, and this one's outage is over.
    if (this.connection.nodeOf(this.failed!.slot) === this.name) this.connection.refresh(this.name);
    else this.breaker.endOutage();
  }
}
