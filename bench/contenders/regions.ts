/** The set-up of the overshoot measurement. */
export const REGIONS = {
  /** Added each way. */
  latencyMs: 80,
  syncIntervalMs: 100,
  limit: 2000,
  windowMs: 2000,
  /** Offered to each region, all for one key. */
  perSecond: 1000,
  phaseMs: 8000,
};
