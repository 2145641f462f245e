import type { Algorithm } from './algorithm';
import { slicedLog } from './sliding-window';

export const slidingLog: Algorithm = slicedLog('hits');
