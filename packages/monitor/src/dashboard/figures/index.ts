import { type Limiter, RateLimiterError } from 'rate-limiter-core';
import { type Parts, partsOf } from 'rate-limiter-limiter';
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
}

/** A registered symbol, so that the ESM and CommonJS builds share a watch too. */
const WATCH = Symbol.for('rate-limiter-kit.figures');

function watchOf(engine: Parts & { [WATCH]?: Watch }): Watch {
  return (engine[WATCH] ??= { own: new ProcessFigures(engine) });
}

/** Starts to count the limiter's decisions, unless an earlier call has. */
export function watchFigures(limiter: Limiter<unknown>, { fleet, label }: FiguresOptions = {}): Figures {
  const engine = partsOf(limiter)!;
  if (fleet === true && !engine.kernel.store.remote) {
    const message =
      '"fleet" needs a store that other processes can read, but the limiter counts in memory. Give it a redisStore, ' +
      'a postgresStore or a sqliteStore, or set "fleet" only where it has one.';
    throw new RateLimiterError('INVALID_OPTION', message, { option: 'fleet' });
  }
  const watch = watchOf(engine);
  if (label !== undefined && watch.label === undefined) {
    watch.label = label;
    watch.own.recorder.readLabel = labelReader(label, engine.kernel.events);
  } else if (label !== undefined && String(label) !== String(watch.label)) {
    const message =
      'Another dashboard of this limiter has a different "label", and they share their figures. Give both the same, ' +
      'or leave it out of the second.';
    throw new RateLimiterError('INVALID_OPTION', message, { option: 'label' });
  }
  if (fleet !== true) return watch.own;
  engine.kernel.activeRules.checkOpen();
  return (watch.fleet ??= new Fleet(engine, watch.own));
}
