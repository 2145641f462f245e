import { OverloadController, type OverloadLimits, type Waiter } from '../../src/overload/controller';
import type { Priority } from '../../src/overload/priority';
import type { Slot } from '../../src/overload/slot';
import { SimulatedLoop } from './simulated-loop';

export type Call = {
  readonly source: Source;
  readonly sentMs: number;
  status?: 200 | 503;
  /** From sending to the start of the handler, and to the answer. */
  waitMs?: number;
  latencyMs?: number;
};

/** Calls `end` when the answer is complete. A stream sets `streams`. */
export type Handler = (end: () => void, work: { streams: boolean }) => void;

export type Source = {
  handler: Handler;
  key?: () => string;
  priority?: Priority;
  newConnections?: boolean;
  /** The client leaves after this long. */
  timeoutMs?: number;
  /** How often a client tries again at once, after a timeout or a refusal. */
  retries?: number;
};

export const SHAPES = ['fixed', 'uniform', 'exponential'] as const;
export type Shape = (typeof SHAPES)[number];

const READ_MS = 0.02;

/** One process with its clients and dependencies, in simulated time. */
export class Simulation {
  readonly loop = new SimulatedLoop();
  readonly controller: OverloadController;
  readonly calls: Call[] = [];
  /** The CPU time that it takes to read a request. */
  readMs = READ_MS;
  private state: number;

  constructor(seed = 1, limits: Partial<OverloadLimits> = {}) {
    this.state = seed;
    const defaults = { maxWait: 200, maxQueue: 10_000, maxConcurrency: Infinity };
    this.controller = new OverloadController({ ...defaults, ...limits }, this.loop);
  }

  /** Mulberry32. */
  random = () => {
    let bits = (this.state = (this.state + 0x6d2b79f5) | 0);
    bits = Math.imul(bits ^ (bits >>> 15), bits | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };

  draw(meanMs: number, shape: Shape) {
    if (shape === 'fixed') return meanMs;
    return meanMs * (shape === 'uniform' ? 0.5 + this.random() : -Math.log(1 - this.random()));
  }

  /** A dependency with `size` connections, for which requests wait in order. Its latency may depend on the time. */
  pool(size: number, meanMs: number | ((nowMs: number) => number), shape: Shape = 'fixed'): Handler {
    const waiting: (() => void)[] = [];
    let [busy, served] = [0, 0];
    const serve = (end: () => void) =>
      this.loop.after(
        this.draw(typeof meanMs === 'number' ? meanMs : meanMs(this.loop.nowMs()), shape),
        () => {
          if (served < waiting.length) serve(waiting[served++]!);
          else busy--;
          end();
        },
      );
    return (end) => void (busy < size ? (busy++, serve(end)) : waiting.push(end));
  }

  cpu(durationMs: number): Handler {
    return (end) => {
      this.loop.useCpu(durationMs);
      end();
    };
  }

  /** Poisson arrivals. */
  offer(perSecond: number, fromMs: number, toMs: number, source: Source) {
    const next = (lastMs: number) => {
      const atMs = lastMs + this.draw(1000 / perSecond, 'exponential');
      if (atMs < toMs) this.loop.at(atMs, () => (next(atMs), this.send(source, atMs)));
    };
    next(fromMs);
    return source;
  }

  burst(count: number, atMs: number, source: Source) {
    for (let i = 0; i < count; i++) this.loop.at(atMs, () => this.send(source, atMs));
    return source;
  }

  /** Clients that send their next request when they have an answer. */
  closedLoop(clients: number, fromMs: number, source: Source) {
    const send = (atMs: number) =>
      this.loop.at(atMs, () => this.send(source, atMs, 0, () => send(this.loop.nowMs() + 1)));
    for (let i = 0; i < clients; i++) send(fromMs);
    return source;
  }

  runUntil(endMs: number) {
    this.loop.runUntil(endMs);
    return this;
  }

  /** What became of the requests that were sent in a period. A good answer is a 200 within `deadlineMs`. */
  result({
    source = undefined as Source | undefined,
    fromMs = 0,
    toMs = Infinity,
    deadlineMs = Infinity,
  } = {}) {
    const calls = this.calls.filter(
      (call) => (source ?? call.source) === call.source && call.sentMs >= fromMs && call.sentMs < toMs,
    );
    const good = calls.filter(({ status, latencyMs }) => status === 200 && latencyMs! <= deadlineMs).length;
    const shed = calls.filter(({ status }) => status === 503).length;
    const longestWaitMs = calls.reduce((most, { waitMs = 0 }) => Math.max(most, waitMs), 0);
    return { sent: calls.length, good, shed, share: good / calls.length, longestWaitMs };
  }

  private send(source: Source, sentMs: number, attempt = 0, onAnswer?: () => void) {
    const { loop, controller } = this;
    const call: Call = { source, sentMs };
    const work = { streams: false };
    let [left, waiter] = [false, undefined as Waiter | undefined];
    this.calls.push(call);
    const retry = () => attempt < (source.retries ?? 0) && this.send(source, loop.nowMs(), attempt + 1);
    const answer = (status: 200 | 503) => {
      if (left) return;
      Object.assign(call, { status, latencyMs: loop.nowMs() - sentMs });
      if (status === 503) loop.after(1, retry);
      onAnswer?.();
    };
    const run = (slot: Slot) => {
      call.waitMs = loop.nowMs() - sentMs;
      source.handler(() => (answer(200), controller.end(slot, 'finished')), work);
    };
    const arrive = () => {
      loop.useCpu(this.readMs);
      const waitsForClient = () => work.streams;
      const slot = controller.tryStart({ waitsForClient });
      if (slot !== undefined) return run(slot);
      waiter = {
        key: source.key?.() ?? 'one',
        priority: source.priority ?? 'normal',
        sinceMs: loop.nowMs(),
        waitsForClient,
        hasLeft: () => left,
        start: (slot) => loop.soon(() => run(slot)),
        shed: () => loop.soon(() => answer(503)),
      };
      controller.wait(waiter);
    };
    if (source.timeoutMs !== undefined)
      loop.at(sentMs + source.timeoutMs, () => {
        if (call.status !== undefined) return;
        left = true;
        if (waiter !== undefined) controller.withdraw(waiter);
        retry();
      });
    if (source.newConnections) loop.connect(arrive);
    else arrive();
  }
}
