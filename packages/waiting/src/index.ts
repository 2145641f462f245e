export { renewLeases } from './leases';
export { PRIORITIES } from './priority';
export { waitsForSlot } from './slot-queue';
export type { WaitOptions } from './wait-queue';
export { Waiting } from './waiting';
