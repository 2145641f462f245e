import { IndexedHeap } from '../../src/indexed-heap';
import type { EventLoop } from '../../src/overload/event-loop';

type Event = { atMs: number; order: number; index: number; run: () => void };

const TURN_MS = 0.002;

/** Node's event loop in simulated time: due events, then one new connection, then the immediate callbacks. */
export class SimulatedLoop implements EventLoop {
  private timeMs = 0;
  private idle = 0;
  private order = 0;
  private readonly events = new IndexedHeap<'index', Event>(
    'index',
    (a, b) => a.atMs < b.atMs || (a.atMs === b.atMs && a.order < b.order),
  );
  private immediates: (() => void)[] = [];
  private connections: (() => void)[] = [];
  private accepted = 0;
  private promises: (() => void)[] = [];

  nowMs = () => this.timeMs;
  idleMs = () => this.idle;
  afterInput = (callback: () => void) => void this.immediates.push(callback);
  after = (delayMs: number, run: () => void) => this.at(this.timeMs + delayMs, run);

  at(atMs: number, run: () => void) {
    const event = { atMs, order: this.order++, index: 0, run };
    this.events.add(event);
    return () => this.events.remove(event);
  }

  /** Runs after the present callback, as the continuation of a promise does. */
  soon(run: () => void) {
    this.promises.push(run);
  }

  useCpu(durationMs: number) {
    this.timeMs += durationMs;
  }

  /** The kernel holds the connection until it is accepted, and its request is read one turn later. */
  connect(onRequest: () => void) {
    this.connections.push(onRequest);
  }

  runUntil(endMs: number) {
    while (this.timeMs < endMs) {
      if (this.immediates.length === 0 && this.accepted === this.connections.length) {
        const wakeMs = Math.max(this.timeMs, Math.min(this.events.top?.atMs ?? endMs, endMs));
        this.idle += wakeMs - this.timeMs;
        this.timeMs = wakeMs;
      } else this.timeMs += TURN_MS;
      const [dueMs, known] = [this.timeMs, this.order];
      for (let event = this.events.top; event && event.atMs <= dueMs; event = this.events.top) {
        if (event.order >= known && event.atMs === dueMs) break;
        this.events.remove(event);
        this.call(event.run);
      }
      if (this.accepted < this.connections.length) this.after(TURN_MS, this.connections[this.accepted++]!);
      else if (this.accepted > 0) [this.connections, this.accepted] = [[], 0];
      if (this.immediates.length > 0) for (const callback of this.immediates.splice(0)) this.call(callback);
    }
  }

  private call(callback: () => void) {
    callback();
    while (this.promises.length > 0) this.promises.shift()!();
  }
}
