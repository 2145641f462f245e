import type { Documents, Timeout } from 'rate-limiter-core';
import { type Slice, startOf } from '../slice';
import type { Period, ReportingProcess } from '../types';
import { SPACE } from './format';
import { decodeHead, EMPTY_HEAD, headName, reporting, type SliceEntry, sliceName } from './head';
import { closestLimiter, decodeRegistry, REGISTRY } from './registry';
import { decodeSlice } from './slice-format';

/** With the open slices, this keeps a call under a megabyte. */
const MOST_FILED_IN_CALL = 5;
const MOST_CALLS = 30;

export interface FleetFigures {
  readonly nowMs: number;
  readonly processes: readonly ReportingProcess[];
  readonly slices: readonly Slice[];
  /** When figures were last found to be lost, or 0. */
  readonly lostMs: number;
}

/** Reads one limiter's figures from one store. A filed slice is fetched again only when it has changed. */
export class FleetReader {
  private limiterId: string | undefined;
  private entries: readonly SliceEntry[] = [];
  private readonly cache = new Map<string, { revision: string; slice: Slice | undefined }>();

  /** `identify` gives the limiter's id if that is known, and the names of its rules. */
  constructor(
    private readonly documents: Documents,
    private readonly timeout: Timeout,
    private readonly identify: () => { id?: string | undefined; rules: readonly string[] },
  ) {}

  /** Rejects if the store fails, or holds a newer format. */
  async read(periods: readonly Period[]): Promise<FleetFigures> {
    let toFetch = this.entries.filter(({ kind }) => kind === 'open');
    for (let calls = 0; calls < MOST_CALLS; calls++) {
      const { limiterId } = this;
      const nameOf = (entry: SliceEntry): string => sliceName(limiterId!, entry);
      // The head comes with every call, so that it tells the revision of each slice that comes with it.
      const names = limiterId === undefined ? [] : [headName(limiterId), ...toFetch.map(nameOf)];
      const { texts, nowMs } = await this.documents.read(SPACE, [REGISTRY, ...names], this.timeout);
      const [registry, headText] = texts;
      const { rules, id = closestLimiter(decodeRegistry(registry), rules)?.id } = this.identify();
      this.limiterId = id;
      if (id === undefined) return { nowMs, processes: [], slices: [], lostMs: 0 };
      if (id !== limiterId) continue;

      const head = decodeHead(headText) ?? { ...EMPTY_HEAD, lostMs: headText === undefined ? 0 : nowMs };
      this.entries = head.slices;
      const listed = new Map(head.slices.map((entry) => [nameOf(entry), entry]));
      const isCached = (entry: SliceEntry): boolean =>
        this.cache.get(nameOf(entry))?.revision === entry.revision;
      for (const name of this.cache.keys()) if (!listed.has(name)) this.cache.delete(name);
      for (const [i, name] of names.entries()) {
        const entry = listed.get(name);
        if (entry === undefined || isCached(entry)) continue;
        this.cache.set(name, { revision: entry.revision, slice: decodeSlice(entry.startMs, texts[i + 1]) });
      }

      const needed = head.slices.filter(({ kind, startMs }) =>
        periods.some((period) => (kind === period || kind === 'open') && startMs >= startOf(period, nowMs)),
      );
      const missing = needed.filter((entry) => !isCached(entry));
      if (missing.length === 0) {
        const slices = needed.map((entry) => this.cache.get(nameOf(entry))!.slice);
        return {
          nowMs,
          processes: reporting(head, nowMs).map(({ host, pid, startedMs, reportedMs, overload, rules }) => ({
            host,
            pid,
            startedMs,
            reportedMs,
            overload,
            rules,
          })),
          slices: slices.filter((slice) => slice !== undefined),
          lostMs: slices.includes(undefined) ? nowMs : head.lostMs,
        };
      }
      toFetch = [
        ...needed.filter(({ kind }) => kind === 'open'),
        ...missing.filter(({ kind }) => kind !== 'open').slice(0, MOST_FILED_IN_CALL),
      ];
    }
    throw new Error('The figures kept changing while they were read.');
  }
}
