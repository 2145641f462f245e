import { AdaptiveLimit } from './adaptive-limit';
import { type Departure, InFlight, type InFlightObserver } from './in-flight';
import { LimitSearch } from './limit-search';
import { QueueDetector, type QueueSighting } from './queue-detector';
import type { Slot, Work } from './slot';

/** A backlog has drained when no more than this multiple of the limit are in flight. */
const DRAINED = 2;

/** How many requests may run at once. There is no limit until a queue has been seen, and none after the overload. */
export class ConcurrencyLimit implements InFlightObserver {
  readonly inFlight = new InFlight(this);
  /** The limit only moves the wait for the CPU into our queue, so it is no reason to shed. */
  isProvisional = false;
  private detector: QueueDetector;
  private adaptive: AdaptiveLimit | undefined;
  /** The latency to expect once the backlog that was found has drained. */
  private afterBacklogMs: number | undefined;
  private finishedAtCpuCheck = 0;
  private peakSinceCpuCheck = 0;

  constructor(
    private readonly most: number,
    nowMs: number,
  ) {
    this.detector = new QueueDetector(nowMs);
  }

  get value(): number {
    return Math.min(this.adaptive?.limit ?? Infinity, this.most);
  }

  get hasRoom(): boolean {
    return this.inFlight.count < this.value;
  }

  /** Whether a light client's request could start in spite of the limit. */
  get hasReserve(): boolean {
    return this.inFlight.count < Math.min(this.adaptive?.ceiling ?? Infinity, this.most);
  }

  get isOverloaded(): boolean {
    return this.adaptive !== undefined && !this.isProvisional;
  }

  start(work: Work, nowMs: number): Slot {
    const { count } = this.inFlight;
    this.adaptive?.noteStart(count, nowMs);
    if (count >= this.peakSinceCpuCheck) this.peakSinceCpuCheck = count + 1;
    return this.inFlight.start(work, nowMs);
  }

  /** Applies what the passing of time alone has changed. */
  update(nowMs: number): void {
    const { inFlight } = this;
    inFlight.age(nowMs);
    if (inFlight.count === 0) this.adaptive?.noteIdle(nowMs);
    if (this.adaptive?.isOver === true) this.remove(nowMs);
  }

  noteRefusal(nowMs: number): void {
    this.adaptive?.noteRefusal(nowMs);
  }

  /** Handlers that use the CPU after an `await` start cheaply, so pacing alone would start them all. */
  noteCpuPeriod(wasBusy: boolean, elapsedMs: number, nowMs: number): void {
    const { count, finished } = this.inFlight;
    const [lately, peak] = [finished - this.finishedAtCpuCheck, this.peakSinceCpuCheck];
    [this.finishedAtCpuCheck, this.peakSinceCpuCheck] = [finished, count];
    if (!wasBusy || this.adaptive !== undefined) return;
    const sighting = this.detector.queueForCpu(peak, lately, elapsedMs);
    this.isProvisional = sighting !== undefined;
    this.set(sighting, nowMs);
  }

  remove(nowMs: number): void {
    // A provisional limit has not changed the service, so what was learnt before it still holds.
    if (!this.isProvisional) this.detector = new QueueDetector(nowMs);
    this.adaptive = undefined;
    this.isProvisional = false;
  }

  onDeparture(slot: Slot, how: Departure, nowMs: number): void {
    const { adaptive, detector, inFlight } = this;
    if (adaptive === undefined) {
      if (how === 'finished') detector.noteFinished(slot, inFlight.finished, nowMs);
      if (how === 'finished' || how === 'long')
        this.set(detector.noteDeparture(inFlight.count, nowMs), nowMs);
      return;
    }
    adaptive.noteDeparture(slot, how, inFlight.count, nowMs);
    if (this.afterBacklogMs !== undefined && inFlight.count <= DRAINED * adaptive.limit) {
      inFlight.expect(this.afterBacklogMs, nowMs);
      this.afterBacklogMs = undefined;
    }
    if (adaptive.isOver) this.remove(nowMs);
  }

  onRecount(nowMs: number): void {
    this.detector = new QueueDetector(nowMs);
  }

  private set(sighting: QueueSighting | undefined, nowMs: number): void {
    if (sighting === undefined) return;
    const { inFlight } = this;
    this.afterBacklogMs = sighting.suspects === undefined ? sighting.baselineMs : undefined;
    const longLoad = Math.min(inFlight.longLoadAt(nowMs), inFlight.count);
    this.adaptive = new AdaptiveLimit(new LimitSearch(sighting, longLoad), inFlight.count, nowMs);
  }
}
