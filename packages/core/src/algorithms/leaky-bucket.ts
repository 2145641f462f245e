import type { Algorithm } from './algorithm';
import { tokenBucket } from './token-bucket';

/** The backlog drains as a token bucket's usage does, and a request's delay is the time to drain it. */
export const leakyBucket: Algorithm = {
  ...tokenBucket,
  traits: { ...tokenBucket.traits, ownFields: ['queue', 'maxWait'], delays: true },
  // Later requests hold the turns behind this one: shortening the backlog would book one of them twice.
  refund(): void {},
};
