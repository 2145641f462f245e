/** Sums over the requests that left during some time. */
export class Sample {
  count = 0;
  private sumMs = 0;
  private sumOfSquares = 0;
  private sumOfWeightedInFlight = 0;

  add(latencyMs: number, inFlightAtStart: number): void {
    this.count++;
    this.sumMs += latencyMs;
    this.sumOfSquares += latencyMs * latencyMs;
    this.sumOfWeightedInFlight += latencyMs * inFlightAtStart;
  }

  get meanMs(): number {
    return this.sumMs / this.count;
  }

  /** The standard error of the mean, as a fraction of the mean. */
  get relativeError(): number {
    return Math.sqrt(Math.max(0, this.weightedMs / this.meanMs - 1) / this.count);
  }

  /** The latency of the requests that fill the slots. Quick requests, such as cache hits, hardly change it. */
  get weightedMs(): number {
    return this.sumOfSquares / this.sumMs;
  }

  /** How many were running when those requests started. */
  get weightedInFlight(): number {
    return this.sumOfWeightedInFlight / this.sumMs;
  }
}
