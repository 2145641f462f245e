import { hostname } from 'node:os';
import type { Limiter } from 'rate-limiter-core';
import { engineOf } from 'rate-limiter-core/internal';
import { History } from './history';
import { searchClients } from './known-clients';
import { type Label, labelReader } from './labels';
import { Recorder } from './recorder';
import { PERIOD_NAMES } from './slice';
import { summarizeSlices } from './summary';
import type { Figures, FoundClients, Snapshot } from './types';

export interface FiguresOptions {
  readonly fleet?: boolean | undefined;
  /** The caller has checked that a text is `'attr:NAME'`. */
  readonly label?: Label | undefined;
}

/** Starts to count the limiter's decisions. */
export function watchFigures(limiter: Limiter<unknown>, { label }: FiguresOptions = {}): Figures {
  const engine = engineOf(limiter)!;
  const startedMs = Date.now();
  const history = new History();
  const recorder = new Recorder(
    engine,
    () => Date.now(),
    (slice) => history.add(slice),
  );
  if (label !== undefined) recorder.readLabel = labelReader(label, engine.events);
  return {
    read(period, rows): Promise<Snapshot> {
      recorder.flush();
      const nowMs = Date.now();
      const processes = [{ host: hostname(), pid: process.pid, startedMs, reportedMs: nowMs }];
      return Promise.resolve({
        coverage: { scope: 'process', asOfMs: nowMs, processes, notes: [] },
        ...summarizeSlices(history.slices(period), period, nowMs, rows),
      });
    },
    findClients(query): Promise<FoundClients> {
      recorder.flush();
      const lists = PERIOD_NAMES.flatMap((period) => history.slices(period)).map(({ clients }) => clients);
      return Promise.resolve({ ...searchClients(lists, query), partial: false, nowMs: Date.now() });
    },
  };
}
