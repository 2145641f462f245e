function wholeNumber(name: string, otherwise: number, least: number, most: number): number {
  const value = Number(process.env[name] ?? otherwise);
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw new Error(`${name} must be a whole number from ${least} to ${most}.`);
}

/** The names of the cases to run, with commas between them. Without it, all of them run. */
export const CASES: string[] | undefined = process.env.OVERLOAD_CASE?.split(',');
/** Leaves out the other contenders. */
export const ONLY_OURS: boolean = process.env.OVERLOAD_OURS === '1';
/** Prints each run second by second. */
export const TRACE: boolean = process.env.OVERLOAD_TRACE === '1';
export const SEED: number = wholeNumber('OVERLOAD_SEED', 1, 0, 2 ** 31 - 1);
export const RUN_MS: number = 1000 * wholeNumber('OVERLOAD_SECONDS', 10, 3, 120);
