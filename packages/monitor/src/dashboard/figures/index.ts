import { RateLimiterError, shared } from 'rate-limiter-core';
import type { Admin } from 'rate-limiter-limiter/admin';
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

const watches = shared('figures', () => new WeakMap<Admin, Watch>());

/** Starts to count the limiter's decisions, unless an earlier call has. */
export function watchFigures(admin: Admin, { fleet, label }: FiguresOptions = {}): Figures {
  if (fleet === true && !admin.store.remote) {
    const message =
      '"fleet" needs a store that other processes can read, but the limiter counts in memory. Give it a shared store, ' +
      'such as a redisStore, or set "fleet" only where it has one.';
    throw new RateLimiterError('INVALID_OPTION', message, { option: 'fleet' });
  }
  const watch: Watch = watches.get(admin) ?? { own: new ProcessFigures(admin) };
  watches.set(admin, watch);
  if (label !== undefined && watch.label === undefined) {
    watch.label = label;
    watch.own.recorder.readLabel = labelReader(label, admin);
  } else if (label !== undefined && String(label) !== String(watch.label)) {
    const message =
      'Another dashboard of this limiter has a different "label", and they share their figures. Give both the same, ' +
      'or leave it out of the second.';
    throw new RateLimiterError('INVALID_OPTION', message, { option: 'label' });
  }
  if (fleet !== true) return watch.own;
  admin.checkOpen();
  return (watch.fleet ??= new Fleet(admin, watch.own));
}
