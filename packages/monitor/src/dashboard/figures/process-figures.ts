import { hostname } from 'node:os';
import { platform } from 'rate-limiter-core/platform';
import type { Admin } from 'rate-limiter-limiter/admin';
import { sumOverload } from '../../overload-state';
import { History } from './history';
import { Recorder } from './recorder';
import { rulesStateOf } from './rules-state';
import { PERIOD_NAMES } from './slice';
import { type RowCounts, summarizeSlices } from './summary';
import type { Figures, Period, Seen, Snapshot } from './types';

/** The figures of this process alone. */
export class ProcessFigures implements Figures {
  readonly recorder: Recorder;
  private readonly history = new History();
  private readonly histories = [this.history];
  private now = (): number => platform.epochMs();
  private startedMs = this.now();

  constructor(private readonly admin: Admin) {
    this.recorder = new Recorder(
      admin,
      () => this.now(),
      (slice) => this.histories.forEach((history) => history.add(slice)),
    );
  }

  /** From here on, the figures also go into `history`, and are dated by `now`. */
  share(history: History, now: () => number): void {
    this.shift(now() - this.now());
    this.histories.push(history);
    this.now = now;
  }

  /** Dates the figures so far by a clock that is `byMs` ahead. */
  shift(byMs: number): void {
    this.recorder.flush();
    for (const history of this.histories) history.shift(byMs);
    this.startedMs += byMs;
  }

  read(period: Period, rows?: RowCounts): Promise<Snapshot> {
    this.recorder.flush();
    const nowMs = this.now();
    const overload = sumOverload(this.admin.overload());
    const processes = [
      {
        host: hostname(),
        pid: process.pid,
        startedMs: this.startedMs,
        reportedMs: nowMs,
        overload,
        rules: rulesStateOf(this.admin),
      },
    ];
    return Promise.resolve({
      coverage: { scope: 'process', asOfMs: nowMs, processes, notes: [] },
      ...summarizeSlices(this.history.slices(period), period, nowMs, rows, this.admin.rules()),
    });
  }

  seen(): Promise<Seen> {
    this.recorder.flush();
    const slices = new Set(PERIOD_NAMES.flatMap((period) => this.history.slices(period)));
    const sightings = [...slices].flatMap((slice) => slice.sightings);
    return Promise.resolve({ sightings, nowMs: this.now(), isWhole: !this.admin.store.remote });
  }

  noteHealth(isHealthy: boolean): void {
    this.recorder.noteHealth(isHealthy);
  }
}
