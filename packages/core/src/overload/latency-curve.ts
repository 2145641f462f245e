const LEAST_SAMPLES = 8;
const MOST_SAMPLES = 64;
/** Two points are compared if they are this far apart. */
const LEAST_SPREAD = 1.6;
/** In a queue, latency grows in proportion to the number in flight, which is an exponent of 1. */
const LEAST_EXPONENT = 0.5;
const LEAST_TOTAL_RISE = 2;
const STANDARD_ERRORS = 3;
const JUMP = 10;

class Point {
  count = 0;
  inFlight = 0;
  meanMs = 0;
  private meanSquare = 0;

  add(latencyMs: number, inFlight: number): void {
    // The earlier requests were of another kind, or came before the service changed.
    if (latencyMs > JUMP * this.meanMs) this.count = 0;
    // The slowest requests finish last, so a short memory would keep only those.
    if (this.count < MOST_SAMPLES + 4 * inFlight) this.count++;
    const weight = 1 / this.count;
    this.inFlight += (inFlight - this.inFlight) * weight;
    this.meanMs += (latencyMs - this.meanMs) * weight;
    this.meanSquare += (latencyMs * latencyMs - this.meanSquare) * weight;
  }

  get varianceOfMean(): number {
    return Math.max(0, this.meanSquare - this.meanMs ** 2) / this.count;
  }
}

/** There are two points for each doubling. */
function indexOf(inFlight: number): number {
  const octave = 31 - Math.clz32(inFlight | 1);
  return 2 * octave + (((inFlight << 1) >> octave) & 1);
}

/**
 * Recent latency by how many requests were in flight at a request's start. Behind a queue it rises with that number.
 * When a dependency only becomes slower, the first requests are as slow as the later ones.
 */
export class LatencyCurve {
  private readonly points: (Point | undefined)[] = [];

  add(latencyMs: number, inFlightAtStart: number): void {
    (this.points[indexOf(inFlightAtStart)] ??= new Point()).add(latencyMs, inFlightAtStart);
  }

  /** What a past burst left must not be taken for the present. */
  forgetAbove(inFlight: number): void {
    const length = indexOf(inFlight) + 3;
    if (this.points.length > length) this.points.length = length;
  }

  /** The latency of the requests that started when the fewest were in flight. */
  get baselineMs(): number {
    let [count, sumMs] = [0, 0];
    for (const point of this.points) {
      if (point === undefined || count >= LEAST_SAMPLES) continue;
      count += point.count;
      sumMs += point.count * point.meanMs;
    }
    return sumMs / count;
  }

  get showsQueue(): boolean {
    const known = this.points.filter((point): point is Point => (point?.count ?? 0) >= LEAST_SAMPLES);
    const top = known.at(-1);
    const lower = top && known.findLast(({ inFlight }) => inFlight * LEAST_SPREAD <= top.inFlight);
    if (top === undefined || lower === undefined || top.meanMs < LEAST_TOTAL_RISE * this.baselineMs)
      return false;
    const noiseMs = STANDARD_ERRORS * Math.sqrt(lower.varianceOfMean + top.varianceOfMean);
    return top.meanMs - noiseMs > lower.meanMs * (top.inFlight / lower.inFlight) ** LEAST_EXPONENT;
  }
}
