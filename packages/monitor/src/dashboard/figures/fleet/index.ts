import { atLeast, toError } from 'rate-limiter-core';
import type { Admin, FollowingClock } from 'rate-limiter-limiter/admin';
import type { ProcessFigures } from '../process-figures';
import { PERIOD_NAMES } from '../slice';
import type { RowCounts } from '../summary';
import type { Figures, Period, Seen, Snapshot } from '../types';
import { Publisher, ruleNamesOf } from './publisher';
import { type FleetFigures, FleetReader } from './reader';
import { Reporter } from './reporter';
import { fleetSnapshot } from './snapshot';

/** No request waits for these calls, and they carry more than a decision does. */
const LEAST_TIMEOUT_MS = 1000;
/** One slow answer should not swap the fleet's figures for this process's. */
export const LONGEST_STALE_MS = 10_000;

/** The figures of every process that runs this limiter on its store. It also reports this process's own. */
export class Fleet implements Figures {
  readonly reporter: Reporter;
  private readonly clock: FollowingClock;
  /** This region's comes first. */
  private readonly readers: readonly FleetReader[];
  private readonly lastRead = new Map<Period, readonly FleetFigures[]>();

  constructor(
    private readonly admin: Admin,
    private readonly own: ProcessFigures,
  ) {
    const { store } = admin;
    const timeout = atLeast(LEAST_TIMEOUT_MS, store.timeout);
    this.clock = store.newClock((aheadMs) => own.shift(aheadMs));
    const publisher = new Publisher(admin, timeout, this.clock);
    this.reporter = new Reporter(publisher, admin, () => {
      own.recorder.noteHealth();
      own.recorder.flush();
    });
    this.readers = [
      new FleetReader(store.documents, timeout, () => ({
        id: publisher.limiterId,
        rules: ruleNamesOf(admin),
      })),
      ...store.otherRegions.map(
        (documents) => new FleetReader(documents, timeout, () => ({ rules: ruleNamesOf(admin) })),
      ),
    ];
    own.share(this.reporter.unsent, () => this.clock.nowMs());
    admin.beforeClose(() => this.reporter.close());
  }

  async read(period: Period, rows?: RowCounts): Promise<Snapshot> {
    const [local, ...others] = await this.readRegions([period]);
    if (local instanceof Error) return this.readWithoutStore(period, rows, local);
    const regions = [
      local!,
      ...others.filter((region): region is FleetFigures => !(region instanceof Error)),
    ];
    this.lastRead.set(period, regions);
    const snapshot = fleetSnapshot(regions, period, rows, this.admin.rules());
    const { notes } = snapshot.coverage;
    for (const [i, region] of others.entries()) {
      if (region instanceof Error)
        notes.push(`The figures of the region remotes[${i}] are left out. ${sentence(region)}`);
    }
    const { fault } = this.reporter;
    if (fault !== undefined) notes.push(`This process could not add its latest figures. ${fault}`);
    return snapshot;
  }

  async seen(): Promise<Seen> {
    const regions = await this.readRegions(PERIOD_NAMES);
    const stored = regions.flatMap((region) => (region instanceof Error ? [] : region.slices));
    const own = await this.own.seen();
    return {
      sightings: [...stored, own].flatMap(({ sightings }) => sightings),
      nowMs: own.nowMs,
      isWhole: !regions.some((region) => region instanceof Error),
    };
  }

  noteHealth(isHealthy: boolean): void {
    this.own.noteHealth(isHealthy);
  }

  private readRegions(periods: readonly Period[]): Promise<(FleetFigures | Error)[]> {
    return Promise.all(this.readers.map((reader) => reader.read(periods).catch(toError)));
  }

  private async readWithoutStore(period: Period, rows: RowCounts, error: Error): Promise<Snapshot> {
    const last = this.lastRead.get(period);
    const isRecent = last !== undefined && this.clock.nowMs() - last[0]!.nowMs <= LONGEST_STALE_MS;
    const snapshot = isRecent
      ? fleetSnapshot(last, period, rows, this.admin.rules())
      : await this.own.read(period, rows);
    snapshot.coverage.scope = isRecent ? 'stale' : 'outage';
    snapshot.coverage.notes.push(`The fleet's figures cannot be read. ${sentence(error)}`);
    return snapshot;
  }
}

function sentence({ message }: Error): string {
  return message.replace(/\.?$/, '.');
}
