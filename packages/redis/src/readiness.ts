import { performance } from 'node:perf_hooks';
import type { Connection } from './connection';

/** How long a first connection may take before it counts as an outage. */
const START_GRACE_MS = 2000;
/** A longer gap between two looks at it may have been our own event loop's fault. */
const LONGEST_GAP_MS = 250;

/** Tells a client that is still making its first connection from one that is down. */
export class Readiness {
  private graceLeftMs = START_GRACE_MS;
  private lookedAtMs: number | undefined;

  constructor(private readonly connection: Connection) {}

  state(): 'ready' | 'starting' | 'down' {
    const state = this.connection.state();
    if (state !== 'connecting') {
      this.graceLeftMs = 0;
      return state;
    }
    const nowMs = performance.now();
    this.graceLeftMs -= Math.min(nowMs - (this.lookedAtMs ?? nowMs), LONGEST_GAP_MS);
    this.lookedAtMs = nowMs;
    return this.graceLeftMs > 0 ? 'starting' : 'down';
  }
}
