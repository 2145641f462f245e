import { Random } from '../random';
import { EventLoop, type Host } from './event-loop';
import { History } from './history';
import { drawSetup } from './setup';

export type Counts = Record<string, number>;

/** All that the parts of one run share. */
export class World {
  // A tick that a microtask asks for comes after all other microtasks, and needs no system call.
  readonly loop = new EventLoop((step) => void Promise.resolve().then(() => process.nextTick(step)));
  /** Runs the script of the simulation, and never dies. */
  readonly director: Host = this.loop.host;
  readonly history: History;

  constructor(
    readonly seed: number,
    private readonly counts: Counts,
    readonly trace: string[] | undefined,
  ) {
    this.history = new History(drawSetup(this.random('setup')));
    trace?.push(JSON.stringify(this.history.setup));
  }

  random(purpose: string): Random {
    return new Random(this.seed, purpose);
  }

  count(what: string): void {
    this.counts[what] = (this.counts[what] ?? 0) + 1;
  }

  /** The text is made only for a run that is traced. */
  log(process: number, text: () => string): void {
    this.trace?.push(
      `${this.loop.nowMs().toFixed(0).padStart(6)} ${process < 0 ? 'db' : `p${process}`} ${text()}`,
    );
  }

  sleep(delayMs: number): Promise<void> {
    return new Promise((resolve) => this.loop.after(delayMs, resolve));
  }
}
