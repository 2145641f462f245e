import { randomBytes } from 'node:crypto';
import { performance } from 'node:perf_hooks';
import { setTimeout } from 'node:timers';
import { type Timeout, toError } from 'rate-limiter-core';
import { platform } from 'rate-limiter-core/platform';
import {
  Deadline,
  type NodeContext,
  RemoteNode,
  sharedQuestion,
  StoreClock,
  TimeoutError,
} from 'rate-limiter-store';
import { Batch } from './batch';
import { isReply, type ScriptCall } from './connection';
import { COPY_MARGIN_MS, KEEP_MS, type ReplyKey } from './kept-replies';
import { STATUS } from './protocol';
import { CONNECT_POLL_MS, NOT_CONNECTED } from './script-runner';
import { BATCH_SCRIPT } from './scripts';
import type { ShardedConnection } from './sharding';
import type { RedisStore } from './store';

/** A shorter silence is more likely a pause than a server that has been replaced. */
const SILENT_BEFORE_RECONNECT_MS = 1000;
/** A server whose replies keep coming too late for their deadline is not worth more tries, nor is a connection that keeps breaking. */
const MOST_SENDS = 8;

interface Flight {
  readonly batch: Batch;
  readonly deadline: Deadline;
  readonly payload: string;
  sends: number;
  /** Only for a batch whose reply is kept until it has been read. */
  readonly replyKey: ReplyKey | undefined;
}

/** How long Redis keeps the reply, if that is not until just after the deadline. */
function keepMsOf({ retried, recallable, timeout }: Batch): number | undefined {
  if (retried !== undefined) return retried.keepMs;
  if (recallable) return KEEP_MS;
  // The batch may be sent again with a later deadline, for as long as it may wait.
  return typeof timeout === 'number' ? undefined : timeout.totalMs + COPY_MARGIN_MS;
}

/** Sends batches to one Redis node, and sees to it that each is answered in time. */
export class Shard extends RemoteNode<Batch> {
  private readonly clock = new StoreClock(() => performance.now());
  private readonly id = randomBytes(9).toString('base64url');
  private readonly connection: ShardedConnection;
  private sent = 0;
  /** Nothing enters the client's offline queue, which has no bound. */
  private awaitingConnection: Flight[] = [];
  /** Since when calls have failed with no reply. */
  private silentSinceMs: number | undefined;
  private demoted = false;
  private generation = 0;
  /** Where the last failed batch went, for a probe to follow. The batch itself would keep its requests in memory. */
  private failed: Pick<Batch, 'slot' | 'keys'> | undefined;
  /** One call loads the script and learns the server's clock. The others wait for it, or each would be sent thrice. */
  private first: { readonly flight: Flight; readonly held: Flight[] } | undefined;

  constructor(
    name: string,
    context: NodeContext,
    private readonly store: RedisStore,
  ) {
    super(name, context);
    const connection = (this.connection = store.connection);
    this.waitClock.isConnecting ??= (): boolean => connection.isConnecting(name);
  }

  send(batches: readonly Batch[]): void {
    const flights = batches.map((batch) => this.flightOf(batch, batch.keys[1]!));
    if (this.clock.known) return void this.transmit(flights);
    for (const flight of flights) {
      if (this.first !== undefined) this.first.held.push(flight);
      else {
        this.first = { flight, held: [] };
        // A Cluster client opens its connection to the node for this call.
        void platform.outsideRequest(() => this.transmit([flight]));
      }
    }
  }

  /** Sends the calls that waited for `flight`, now that it has been answered or has failed. */
  private sendHeldBehind(flight: Flight): void {
    if (this.first?.flight !== flight) return;
    const { held } = this.first;
    this.first = undefined;
    void this.resume(held);
  }

  /** For flights that have had to wait. */
  private resume(flights: readonly Flight[]): Promise<unknown> | undefined {
    const wanted = flights.filter(({ deadline }) => deadline.open);
    for (const { deadline } of wanted) deadline.renew(0);
    return this.transmit(wanted);
  }

  private readonly pollConnection = (): void => {
    const flights = this.awaitingConnection;
    if (this.connection.state() === 'connecting' && flights[0]!.deadline.open)
      return void setTimeout(this.pollConnection, CONNECT_POLL_MS).unref();
    this.awaitingConnection = [];
    if (this.connection.state() === 'connecting')
      void this.transmit(flights.filter(({ deadline }) => deadline.open));
    else void this.resume(flights);
  };

  private flightOf(batch: Batch, key: string): Flight {
    const { keptReplies, layout } = this.store;
    const reused = batch.recallable ? keptReplies.reuse(batch.slot) : undefined;
    batch.keys[0] =
      reused?.key ?? layout.callKey(key, batch.retried?.name ?? this.id + (this.sent++).toString(36));
    const replyKey = reused ?? (batch.recallable ? { key: batch.keys[0], turn: 0 } : undefined);
    const deadline = new Deadline(batch.timeout, this.waitClock, (limitMs) =>
      this.fail(flight, new TimeoutError(this.name || 'Redis', limitMs)),
    );
    const flight: Flight = { batch, deadline, payload: batch.encode(), sends: 0, replyKey };
    return flight;
  }

  /** Settles when the client is done with the last of them. */
  private transmit(flights: readonly Flight[]): Promise<unknown> | undefined {
    if (flights.length === 0) return undefined;
    const { connection } = this;
    const state = connection.state();
    if (state === 'down') return void this.failAll(flights, new Error(NOT_CONNECTED));
    if (state === 'connecting') {
      if (this.awaitingConnection.length === 0) setTimeout(this.pollConnection, CONNECT_POLL_MS).unref();
      for (const flight of flights) this.awaitingConnection.push(flight);
      return undefined;
    }
    const survey = connection.survey(this.noteReply);
    // A call that only learns the clock charges nothing, so it can go alongside.
    if (survey !== undefined && this.clock.known) {
      return survey.then(
        () => this.resume(flights),
        (error: unknown) => this.failAll(flights, toError(error)),
      );
    }
    if (!flights.some(this.isMixed)) return this.write(flights);
    for (const flight of flights.filter(this.isMixed)) this.giveBack(flight);
    return this.write(flights.filter(({ deadline }) => deadline.open));
  }

  private readonly isMixed = ({ batch }: Flight): boolean =>
    batch.size > 0 && this.connection.mixes(batch.slot);

  /** The keys and arguments that lua/request.lua describes. */
  private callOf({ batch, deadline, payload, replyKey }: Flight): ScriptCall {
    // Before the first reply the deadline is 0: the script refuses the call as late, and tells its time.
    const args = [`${this.clock.known ? this.clock.at(deadline.atMs) : 0}`, payload];
    const keepMs = keepMsOf(batch);
    if (keepMs !== undefined) args.push(`${keepMs}`);
    if (replyKey?.turn) args.push(`${replyKey.turn}`);
    return { keys: batch.keys, args, onResend: this.noteReply };
  }

  private write(flights: readonly Flight[]): Promise<unknown> | undefined {
    if (flights.length === 0) return undefined;
    const sentMs = performance.now();
    const waitMarkMs = this.waitClock.read();
    for (const flight of flights) flight.sends++;
    const calls = flights.map((flight) => this.callOf(flight));
    const landings = this.connection.runAll(BATCH_SCRIPT, calls).map((reply, i) =>
      reply.then(
        (numbers) => this.receive(flights[i]!, numbers as unknown[], sentMs, waitMarkMs),
        (error: unknown) => this.receiveError(flights[i]!, toError(error)),
      ),
    );
    return landings.at(-1);
  }

  private readonly noteReply = (): void => {
    this.silentSinceMs = undefined;
    this.waitClock.noteReply();
  };

  private receive(flight: Flight, reply: unknown[], sentMs: number, waitMarkMs: number): unknown {
    this.noteReply();
    const waitedMs = this.waitClock.read() - waitMarkMs;
    this.waitClock.noteRoundTrip(waitedMs);
    const receivedMs = performance.now();
    const status = Number(reply[1]);
    // A kept reply has the time of an earlier copy.
    const mayBeKept = status !== STATUS.LATE && (flight.sends > 1 || flight.batch.retried !== undefined);
    if (!mayBeKept) this.clock.observe(Number(reply[0]), sentMs, waitedMs);
    if (!flight.deadline.open) return;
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
    if (status !== STATUS.READ) this.noteWrite(flight.batch);
    this.forgetReply(flight, status !== STATUS.READ);
    flight.batch.resolve(reply);
  }

  private noteWrite({ keys, longRule }: Batch): void {
    this.demoted = false;
    if (longRule !== undefined) this.store.eviction.check(this.name, keys[0]!, longRule);
  }

  /** A batch that wrote nothing has left a reused key as it was. */
  private forgetReply({ batch, replyKey }: Flight, wrote: boolean): void {
    if (replyKey !== undefined && (wrote || replyKey.turn > 0))
      this.store.keptReplies.forget(batch.slot, replyKey, batch.timeout);
  }

  private receiveError(flight: Flight, error: Error): unknown {
    const replied = isReply(error);
    if (replied) this.noteReply();
    if (error.message.includes('READONLY')) this.demoted = true;
    const mixed = this.connection.splitsOn(error, flight.batch.slot);
    if (!flight.deadline.open) return;
    if (mixed) return this.giveBack(flight);
    // The connection broke under the call. If Redis has run it, the kept reply answers the copy.
    if (!replied && flight.sends < MOST_SENDS) return this.resume([flight]);
    this.fail(flight, error);
  }

  /** The store sorts the batch's calls by their slots, and sends them again. */
  private giveBack(flight: Flight): void {
    flight.deadline.close();
    this.sendHeldBehind(flight);
    flight.batch.notRun = 'mixed';
    flight.batch.fail(new Error('The batch names keys of several shards.'));
  }

  private failAll(flights: readonly Flight[], error: Error): void {
    for (const flight of flights) if (flight.deadline.open) this.fail(flight, error);
  }

  private fail(flight: Flight, error: Error): void {
    const { batch, deadline, sends } = flight;
    deadline.close();
    this.sendHeldBehind(flight);
    if (sends === 0) batch.notRun = 'unsent';
    if (batch.size > 0) this.failed = { slot: batch.slot, keys: batch.keys };
    if (error instanceof TimeoutError) this.silentSinceMs ??= performance.now();
    this.noteFailure(batch, error);
    if (sends === 0) this.forgetReply(flight, false);
    batch.fail(error, batch.recallable && sends > 0 ? sharedQuestion(() => this.recall(flight)) : undefined);
  }

  private async recall({ batch, deadline, replyKey }: Flight): Promise<unknown[]> {
    if (performance.now() <= deadline.atMs) throw new Error('The batch may still run.');
    return this.store.keptReplies.read(replyKey!, batch.timeout);
  }

  protected probe(timeout: Timeout): Promise<unknown> | undefined {
    if (this.connection.state() !== 'ready') return undefined;
    const { slot, keys } = this.failed!;
    return this.transmit([this.flightOf(new Batch(slot, timeout), keys[1]!)]);
  }

  protected override review(): void {
    this.leaveOldPrimary();
    if (this.connection.state() !== 'ready') {
      this.breaker.probeFailed();
      return this.breaker.probeAfresh();
    }
    // After a failover the slot has another node, and this one's outage is over.
    if (this.connection.nodeOf(this.failed!.slot) === this.name) this.connection.refresh(this.name);
    else this.breaker.endOutage();
  }

  private leaveOldPrimary(): void {
    const { connection } = this;
    this.noteMove();
    // A client that is not ready may be stuck in its handshake with a frozen server.
    if (connection.state() !== 'ready') this.silentSinceMs ??= performance.now();
    const silentMs = performance.now() - (this.silentSinceMs ?? Infinity);
    if (this.demoted || silentMs >= SILENT_BEFORE_RECONNECT_MS) connection.reconnect();
    this.noteMove();
  }

  /** What is known of the old connection says nothing about the new one. */
  private noteMove(): void {
    if (this.generation === this.connection.generation()) return;
    this.generation = this.connection.generation();
    this.demoted = false;
    this.silentSinceMs = undefined;
    this.breaker.probeAfresh();
  }
}
