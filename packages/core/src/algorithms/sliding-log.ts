import type { Algorithm } from './algorithm';
import { slicedLog } from './sliding-window';

/** Time is whole milliseconds, so slices of one millisecond lose nothing. */
export const slidingLog: Algorithm = slicedLog(() => 1);
