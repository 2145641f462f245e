const SMOOTHING = 1 / 16;
/** Without slow requests, the average forgets them in about this many of its own lengths. */
const MEMORY = 32;

/** A moving average in which a request weighs by its latency, so that many quick requests do not hide a slow route. */
export class TypicalLatency {
  ms = 0;
  private count = 0;
  private lastMs = 0;

  add(latencyMs: number, nowMs: number): void {
    const { ms } = this;
    const step = Math.max(SMOOTHING, 1 / ++this.count);
    const weight = latencyMs >= ms ? step : (step * latencyMs + (nowMs - this.lastMs) / MEMORY) / ms;
    this.ms += (latencyMs - ms) * Math.min(weight, step);
    this.lastMs = nowMs;
  }
}
