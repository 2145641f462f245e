import { AdaptiveLimit } from './adaptive-limit';
import { CpuLimit } from './cpu-limit';
import { type Departure, InFlight, type InFlightObserver } from './in-flight';
import { LimitSearch } from './limit-search';
import type { CpuPeriod } from './pacer';
import { QueueDetector, type QueueSighting } from './queue-detector';
import type { Slot, Work } from './slot';

/** A backlog has drained when no more than this multiple of the limit are in flight. */
const DRAINED = 2;

/** How many requests may run at once. There is no limit until a queue has been seen, and none after the overload. */
export class ConcurrencyLimit implements InFlightObserver {
  readonly inFlight = new InFlight(this);
  private readonly cpu = new CpuLimit();
  private detector: QueueDetector;
  private adaptive: AdaptiveLimit | undefined;
  /** The latency to expect once the backlog that was found has drained. */
  private afterBacklogMs: number | undefined;

  constructor(
    private readonly most: number,
    private readonly queue: { readonly size: number },
    nowMs: number,
  ) {
    this.detector = new QueueDetector(nowMs);
  }

  get value(): number {
    return Math.min(this.adaptive?.limit ?? this.cpu.value, this.most);
  }

  get hasRoom(): boolean {
    return this.inFlight.count < this.value;
  }

  /** Whether a light client's request could start in spite of the limit. */
  get hasReserve(): boolean {
    return this.inFlight.count < Math.min(this.adaptive?.ceiling ?? Infinity, this.most);
  }

  get isOverloaded(): boolean {
    return this.adaptive !== undefined;
  }

  start(work: Work, nowMs: number): Slot {
    const { count } = this.inFlight;
    this.adaptive?.noteStart(count, nowMs);
    this.cpu.noteStart(count + 1);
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

  /** Answers whether the limit in force is the CPU's. */
  endCpuPeriod(period: CpuPeriod): boolean {
    this.cpu.endPeriod(period, this.inFlight.count, () => this.detector.baselineMs);
    return this.adaptive === undefined && this.isCpuLimited;
  }

  onDeparture(slot: Slot, how: Departure, nowMs: number): void {
    const { adaptive, detector, inFlight } = this;
    if (how === 'finished') this.cpu.noteFinished();
    if (adaptive === undefined) {
      if (how === 'finished') detector.noteFinished(slot, inFlight.finished, nowMs);
      // Under the CPU's limit the backlog is partly in our queue, and the detector must see it shrink there.
      const backlog = inFlight.count + (this.isCpuLimited ? this.queue.size : 0);
      if (how === 'finished' || how === 'long')
        this.set(detector.noteDeparture(backlog, this.isCpuLimited, nowMs), nowMs);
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

  private get isCpuLimited(): boolean {
    return this.cpu.value < this.most;
  }

  private remove(nowMs: number): void {
    this.adaptive = undefined;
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
