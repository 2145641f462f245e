import { IndexedHeap } from '../../../packages/core/src/indexed-heap';
import type { EventLoop } from '../../../packages/overload/src/event-loop';

type Callback = () => void;
type Event = { atMs: number; order: number; index: number; run: Callback };

const TURN_MS = 0.002;

/** Node's event loop in simulated time: due events, then one new connection, then the immediate callbacks. */
export class SimulatedLoop implements EventLoop {
  /** How much longer work takes while something else has the core. */
  slowness = 1;
  private timeMs = 0;
  private idle = 0;
  private order = 0;
  private readonly events = new IndexedHeap<'index', Event>(
    'index',
    (a, b) => a.atMs < b.atMs || (a.atMs === b.atMs && a.order < b.order),
  );
  private readonly immediates: Callback[] = [];
  private connections: Callback[] = [];
  private accepted = 0;
  private readonly promises: Callback[] = [];

  readonly nowMs = (): number => this.timeMs;
  readonly idleMs = (): number => this.idle;
  readonly afterInput = (callback: Callback): void => void this.immediates.push(callback);
  readonly after = (delayMs: number, run: Callback): Callback => this.at(this.timeMs + delayMs, run);

  /** The result cancels it. */
  at(atMs: number, run: Callback): Callback {
    const event = { atMs, order: this.order++, index: 0, run };
    this.events.add(event);
    return () => this.events.remove(event);
  }

  /** Runs after the present callback, as the continuation of a promise does. */
  soon(run: Callback): void {
    this.promises.push(run);
  }

  useCpu(durationMs: number): void {
    this.timeMs += durationMs * this.slowness;
  }

  /** The kernel holds the connection until it is accepted, and its request is read one turn later. */
  connect(onRequest: Callback): void {
    this.connections.push(onRequest);
  }

  runUntil(endMs: number): void {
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

  private call(callback: Callback): void {
    callback();
    for (let i = 0; i < this.promises.length; i++) this.promises[i]!();
    if (this.promises.length > 0) this.promises.length = 0;
  }
}
