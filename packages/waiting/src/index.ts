export { waitsForSlot } from './slot-queue';
export { Waiting } from './waiting';
