import { atLeast, toError } from 'rate-limiter-core';
import type { Parts } from 'rate-limiter-limiter';
import { overloadStats } from '../../../limiter';
import { type OverloadState, sumOverload } from '../../../overload-state';
import { searchClients } from '../known-clients';
import type { ProcessFigures } from '../process-figures';
import { PERIOD_NAMES } from '../slice';
import type { RowCounts } from '../summary';
import type { ClientQuery, Figures, FoundClients, Period, Snapshot } from '../types';
import { Publisher } from './publisher';
import { type FleetFigures, FleetReader } from './reader';
import { Reporter } from './reporter';
import { fleetSnapshot } from './snapshot';
import { StoreClock } from './store-clock';

/** No request waits for these calls, and they carry more than a decision does. */
const LEAST_TIMEOUT_MS = 1000;
/** One slow answer should not swap the fleet's figures for this process's. */
export const LONGEST_STALE_MS = 10_000;

/** The figures of every process that runs this limiter on its store. It also reports this process's own. */
export class Fleet implements Figures {
  readonly reporter: Reporter;
  private readonly clock: StoreClock;
  /** This region's comes first. */
  private readonly readers: readonly FleetReader[];
  private readonly lastRead = new Map<Period, readonly FleetFigures[]>();

  constructor(
    engine: Parts,
    private readonly own: ProcessFigures,
  ) {
    const { store, settings, events, activeRules, closeHooks } = engine.kernel;
    const timeout = atLeast(LEAST_TIMEOUT_MS, settings.storeTimeout);
    const ruleNames = (): string[] => [...new Set(activeRules.all.map(({ name }) => name))].sort();
    const overloadState = (): OverloadState | undefined => sumOverload(overloadStats(engine));
    const warnOfLoss = (): void =>
      events.warnOnce(
        'FLEET_FIGURES_LOST',
        "Some of the fleet's figures were lost or damaged in the store, so its totals may be too low. " +
          'Check that the store does not evict keys, and that nothing else writes to them.',
      );
    this.clock = new StoreClock(store.clock ?? ((): number => Date.now()), (aheadMs) => own.shift(aheadMs));
    const publisher = new Publisher(
      store.documents,
      timeout,
      this.clock,
      ruleNames,
      overloadState,
      warnOfLoss,
    );
    this.reporter = new Reporter(publisher, events, () => own.recorder.flush());
    this.readers = [
      new FleetReader(store.documents, timeout, () => ({ id: publisher.limiterId, rules: ruleNames() })),
      ...(store.otherRegions ?? []).map(
        (documents) => new FleetReader(documents, timeout, () => ({ rules: ruleNames() })),
      ),
    ];
    own.share(this.reporter.unsent, () => this.clock.now());
    closeHooks.push(() => this.reporter.close());
  }

  async read(period: Period, rows?: RowCounts): Promise<Snapshot> {
    const [local, ...others] = await this.readRegions([period]);
    if (local instanceof Error) return this.readWithoutStore(period, rows, local);
    const regions = [
      local!,
      ...others.filter((region): region is FleetFigures => !(region instanceof Error)),
    ];
    this.lastRead.set(period, regions);
    const snapshot = fleetSnapshot(regions, period, rows);
    const { notes } = snapshot.coverage;
    for (const [i, region] of others.entries()) {
      if (region instanceof Error)
        notes.push(`The figures of the region remotes[${i}] are left out. ${sentence(region)}`);
    }
    const { fault } = this.reporter;
    if (fault !== undefined) notes.push(`This process could not add its latest figures. ${fault}`);
    return snapshot;
  }

  async findClients(query: ClientQuery): Promise<FoundClients> {
    const regions = await this.readRegions(PERIOD_NAMES);
    const stored = regions.flatMap((region) => (region instanceof Error ? [] : region.slices));
    return {
      ...searchClients([...stored.map(({ clients }) => clients), ...this.own.clients()], query),
      partial: regions.some((region) => region instanceof Error),
      nowMs: this.clock.now(),
    };
  }

  private readRegions(periods: readonly Period[]): Promise<(FleetFigures | Error)[]> {
    return Promise.all(this.readers.map((reader) => reader.read(periods).catch(toError)));
  }

  private async readWithoutStore(period: Period, rows: RowCounts, error: Error): Promise<Snapshot> {
    const last = this.lastRead.get(period);
    const isRecent = last !== undefined && this.clock.now() - last[0]!.nowMs <= LONGEST_STALE_MS;
    const snapshot = isRecent ? fleetSnapshot(last, period, rows) : await this.own.read(period, rows);
    snapshot.coverage.scope = isRecent ? 'stale' : 'outage';
    snapshot.coverage.notes.push(`The fleet's figures cannot be read. ${sentence(error)}`);
    return snapshot;
  }
}

function sentence({ message }: Error): string {
  return message.replace(/\.?$/, '.');
}
