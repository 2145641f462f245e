import type { Entry, Need } from '../logs/entry';
import { inTimeOrder } from '../logs/merge';
import type { Traffic } from '../logs/traffic';

/** Requests in order of time. */
export interface Requests {
  /** What the facts of each entry are. */
  readonly needs: readonly Need[];
  batches(): AsyncIterable<Entry[]>;
}

/** These can be read only once. */
export function requestsOf(traffic: Traffic, needs: readonly Need[]): Requests {
  const read = traffic.readerFor(needs);
  return { needs, batches: () => inTimeOrder(traffic.files, read) };
}
