// Plain data, which the page imports too.

/** What the `overload` option is doing now, in one middleware or in several together. */
export interface OverloadState {
  /** The sum of the concurrency limits that are in force, or 0 if none is. JSON cannot carry `Infinity`. */
  readonly limit: number;
  readonly inFlight: number;
  readonly queued: number;
  readonly overloaded: boolean;
}

/** Gives nothing for an empty list, which means that the option is off. */
export function sumOverload(states: readonly OverloadState[]): OverloadState | undefined {
  if (states.length === 0) return undefined;
  const sum = { limit: 0, inFlight: 0, queued: 0, overloaded: false };
  for (const { limit, inFlight, queued, overloaded } of states) {
    if (limit !== Infinity) sum.limit += limit;
    sum.inFlight += inFlight;
    sum.queued += queued;
    sum.overloaded ||= overloaded;
  }
  return sum;
}
