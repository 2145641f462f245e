// What the command uses. Users cannot import this.
export { type LimiterSnapshot, readEveryLimiter } from './dashboard/figures/fleet/every-limiter';
export { NewerFormatError } from './dashboard/figures/fleet/format';
export {
  type ClientRow,
  DEFAULT_ROWS,
  type ListName,
  MOST_ROWS,
  type Period,
  PERIODS,
  type Ranking,
  type Reason,
} from './dashboard/figures/types';
export { type OverloadSummary, summarizeOverload } from './dashboard/overload-summary';
export { laggardsOf, lagWords, storedNameOf } from './dashboard/versions';
export { standingNotes } from './dashboard/standing-notes';
export { exposition } from './metrics/exposition';
