import { seededRandom } from '../../../examples/overload/load/arrivals';
import {
  OverloadController,
  type OverloadLimits,
  type Waiter,
} from '../../../packages/overload/src/controller';
import type { Priority } from '../../../packages/overload/src/priority';
import type { Slot } from '../../../packages/overload/src/slot';
import { SimulatedLoop } from './loop';

export interface Call {
  readonly source: Source;
  readonly sentMs: number;
  readonly attempt: number;
  /** From 0 to 1. It decides how long the call takes, so that runs with and without the option meet the same work. */
  readonly luck: number;
  /** A handler sets it when it has begun an answer that goes on. */
  streams: boolean;
  status: 200 | 503 | undefined;
  /** From sending to the start of the handler, and to the answer. */
  waitMs: number | undefined;
  latencyMs: number | undefined;
}

/** Calls `end` when the answer is complete. */
export type Handler = (end: () => void, call: Call) => void;

export interface Source {
  handler: Handler;
  key?: () => string;
  priority?: Priority;
  newConnections?: boolean;
  /** The client leaves after this long. */
  timeoutMs?: number;
  /** How often a client tries again at once, after a timeout or a refusal. */
  retries?: number;
}

export interface Selection {
  source?: Source;
  fromMs?: number;
  toMs?: number;
  deadlineMs?: number;
}

export interface Result {
  readonly sent: number;
  readonly good: number;
  readonly shed: number;
  readonly share: number;
  readonly longestWaitMs: number;
}

/** Each turns luck into a multiple of the mean latency. `heavy` is a Pareto tail: 1 in 100 takes 6 times the mean. */
const SPREADS = {
  fixed: (): number => 1,
  uniform: (luck: number): number => 0.3 + 1.4 * luck,
  exponential: (luck: number): number => -Math.log(1 - luck),
  heavy: (luck: number): number => 1.2 * ((1 - luck) ** (-1 / 2.2) - 1),
};

export type Shape = keyof typeof SPREADS;
export const SHAPES = Object.keys(SPREADS) as Shape[];

/** One process with its clients and dependencies, in simulated time. */
export class Simulation {
  readonly loop = new SimulatedLoop();
  readonly controller: OverloadController;
  readonly calls: Call[] = [];
  readonly random: () => number;
  /** The CPU time that it takes to read a request, and to answer or refuse it. */
  readMs = 0.02;
  /** While the time is below this, no pool finishes a query. */
  hangsUntilMs = 0;
  /** Whether requests go through the controller. */
  guarded = true;
  private sources = 0;

  constructor(
    private readonly seed: number = 1,
    limits: Partial<OverloadLimits> = {},
  ) {
    this.random = seededRandom(seed);
    const defaults = { maxWait: 200, maxQueue: 10_000, maxConcurrency: Infinity };
    this.controller = new OverloadController({ ...defaults, ...limits }, this.loop);
  }

  /** A dependency with `size` connections, for which requests wait in order. Its latency may depend on the time. */
  pool(size: number, meanMs: number | ((nowMs: number) => number), shape: Shape = 'fixed'): Handler {
    const { loop } = this;
    const waiting: (Parameters<Handler> | undefined)[] = [];
    let [busy, served] = [0, 0];
    const serve: Handler = (end, call) => {
      const finish = (): void => {
        if (loop.nowMs() < this.hangsUntilMs) return void loop.at(this.hangsUntilMs, finish);
        const next = waiting[served];
        if (next === undefined) busy--;
        else [waiting[served++]] = [void serve(...next)];
        end();
      };
      loop.after(
        (typeof meanMs === 'number' ? meanMs : meanMs(loop.nowMs())) * SPREADS[shape](call.luck),
        finish,
      );
    };
    return (end, call) => void (busy < size ? (busy++, serve(end, call)) : waiting.push([end, call]));
  }

  cpu(durationMs: number): Handler {
    return (end) => {
      this.loop.useCpu(durationMs);
      end();
    };
  }

  /** Poisson arrivals. */
  offer(perSecond: number, fromMs: number, toMs: number, source: Source): Source {
    const random = this.randomForSource();
    const next = (lastMs: number): void => {
      const atMs = lastMs + (1000 / perSecond) * SPREADS.exponential(random());
      if (atMs < toMs) this.loop.at(atMs, () => (next(atMs), this.send(source, atMs, random())));
    };
    next(fromMs);
    return source;
  }

  burst(count: number, atMs: number, source: Source): Source {
    const random = this.randomForSource();
    for (let i = 0; i < count; i++) this.loop.at(atMs, () => this.send(source, atMs, random()));
    return source;
  }

  /** Clients that send their next request when they have an answer. */
  closedLoop(clients: number, fromMs: number, source: Source): Source {
    const send = (atMs: number): unknown =>
      this.loop.at(atMs, () => this.send(source, atMs, this.random(), 0, () => send(this.loop.nowMs() + 1)));
    for (let i = 0; i < clients; i++) send(fromMs);
    return source;
  }

  runUntil(endMs: number): this {
    this.loop.runUntil(endMs);
    return this;
  }

  /** What became of the requests that were sent in a period. A good answer is a 200 within `deadlineMs`. */
  result({ source, fromMs = 0, toMs = Infinity, deadlineMs = Infinity }: Selection = {}): Result {
    const calls = this.calls.filter(
      (call) => (source ?? call.source) === call.source && call.sentMs >= fromMs && call.sentMs < toMs,
    );
    const good = calls.filter(({ status, latencyMs }) => status === 200 && latencyMs! <= deadlineMs).length;
    const shed = calls.filter(({ status }) => status === 503).length;
    const longestWaitMs = calls.reduce((most, { waitMs = 0 }) => Math.max(most, waitMs), 0);
    return { sent: calls.length, good, shed, share: good / calls.length, longestWaitMs };
  }

  private randomForSource(): () => number {
    return seededRandom(Math.imul(this.seed, 0x9e3779b1) + Math.imul(++this.sources, 0x85ebca6b));
  }

  private send(source: Source, sentMs: number, luck: number, attempt = 0, onAnswer?: () => void): void {
    const { loop, controller } = this;
    const call: Call = {
      source,
      sentMs,
      attempt,
      luck,
      streams: false,
      status: undefined,
      waitMs: undefined,
      latencyMs: undefined,
    };
    const goneMs = sentMs + (source.timeoutMs ?? Infinity);
    let left = false;
    let waiter: Waiter | undefined;
    let cancelTimeout: (() => void) | undefined;
    this.calls.push(call);
    const retry = (atMs: number): void => {
      if (attempt < (source.retries ?? 0)) loop.at(atMs, () => this.send(source, atMs, luck, attempt + 1));
    };
    const answer = (status: 200 | 503): void => {
      if (loop.nowMs() > goneMs) return;
      cancelTimeout?.();
      call.status = status;
      call.latencyMs = loop.nowMs() - sentMs;
      if (status === 503) retry(loop.nowMs() + 1);
      onAnswer?.();
    };
    const run = (slot: Slot | undefined): void => {
      call.waitMs = loop.nowMs() - sentMs;
      source.handler(() => (answer(200), slot && controller.end(slot, 'finished')), call);
    };
    const arrive = (): void => {
      loop.useCpu(this.readMs);
      if (!this.guarded) return run(undefined);
      const waitsForClient = (): boolean => call.streams;
      const hasLeft = (): boolean => left;
      const slot = controller.tryStart({ waitsForClient, isAbandoned: hasLeft });
      if (slot !== undefined) return run(slot);
      waiter = {
        key: source.key?.() ?? 'one',
        priority: source.priority ?? 'normal',
        sinceMs: loop.nowMs(),
        waitsForClient,
        hasLeft,
        isAbandoned: hasLeft,
        start: (given): void => loop.soon(() => run(given)),
        shed: (): void => loop.soon(() => answer(503)),
      };
      controller.wait(waiter);
    };
    if (source.timeoutMs !== undefined)
      cancelTimeout = loop.at(goneMs, () => {
        left = true;
        if (waiter !== undefined) controller.withdraw(waiter);
        retry(goneMs);
      });
    if (source.newConnections) loop.connect(arrive);
    else arrive();
  }
}
