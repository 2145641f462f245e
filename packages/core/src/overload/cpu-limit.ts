import { BUSY_SHARE, type CpuPeriod, IDLE_SHARE } from './pacer';

/** This much work for the CPU may be under way, so that it does not run out while the sockets are read. */
const WORK_AHEAD_MS = 80;
const LEAST_LIMIT = 2;
const EXTRA_KEPT = 0.98;
const SMOOTHING = 1 / 8;

/**
 * Handlers that use the CPU after an `await` start cheaply, so pacing alone would start them all. While the process is
 * busy, this limit moves their wait for the CPU into our queue. It is no reason to shed: the pacer decides that.
 */
export class CpuLimit {
  value = Infinity;
  /** Requests for each millisecond of CPU time. */
  private throughput = 0;
  /** Grows by the time for which the CPU was idle while requests waited. */
  private extraMs = 0;
  private finished = 0;
  private peak = 0;

  noteStart(inFlight: number): void {
    if (inFlight > this.peak) this.peak = inFlight;
  }

  noteFinished(): void {
    this.finished++;
  }

  /** `baselineMs` gives what a request takes when it does not queue. */
  endPeriod({ busyShare, elapsedMs, waiting }: CpuPeriod, inFlight: number, baselineMs: () => number): void {
    const { finished, peak } = this;
    [this.finished, this.peak] = [0, inFlight];
    const applies = this.value !== Infinity;
    const isNeeded = applies
      ? waiting > 0 || busyShare >= IDLE_SHARE
      : busyShare >= BUSY_SHARE && finished > 0;
    if (!isNeeded) return void (this.value = Infinity);
    if (!applies) [this.throughput, this.extraMs] = [finished / (busyShare * elapsedMs), 0];
    else if (busyShare >= BUSY_SHARE) {
      this.throughput += (finished / (busyShare * elapsedMs) - this.throughput) * SMOOTHING;
      this.extraMs *= EXTRA_KEPT;
    } else if (waiting > 0) this.extraMs += (1 - busyShare) * elapsedMs;
    const limit = Math.ceil(this.throughput * (baselineMs() + WORK_AHEAD_MS + this.extraMs)) + LEAST_LIMIT;
    if (applies || peak > limit) this.value = limit;
  }
}
