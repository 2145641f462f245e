/** The years 2001 and 2286. Seconds and microseconds both fall outside. */
const [EARLIEST_MS, LATEST_MS] = [1e12, 1e13];

export function isEpochMs(time: unknown): boolean {
  return typeof time === 'number' && time > EARLIEST_MS && time < LATEST_MS;
}
