import type { Limiter } from 'rate-limiter-core';
import { type Engine, engineOf } from 'rate-limiter-core/internal';
import { Fleet } from './fleet';
import { type Label, labelReader } from './labels';
import { ProcessFigures } from './process-figures';
import type { Figures } from './types';

export interface FiguresOptions {
  readonly fleet?: boolean | undefined;
  /** The caller has checked that a text is `'attr:NAME'`. */
  readonly label?: Label | undefined;
}

/** All the dashboards of a limiter share one of these, so that a request is counted once. */
interface Watch {
  readonly own: ProcessFigures;
  fleet?: Fleet;
  label?: Label;
  readonly warned: Set<string>;
}

/** A registered symbol, so that the ESM and CommonJS builds share a watch too. */
const WATCH = Symbol.for('rate-limiter-kit.figures');

function watchOf(engine: Engine & { [WATCH]?: Watch }): Watch {
  return (engine[WATCH] ??= { own: new ProcessFigures(engine), warned: new Set() });
}

/** Starts to count the limiter's decisions, unless an earlier call has. */
export function watchFigures(limiter: Limiter<unknown>, { fleet, label }: FiguresOptions = {}): Figures {
  const engine = engineOf(limiter)!;
  const watch = watchOf(engine);
  const warnOnce = (code: string, message: string): void => {
    if (!watch.warned.has(code)) engine.events.warnAtStartUp(code, message);
    watch.warned.add(code);
  };
  if (label !== undefined && watch.label === undefined) {
    watch.label = label;
    watch.own.recorder.readLabel = labelReader(label, engine.events);
  } else if (label !== undefined && String(label) !== String(watch.label)) {
    warnOnce(
      'LABEL_IGNORED',
      'Two dashboards of one limiter have different "label" options, and both show the first one. Give them the same.',
    );
  }
  if (fleet !== true) return watch.own;
  if (engine.store.remote) {
    engine.activeRules.checkOpen();
    return (watch.fleet ??= new Fleet(engine, watch.own));
  }
  warnOnce(
    'FLEET_NOT_SHARED',
    'The dashboard has "fleet: true", but the limiter counts in memory, which no other process can read. It shows ' +
      'this process only. Give the limiter a redisStore, a postgresStore or a sqliteStore, or remove "fleet".',
  );
  return watch.own;
}
