import { randomBytes } from 'node:crypto';
import { performance } from 'node:perf_hooks';
import { setTimeout } from 'node:timers';
import { toError } from 'rate-limiter-core/internal';
import { Batch, STATUS } from './batch';
import { Breaker } from './breaker';
import type { Connection, ScriptCall } from './connection';
import { Deadline } from './deadline';
import type { Health } from './health';
import type { Layout } from './layout';
import { BATCH_SCRIPT } from './scripts';
import { ServerClock } from './server-clock';

const CONNECT_POLL_MS = 5;
/** A server whose replies keep coming too late for their deadline is not worth more tries. */
const MOST_SENDS = 4;

interface Flight {
  readonly batch: Batch;
  readonly deadline: Deadline;
  readonly payload: string;
  sends: number;
}

/** Sends batches to one Redis node, and sees to it that each is answered in time. */
export class Shard {
  readonly breaker: Breaker;
  private readonly clock = new ServerClock();
  private readonly id = randomBytes(9).toString('base64url');
  private sent = 0;
  /** The batch that failed last. A probe goes where it went. */
  private failed: Batch | undefined;

  constructor(
    private readonly node: string,
    private readonly connection: Connection,
    private readonly layout: Layout,
    private readonly health: Health,
  ) {
    this.breaker = new Breaker({
      probe: (): Promise<unknown> | undefined => this.probe(),
      tick: (): void => this.review(),
      onDown: (error): void => health.down(this, error),
      onUp: (): void => health.up(this),
    });
  }

  send(batches: readonly Batch[]): void {
    void this.transmit(batches.map((batch) => this.flightOf(batch, batch.keys[1]!)));
  }

  private flightOf(batch: Batch, key: string): Flight {
    batch.keys[0] = this.layout.callKey(key, batch.retried?.name ?? this.id + (this.sent++).toString(36));
    const deadline = new Deadline(batch.timeoutMs, () =>
      this.fail(flight, new Error(`${this.node || 'Redis'} did not answer within ${batch.timeoutMs} ms.`)),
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
    const idleMs = performance.nodeTiming.idleTime;
    const calls = flights.map(({ batch, deadline, payload }): ScriptCall => ({
      keys: batch.keys,
      args: [
        `${this.clock.at(deadline.atMs)}`,
        payload,
        ...(batch.retried ? [`${batch.retried.keepMs}`] : []),
      ],
    }));
    const landings = this.connection.runAll(BATCH_SCRIPT, calls).map((reply, i) =>
      reply.then(
        (numbers) => this.receive(flights[i]!, numbers as unknown[], sentMs, idleMs),
        (error: unknown) => flights[i]!.deadline.open && this.fail(flights[i]!, toError(error)),
      ),
    );
    return landings.at(-1);
  }

  private receive(flight: Flight, reply: unknown[], sentMs: number, idleMs: number): unknown {
    const receivedMs = performance.now();
    this.clock.observe(Number(reply[0]), sentMs, receivedMs, performance.nodeTiming.idleTime - idleMs);
    if (!flight.deadline.open) return;
    const status = Number(reply[1]);
    // Late by a clock that we misjudged, or because we were slow to send it. Nothing was charged.
    if (status === STATUS.late) {
      if (++flight.sends >= MOST_SENDS) return;
      flight.deadline.excuseBusyTime();
      return this.transmit([flight]);
    }
    flight.deadline.close();
    if (flight.batch.size === 0) this.breaker.succeed();
    // A full or read-only Redis still answers reads.
    else if (status !== STATUS.read) this.breaker.forgive();
    if (status === STATUS.repaired) this.health.repaired();
    this.health.answered(receivedMs - sentMs);
    flight.batch.resolve(reply);
  }

  private fail({ batch, deadline }: Flight, error: Error): void {
    deadline.close();
    // A probe has no keys, and its failure is no news.
    if (batch.size > 0 && this.health.connectionState() !== 'starting') {
      this.failed = batch;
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
    if (this.health.users.size === 0) return this.breaker.succeed();
    if (this.health.connectionState() !== 'ready') return this.breaker.probeAfresh();
    // After a failover the slot has another node, and this one's outage is over.
    if (this.connection.nodeOf(this.failed!.slot) === this.node) this.connection.refresh(this.node);
    else this.breaker.succeed();
  }
}
