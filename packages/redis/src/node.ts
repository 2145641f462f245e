import { type Timeout, toError } from 'rate-limiter-core';
import { platform } from 'rate-limiter-core/platform';
import {
  Batch,
  Deadline,
  type FindReply,
  type Flight,
  isOpen,
  type NodeContext,
  RemoteNode,
  TimeoutError,
} from 'rate-limiter-store';
import { decodeReply, EncodedBatch } from './batch';
import { type Client, isReply, type ScriptCall } from './clients/client';
import { CONNECT_POLL_MS, NOT_CONNECTED } from './connection/script-runner';
import type { RedisContext } from './context';
import type { EvictionCheck } from './eviction';
import { COPY_MARGIN_MS, KEEP_MS, type KeptReplies, type ReplyKey } from './kept-replies';
import { STATUS } from './protocol';
import { BATCH_SCRIPT } from './scripts';

/** A shorter silence is more likely a pause than a server that has been replaced. */
const SILENT_BEFORE_RECONNECT_MS = 1000;
/** A server whose replies keep coming too late for their deadline is not worth more tries, nor is a connection that keeps breaking. */
const MOST_SENDS = 8;

interface RedisFlight extends Flight {
  readonly encoded: EncodedBatch;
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
export class RedisNode extends RemoteNode {
  private readonly id = platform.randomText(9, 'base64url');
  private sent = 0;
  /** Nothing enters the client's offline queue, which has no bound. */
  private awaitingConnection: RedisFlight[] = [];
  /** Since when calls have failed with no reply. */
  private silentSinceMs: number | undefined;
  private demoted = false;
  private generation = 0;
  /** Where the last failed batch went, for a probe to follow. The batch itself would keep its requests in memory. */
  private failed: { readonly hashSlot: number; readonly key: string } | undefined;
  /** One call loads the script and learns the server's clock. The others wait for it, or each would be sent thrice. */
  private first: { readonly flight: RedisFlight; readonly held: RedisFlight[] } | undefined;

  constructor(
    context: NodeContext,
    private readonly redis: RedisContext,
    private readonly keptReplies: KeptReplies,
    private readonly eviction: EvictionCheck,
  ) {
    super(context);
    this.waitClock.isConnecting ??= (): boolean => redis.connection.client.isConnecting(context.name);
  }

  send(batches: readonly Batch[]): void {
    const flights = batches.map((batch) => this.flightOf(batch, batch.calls[0]!.keys[0]));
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
  private sendHeldBehind(flight: RedisFlight): void {
    if (this.first?.flight !== flight) return;
    const { held } = this.first;
    this.first = undefined;
    void this.resume(held);
  }

  /** For flights that have had to wait. */
  private resume(flights: readonly RedisFlight[]): Promise<unknown> | undefined {
    const wanted = flights.filter(isOpen);
    for (const { deadline } of wanted) deadline.renew(0);
    return this.transmit(wanted);
  }

  private readonly pollConnection = (): void => {
    const flights = this.awaitingConnection;
    const connecting = this.client.state() === 'connecting';
    if (connecting && flights[0]!.deadline.open)
      return void platform.clock.inBackground(CONNECT_POLL_MS, this.pollConnection);
    this.awaitingConnection = [];
    void (connecting ? this.transmit(flights.filter(isOpen)) : this.resume(flights));
  };

  private get client(): Client {
    return this.redis.connection.client;
  }

  /** The batch's reply is kept in the hash slot of `key`. */
  private flightOf(batch: Batch, key: string): RedisFlight {
    const encoded = new EncodedBatch(batch.calls);
    const reused = batch.recallable ? this.keptReplies.reuse(batch.hashSlot) : undefined;
    encoded.keys[0] =
      reused?.key ??
      this.redis.layout.callKey(key, batch.retried?.name ?? this.id + (this.sent++).toString(36));
    const replyKey = reused ?? (batch.recallable ? { key: encoded.keys[0], turn: 0 } : undefined);
    const deadline = new Deadline(batch.timeout, this.waitClock, (limitMs) =>
      this.fail(flight, new TimeoutError(this.name || 'Redis', limitMs)),
    );
    const findReply = replyKey && ((): ReturnType<FindReply> => this.findReply(flight));
    const flight: RedisFlight = {
      batch,
      deadline,
      mayHaveRun: false,
      findReply,
      encoded,
      sends: 0,
      replyKey,
    };
    return flight;
  }

  /** Settles when the client is done with the last of them. */
  private transmit(flights: readonly RedisFlight[]): Promise<unknown> | undefined {
    if (flights.length === 0) return undefined;
    const state = this.client.state();
    if (state === 'down') return void this.failAll(flights, new Error(NOT_CONNECTED));
    if (state === 'connecting') {
      if (this.awaitingConnection.length === 0)
        platform.clock.inBackground(CONNECT_POLL_MS, this.pollConnection);
      for (const flight of flights) this.awaitingConnection.push(flight);
      return undefined;
    }
    const survey = this.redis.shards.survey(this.noteReply);
    // A call that only learns the clock charges nothing, so it can go alongside.
    if (survey !== undefined && this.clock.known) {
      return survey.then(
        () => this.resume(flights),
        (error: unknown) => this.failAll(flights, toError(error)),
      );
    }
    if (!flights.some(this.isMixed)) return this.write(flights);
    for (const flight of flights.filter(this.isMixed)) this.giveBack(flight);
    return this.write(flights.filter(isOpen));
  }

  private readonly isMixed = ({ batch }: RedisFlight): boolean =>
    batch.size > 0 && this.redis.shards.mixes(batch.hashSlot);

  /** The keys and arguments that lua/request.lua describes. */
  private callOf({ batch, deadline, encoded, replyKey }: RedisFlight): ScriptCall {
    // Before the first reply the deadline is 0: the script refuses the call as late, and tells its time.
    const args = [`${this.clock.known ? this.clock.at(deadline.atMs) : 0}`, encoded.payload];
    const keepMs = keepMsOf(batch);
    if (keepMs !== undefined) args.push(`${keepMs}`);
    if (replyKey?.turn) args.push(`${replyKey.turn}`);
    return { keys: encoded.keys, args, onResend: this.noteReply };
  }

  private write(flights: readonly RedisFlight[]): Promise<unknown> | undefined {
    if (flights.length === 0) return undefined;
    const sentMs = platform.clock.nowMs();
    const waitMarkMs = this.waitClock.read();
    for (const flight of flights) {
      flight.sends++;
      flight.mayHaveRun = true;
    }
    const calls = flights.map((flight) => this.callOf(flight));
    const landings = this.client.runAll(BATCH_SCRIPT, calls).map((reply, i) =>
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

  private receive(flight: RedisFlight, reply: unknown[], sentMs: number, waitMarkMs: number): unknown {
    this.noteReply();
    const waitedMs = this.waitClock.read() - waitMarkMs;
    this.waitClock.noteRoundTrip(waitedMs);
    const receivedMs = platform.clock.nowMs();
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
    const wrote = status !== STATUS.READ;
    if (status === STATUS.REPAIRED) this.health.repaired('A Redis key under our prefix');
    this.health.answered(receivedMs - sentMs);
    if (wrote) this.noteWrite(flight.encoded);
    this.forgetReply(flight, wrote);
    this.answer(flight, decodeReply(flight.batch.calls, reply), waitedMs, wrote);
  }

  private noteWrite({ keys, longRule }: EncodedBatch): void {
    this.demoted = false;
    if (longRule !== undefined) this.eviction.check(this.name, keys[0]!, longRule);
  }

  /** A batch that wrote nothing has left a reused key as it was. */
  private forgetReply({ batch, replyKey }: RedisFlight, wrote: boolean): void {
    if (replyKey !== undefined && (wrote || replyKey.turn > 0))
      this.keptReplies.forget(batch.hashSlot, replyKey, batch.timeout);
  }

  private receiveError(flight: RedisFlight, error: Error): unknown {
    const replied = isReply(error);
    if (replied) this.noteReply();
    if (error.message.includes('READONLY')) this.demoted = true;
    const mixed = this.redis.shards.splitsOn(error, flight.batch.hashSlot);
    if (!flight.deadline.open) return;
    if (mixed) return this.giveBack(flight);
    // The connection broke under the call. If Redis has run it, the kept reply answers the copy.
    if (!replied && flight.sends < MOST_SENDS) return this.resume([flight]);
    this.fail(flight, error);
  }

  /** The store sorts the batch's calls by their hash slots, and sends them again. */
  private giveBack(flight: RedisFlight): void {
    flight.deadline.close();
    this.sendHeldBehind(flight);
    flight.batch.fail(new Error('The batch names keys of several shards.'), 'mixed');
  }

  private failAll(flights: readonly RedisFlight[], error: Error): void {
    for (const flight of flights) if (flight.deadline.open) this.fail(flight, error);
  }

  protected override fail(flight: RedisFlight, error: Error): void {
    const { hashSlot, calls } = flight.batch;
    this.sendHeldBehind(flight);
    if (calls.length > 0) this.failed = { hashSlot, key: calls[0]!.keys[0] };
    if (error instanceof TimeoutError) this.silentSinceMs ??= platform.clock.nowMs();
    super.fail(flight, error);
    if (!flight.mayHaveRun) this.forgetReply(flight, false);
  }

  private async findReply({ batch, deadline, replyKey }: RedisFlight): ReturnType<FindReply> {
    if (platform.clock.nowMs() <= deadline.atMs) throw new Error('The batch may still run.');
    const reply = await this.keptReplies.read(replyKey!, batch.timeout);
    return reply.length === 0 ? undefined : decodeReply(batch.calls, reply);
  }

  protected probe(timeout: Timeout): Promise<unknown> | undefined {
    if (this.client.state() !== 'ready') return undefined;
    const { hashSlot, key } = this.failed!;
    return this.transmit([this.flightOf(new Batch(hashSlot, timeout), key)]);
  }

  protected override review(): void {
    this.leaveOldPrimary();
    if (this.client.state() !== 'ready') {
      this.breaker.probeFailed();
      return this.breaker.probeAfresh();
    }
    // After a failover the hash slot has another node, and this one's outage is over.
    if (this.redis.shards.nodeOf(this.failed!.hashSlot) === this.name) this.client.refresh(this.name);
    else this.breaker.endOutage();
  }

  private leaveOldPrimary(): void {
    this.noteMove();
    // A client that is not ready may be stuck in its handshake with a frozen server.
    if (this.client.state() !== 'ready') this.silentSinceMs ??= platform.clock.nowMs();
    const silentMs = platform.clock.nowMs() - (this.silentSinceMs ?? Infinity);
    if (this.demoted || silentMs >= SILENT_BEFORE_RECONNECT_MS) this.redis.connection.reconnect();
    this.noteMove();
  }

  /** What is known of the old connection says nothing about the new one. */
  private noteMove(): void {
    if (this.generation === this.redis.connection.generation) return;
    this.generation = this.redis.connection.generation;
    this.demoted = false;
    this.silentSinceMs = undefined;
    this.breaker.probeAfresh();
  }
}
