const LEAST_SAMPLES = 8;
const MOST_SAMPLES = 64;
/** A queue makes latency about twice as long with twice as many in flight. */
const LEAST_RISE = 1.3;
const LEAST_TOTAL_RISE = 2;
const STANDARD_ERRORS = 2;

class Point {
  count = 0;
  meanMs = 0;
  private meanSquare = 0;

  add(latencyMs: number): void {
    if (this.count < MOST_SAMPLES) this.count++;
    this.meanMs += (latencyMs - this.meanMs) / this.count;
    this.meanSquare += (latencyMs * latencyMs - this.meanSquare) / this.count;
  }

  get varianceOfMean(): number {
    return Math.max(0, this.meanSquare - this.meanMs ** 2) / this.count;
  }
}

function octaveOf(inFlight: number): number {
  return 31 - Math.clz32(inFlight | 1);
}

/**
 * Recent latency by how many requests were in flight at a request's start. Behind a queue it rises with that number.
 * When a dependency only becomes slower, the first requests are as slow as the later ones.
 */
export class LatencyCurve {
  private readonly points: (Point | undefined)[] = [];

  add(latencyMs: number, inFlightAtStart: number): void {
    (this.points[octaveOf(inFlightAtStart)] ??= new Point()).add(latencyMs);
  }

  /** What a past burst left must not be taken for the present. */
  forgetAbove(inFlight: number): void {
    this.points.length = Math.min(this.points.length, octaveOf(inFlight) + 2);
  }

  /** The latency without a queue, if the curve shows one. */
  baselineIfQueueing(): number | undefined {
    const known = this.points.filter((point): point is Point => (point?.count ?? 0) >= LEAST_SAMPLES);
    const means = known.map(({ meanMs }) => meanMs);
    const [leastMs, mostMs] = [Math.min(...means), Math.max(...means)];
    // The highest points may hold only quick requests so far, so the top is the last one that is slow.
    const top = means.findLastIndex((meanMs) => meanMs * LEAST_RISE >= mostMs);
    if (top < 1 || mostMs < LEAST_TOTAL_RISE * leastMs) return undefined;
    const [lower, upper] = [known[top - 1]!, known[top]!];
    const noiseMs = STANDARD_ERRORS * Math.sqrt(lower.varianceOfMean + upper.varianceOfMean);
    return upper.meanMs - noiseMs > LEAST_RISE * lower.meanMs ? leastMs : undefined;
  }
}
